"""What can go wrong in grading, by whose fault it is."""

from tremaux.robot.events import Outcome


class GraderFailed(Exception):
    """The fault is ours or the machine's, so the student gets no mark, rather than a low one."""


class NothingToGrade(Exception):
    """A submission holds no explorer or program of the student's own."""


class Lost(Exception):
    """The student's process has ended, or been ended."""

    outcome: Outcome = "explorer_error"


class Overdue(Lost):
    outcome = "timeout"


class LoadFailed(Lost):
    pass

"""`tremaux grade`: a class's submissions, marked. See docs/reference/grading.md.

There are three kinds of process. The command lists the students and writes the results. A judge,
one for each core, holds the mazes and makes one student's runs with bench's runner. A student's
process holds that student's code, and learns only what its mouse has sensed.
"""

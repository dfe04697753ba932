"""Both roles of the mms simulator's protocol: host to its programs, and client. See docs/mms.md."""

from tremaux.programs.mms.program import split_command as split_command
from tremaux.programs.mms.serve import run_program as run_program

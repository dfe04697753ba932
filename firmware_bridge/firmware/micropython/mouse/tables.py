"""The tables of settings and faults, for a host that imports this firmware.

The export replaces this file with a copy of them that a board can import.
"""

from tremaux.firmware_bridge.export.faults import Fault
from tremaux.firmware_bridge.export.settings import LIMITS, NEVER_ZERO, OPTIONAL

__all__ = ["LIMITS", "NEVER_ZERO", "OPTIONAL", "Fault"]

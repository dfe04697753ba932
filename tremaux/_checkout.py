"""In a checkout, tremaux/ has symlinks to robot/, sim/, firmware_bridge/ and configs/.

Where git makes no symlinks, as on Windows, they are small text files. The package then looks for
those four at the root. This module must be imported before any of them.
"""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent

if (_PACKAGE / "robot").is_file():
    sys.modules["tremaux"].__path__.append(str(_PACKAGE.parent))

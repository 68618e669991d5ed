"""The program with which `totals.py` counts a folder's marks again."""

import sys
from pathlib import Path

from ....errors import UserError
from ..run import publish_again

if __name__ == "__main__":
    try:
        publish_again(Path(sys.argv[1]))
    except UserError as error:
        sys.exit(" ".join(error.message.split()))

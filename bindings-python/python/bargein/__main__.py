"""The `bargein` command."""

import signal
import sys

from bargein._native import run_command


def main() -> None:
    # Python's own handlers would not run until the command was over.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(sys.argv[1:]))


if __name__ == "__main__":
    main()

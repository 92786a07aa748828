"""Runs the command line as `python -m posecue`."""

from posecue.cli import main

if __name__ == "__main__":
    main()

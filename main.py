"""Starts the command line; with no command it opens the editor."""

from app.cli import main

if __name__ == "__main__":
    main()

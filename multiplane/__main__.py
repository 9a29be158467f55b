"""The `multiplane` command, which `python -m multiplane` runs too."""

from app.cli import main

if __name__ == "__main__":
    main()

"""The `multiplane` command, which `python -m multiplane` runs too."""

from app.cli import main
from app.windowed import run_windowed


def windowed_main() -> None:
    """The `multiplane-gui` command, for which Windows opens no console."""
    run_windowed(main)


if __name__ == "__main__":
    main()

"""The `multiplane` command, which `python -m multiplane` runs too."""

from app.cli import main
from app.windowed import run_windowed

__all__ = ["main", "windowed_main"]


def windowed_main() -> None:
    """The `multiplane-gui` command, for which Windows opens no console."""
    run_windowed(main)


if __name__ == "__main__":
    main()

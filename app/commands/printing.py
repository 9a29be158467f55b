"""What the commands print."""

import click


def print_output(text: str) -> None:
    """Programs read it, so it is UTF-8 whatever the console's encoding."""
    click.echo(text.encode(errors="backslashreplace"))


def print_report(lines: list[str]) -> None:
    for line in lines:
        click.echo(line, err=True)

"""`multiplane schema`"""

import json

import click

from assets import scene_schema


@click.command("schema")
def command() -> None:
    """Print the scene file's JSON Schema."""
    click.echo(json.dumps(scene_schema(), indent=2).encode())

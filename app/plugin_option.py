"""`--plugin`, which the editor and every command that opens a scene take."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from assets.plugins import LoadedPlugins

_FILES = "plugin files"


def _note_files(context: click.Context, _: click.Parameter, files: tuple[Path, ...]) -> None:
    context.meta.setdefault(_FILES, []).extend(files)


plugin_option = click.option(
    "--plugin",
    metavar="FILE.py",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    expose_value=False,
    callback=_note_files,
    help="Load the plugins in this file. It may be repeated.",
)


def plugin_files() -> list[Path]:
    """Those named before the command and after it."""
    return list(click.get_current_context().meta.get(_FILES, ()))


def load_plugins() -> "LoadedPlugins":
    """Until the command ends. A named file that fails is an error; an installed one, a warning."""
    from assets.plugins import LoadedPlugins, find_plugins

    sources, off = find_plugins(plugin_files()), set[str]()
    if installed := {source.name for source in sources if not isinstance(source.origin, Path)}:
        from app.user_storage import user_settings  # only now is Qt worth its start-up time
        from editor.plugins import switched_off

        off = switched_off(user_settings()) & installed
    loaded = LoadedPlugins(sources, off)
    click.get_current_context().call_on_close(loaded.close)
    for source in sources:
        if source.error and source.name not in installed:
            raise click.ClickException(source.error)
        if source.error:
            click.echo(f"Warning: a plugin was not loaded: {source.error}", err=True)
    return loaded

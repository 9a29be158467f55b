"""Play, Pause, Step and Stop in the editor. Play runs a copy, so the document never changes."""

from typing import Any, cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import (
    QInputMethodEvent,
    QInputMethodQueryEvent,
    QKeyEvent,
    QPainter,
    QTouchEvent,
)

from app.dialogs import ask
from app.player import Player
from app.trust import ScriptTrust
from assets import AssetLibrary
from assets.storage import SceneStorage
from editor.actions import Action
from editor.context import Editor
from editor.plugins import Plugins
from editor.viewport.screens import Screen
from editor.viewport.tool import Takeover
from render import Engine, World
from render.ecs.instances import Instances
from render.scene import AssetSource

TRUST, WITHOUT, CANCEL = "Trust and play", "Play without scripts", "Cancel"
_MAX_LISTED = 12
_PLAY_ATTRIBUTES = Qt.WidgetAttribute.WA_AcceptTouchEvents, Qt.WidgetAttribute.WA_InputMethodEnabled


class _PlayAssets:
    """The document's art, but scripts read afresh: each play starts their modules anew."""

    def __init__(self, library: AssetLibrary) -> None:
        self._library = library
        self.script = AssetLibrary(library.folder).script

    def release(self, paths: set[str]) -> None:
        """The editor still shows and watches them."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, name)


class Playback(QObject, Takeover):
    """Plays a copy of the document in the viewport, which it takes over from Play to Stop."""

    def __init__(self, editor: Editor, allow_scripts: bool) -> None:
        super().__init__(editor)
        document, self._editor, self._viewport = editor.document, editor, editor.viewport
        assets = cast(AssetSource, _PlayAssets(document.assets))
        world, plugins = World(document.world.to_scene()), editor.service(Plugins).loaded
        Instances(world, assets).follows_files = False  # a changed prefab may bring a script
        storage = SceneStorage(document.path or document.folder / document.name, editor.data_folder)
        engine = Engine(
            assets, world, allow_scripts=allow_scripts, plugins=plugins.instances(), storage=storage
        )
        self.player = Player(self, engine, self._viewport.redraw)
        self.player.failed.connect(self._show_error)
        self._context = self._viewport.context()
        self._viewport.installEventFilter(self)
        for attribute in _PLAY_ATTRIBUTES:
            self._viewport.setAttribute(attribute)

    def draw(self, screen: Screen) -> None:
        viewport = self._viewport
        if viewport.context() is not self._context:
            self._context = viewport.context()
            self.player.engine.context_lost()
        self.player.pacer.enabled = viewport.options.drafts
        self.player.draw(screen)
        if self.player.paused:
            with QPainter(screen.paint_device) as painter:
                self.player.paint_notice(painter, viewport.rect())

    def input(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.TouchBegin):
            self._viewport.setFocus(Qt.FocusReason.MouseFocusReason)
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                stop(self._editor)
            return True
        return self.player.input(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """For the events that the viewport has no use for, and so does not hand over."""
        unhanded = isinstance(event, QTouchEvent | QInputMethodEvent | QInputMethodQueryEvent)
        return (unhanded or event.type() == QEvent.Type.Leave) and self.input(event)

    def released(self) -> None:
        self._viewport.removeEventFilter(self)
        for attribute in _PLAY_ATTRIBUTES:
            self._viewport.setAttribute(attribute, False)
        self._viewport.show_hint("")
        self.deleteLater()
        self.player.close()

    def _show_error(self, message: str) -> None:
        self._editor.warn(message)
        self._editor.refresh_actions()


def player_of(editor: Editor) -> Player | None:
    takeover = editor.viewport.takeover
    return takeover.player if isinstance(takeover, Playback) else None


def play(editor: Editor) -> None:
    if player := player_of(editor) or _start(editor):
        player.pause(False)
        editor.viewport.setFocus()
    editor.refresh_actions()


def pause(editor: Editor) -> None:
    if player := player_of(editor):
        player.pause(not player.paused)
    editor.refresh_actions()


def step(editor: Editor) -> None:
    if player := player_of(editor) or _start(editor):
        player.step()
    editor.refresh_actions()


def stop(editor: Editor) -> None:
    editor.viewport.take_over(None)


def withdraw_trust(editor: Editor) -> None:
    ScriptTrust(editor.settings, editor.document).withdraw()
    editor.say(f"Play will ask again before it runs the scripts of {editor.document.name}")


def _start(editor: Editor) -> Player | None:
    trust = ScriptTrust(editor.settings, editor.document)
    answer = _ask_for(trust, editor) if trust.untrusted() else None
    if answer == CANCEL:
        return None
    if answer == TRUST:
        trust.give()
    # Asked anew, for a file may have changed while the question stood.
    allowed = trust.has_scripts and not ScriptTrust(editor.settings, editor.document).untrusted()
    editor.document.assets.wait()
    playback = Playback(editor, allowed)
    editor.viewport.take_over(playback)
    editor.viewport.setFocus()
    editor.viewport.show_hint("Playing a copy of the scene. F6 pauses, F7 steps and Esc stops.")
    return playback.player


def _ask_for(trust: ScriptTrust, editor: Editor) -> str:
    files, name = trust.untrusted(), editor.document.name
    listed = [str(file) for file in files[:_MAX_LISTED]]
    if len(files) > _MAX_LISTED:
        listed.append(f"and {len(files) - _MAX_LISTED} more")
    question = (
        f"{name} has scripts that are new or have changed since you trusted it."
        if trust.given_before
        else f"Trust the scripts of {name}?"
    )
    warning = "They are Python programs, and can do anything on this computer that you can."
    # The harmless answer is the one that Enter gives.
    return ask(editor.window, question, "\n".join([warning, "", *listed]), [WITHOUT, TRUST, CANCEL])


def _paused(editor: Editor) -> bool:
    player = player_of(editor)
    return player is not None and player.paused


ACTIONS = [
    Action(
        "play.play", "Play", play, "Play", "F5", "mdi6.play", toolbar=True, section="play",
        checked=lambda editor: player_of(editor) and not _paused(editor),
        help="Run animations and scripts on a copy of the scene",
    ),
    Action(
        "play.pause", "Pause", pause, "Play", "F6", "mdi6.pause", toolbar=True, section="play",
        enabled=player_of, checked=_paused,
    ),
    Action(
        "play.step", "Step", step, "Play", "F7", "mdi6.skip-next", toolbar=True, section="play",
        help="Pause, 1/60 s further on",
    ),
    Action(
        "play.stop", "Stop", stop, "Play", "F8", "mdi6.stop", toolbar=True, section="play",
        enabled=player_of,
    ),
    Action(
        "play.distrust", "Stop trusting this scene", withdraw_trust, "Play", section="trust",
        enabled=lambda editor: "script" in editor.document.world.stores,
    ),
]  # fmt: skip

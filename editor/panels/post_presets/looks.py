"""Which look each document shows, and the edits, previews and comparisons that follow from it."""

from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import replace as replace_view
from functools import partial
from itertools import count
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from editor.context import Editor
from editor.document import Document
from editor.edits.tracks import following_items
from editor.target import SCENE
from editor.viewport.wipe import Wipe
from render.ecs import ChangeKind, Changes, World
from render.post import blend_looks, eased, look_of, with_look
from render.post.blending import mix_looks
from render.runtime.mood import Mood
from render.scene import Look, Post, Settings
from render.view import View

SCENE_LABEL = "Scene"
_UNGRADED = Look("before", post=Post())
_PREVIEW_RANK = 100
_FRAME_MS = 16


@dataclass
class _Shown:
    mood: Mood
    names: tuple[str, ...] = ()
    """Of all looks, when this one was chosen."""
    previous: Look = _UNGRADED
    """What showed before the last switch or preset."""


class Looks(QObject):
    """An editor service that tracks each document's active look, and edits and previews looks.

    Switching the active look is not an edit, and is not saved.
    """

    changed = Signal()
    """Another look shows, or a blend has ended."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._documents: WeakKeyDictionary[Document, _Shown] = WeakKeyDictionary()
        self._previewed: World | None = None
        self._wipe: Wipe | None = None
        self._clock, self._seconds, self._timer = QElapsedTimer(), 0.0, QTimer(self)
        self._timer.setInterval(_FRAME_MS)
        self._timer.timeout.connect(lambda: self.show_blend(self._clock.elapsed() / 1000))
        editor.changed.connect(self._follow_edits)
        editor.document_changed.connect(self.end_preview)
        editor.interrupted.connect(self.end_preview)

    @property
    def names(self) -> list[str]:
        return [look.name for look in self._settings.looks]

    @property
    def name(self) -> str | None:
        """Of the look that shows; None for the scene itself."""
        name = self._shown.mood.look
        return name if name in self.names else None

    @property
    def default(self) -> str | None:
        """Of the last look that has its full weight, and no track on that."""
        animation = self._settings.animation
        keyed = {track.field for track in animation.tracks} if animation else set()
        steady = [
            x for at, x in enumerate(self._settings.looks) if f"looks.{at}.weight" not in keyed
        ]
        return next((look.name for look in reversed(steady) if look.weight == 1), None)

    @property
    def edited(self) -> str | None:
        """Of the look that the panel edits: the one chosen, or else the default one."""
        return self.name or self.default

    @property
    def path(self) -> tuple[str | int, ...]:
        """From the scene's settings to the look that is edited."""
        return () if self.edited is None else ("looks", self.names.index(self.edited))

    @property
    def post(self) -> Post:
        return with_look(self._settings, self.edited).post

    def show(self, name: str | None) -> None:
        if name != self.name:
            self._remember()
            self._switch(name)

    def show_next(self) -> None:
        names = [None, *self.names]
        self.show(names[(names.index(self.name) + 1) % len(names)])

    # Edits

    def set_post(self, post: Post, label: str) -> None:
        """Of the look that shows, or else of the scene."""
        if post != self.post:
            self._remember()
            self._editor.document.set(SCENE, (*self.path, "post"), post, label)
        self.end_preview()

    def add(self) -> None:
        """A look that starts as what shows now. Filters that are the scene's are not copied."""
        settings = self._under(self.name)
        numbered = (f"untitled {number}".removesuffix(" 1") for number in count(1))
        name = next(name for name in numbered if name not in self.names)
        filters = None if settings.filters == self._settings.filters else settings.filters
        look = replace(look_of(settings, name), filters=filters, fog=settings.fog)
        self._editor.document.update(SCENE, "looks", lambda looks: (*looks, look), "Add look")
        self._switch(name)

    def delete(self) -> None:
        document, looks, gone = self._editor.document, self._settings.looks, self.edited
        kept = [at for at, look in enumerate(looks) if look.name != gone]
        with (
            document.transaction("Delete look"),
            following_items(document, SCENE, [("looks",)], kept),
        ):
            document.set(SCENE, "looks", tuple(looks[at] for at in kept))

    def toggle_default(self) -> None:
        """Have the scene show the edited look wherever none is chosen, or no longer."""
        name = None if self.edited == self.default else self.edited
        looks = tuple(replace(x, weight=float(x.name == name)) for x in self._settings.looks)
        self._editor.document.set(SCENE, "looks", looks, "Set default look")

    def take_filters(self) -> None:
        """Give the look that shows a copy of the scene's filters."""
        path, filters = (*self.path, "filters"), self._settings.filters
        self._editor.document.set(SCENE, path, filters, "Copy filters to look")

    def adopt(self) -> None:
        """Make the look that shows the scene's own."""
        self._editor.document.set(SCENE, (), with_look(self._settings, self.edited), "Apply look")
        self._switch(None)

    # Previews

    @property
    def blending(self) -> bool:
        return self._timer.isActive()

    def preview(self, post: Post) -> None:
        self.end_preview()
        self._override(partial(replace, post=post))

    def blend(self, seconds: float) -> None:
        """Play the change from what showed before to what shows now."""
        self._seconds = seconds
        self._clock.start()
        self._timer.start()
        self.show_blend(0)

    def show_blend(self, elapsed: float) -> None:
        previous, share = self._shown.previous, eased(elapsed, self._seconds)
        if share < 1:
            self._override(lambda now: blend_looks(with_look(now, previous), now, share))
        else:
            self.end_preview()

    def end_preview(self) -> None:
        was_blending, world, self._previewed = self.blending, self._previewed, None
        self._timer.stop()
        if world is not None:
            world.override_settings(self, None)
            self._editor.viewport.redraw()
        if was_blending:
            self.changed.emit()

    # The wipe

    @property
    def comparing(self) -> bool:
        return self._wipe is not None and self._editor.viewport.wipe is self._wipe

    def toggle_comparison(self) -> None:
        """With the picture before post."""
        self._set_wipe(None if self.comparing else Wipe(partial(replace_view, post=False)))

    def compare_with(self, name: str | None) -> None:
        def before(view: View) -> View:
            look = name if name in self.names else None
            return replace_view(view, look=look_of(self._under(look)))

        self._set_wipe(Wipe(before, (name or SCENE_LABEL, "Shown")))

    @property
    def _settings(self) -> Settings:
        return self._editor.document.world.authored_settings

    @property
    def _shown(self) -> _Shown:
        document = self._editor.document
        if document not in self._documents:
            self._documents[document] = _Shown(Mood(document.world))
        return self._documents[document]

    def _under(self, name: str | None) -> Settings:
        return with_look(self._settings, name) if name else mix_looks(self._settings)

    def _remember(self) -> None:
        self._shown.previous = look_of(self._under(self.name))

    def _switch(self, name: str | None) -> None:
        self.end_preview()
        self._shown.mood.set_look(name)
        self._shown.names = tuple(self.names)
        self._editor.viewport.redraw()
        self.changed.emit()

    def _follow_edits(self, changes: Changes) -> None:
        """A look that was renamed goes on showing."""
        shown = self._shown
        if shown.mood.look is not None and "looks" in changes.keys(ChangeKind.SETTINGS):
            renamed = self.name is None and len(self.names) == len(shown.names)
            self._switch(self.names[shown.names.index(shown.mood.look)] if renamed else self.name)

    def _override(self, change: Callable[[Settings], Settings]) -> None:
        self._previewed = self._editor.document.world
        self._previewed.override_settings(self, change, _PREVIEW_RANK)
        self._editor.viewport.redraw()

    def _set_wipe(self, wipe: Wipe | None) -> None:
        self._wipe = wipe
        self._editor.viewport.set_wipe(wipe)
        self._editor.refresh_actions()

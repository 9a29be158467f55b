"""The declared actions, bound to Qt: shortcuts, state, and the one way in which they run."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from app.dialogs import tell
from editor import theme
from editor.actions import Action, with_native_keys
from editor.context import Editor
from editor.edits import EditError
from editor.preferences import recall, remember
from render.scene import MultiplaneError

_NATIVE = QKeySequence.SequenceFormat.NativeText


class ActionSet(QObject):
    """Owns a `QAction` for each declared action, and keeps its shortcuts and state current."""

    def __init__(self, window: QWidget, editor: Editor, actions: Iterable[Action]) -> None:
        super().__init__(window)
        self._editor = editor
        self.declared: dict[str, Action] = {}
        self.bound: dict[str, QAction] = {}
        self._rebound: dict[str, list[str]] = recall(
            editor.settings, "shortcuts", dict[str, list[str]], {}
        )
        for action in actions:
            if action.id in self.declared:
                raise ValueError(f'two actions have the id "{action.id}"')
            self.declared[action.id] = action
            self.bound[action.id] = self._bind(action, window)
        self._apply_shortcuts()
        editor.action_requested.connect(self.trigger)
        for signal in (
            editor.actions_stale, editor.selection_changed, editor.history_changed,
            editor.document_changed, editor.documents_changed,
        ):  # fmt: skip
            signal.connect(self.refresh)
        self.refresh()

    def trigger(self, action_id: str) -> None:
        action, editor = self.declared[action_id], self._editor
        in_gesture = editor.document.history.gesture is not None
        editor.interrupt()
        editor.finish_typing()
        try:
            if not (in_gesture and action.stops_at_gesture) and self.is_enabled(action):
                action.run(editor)
        except EditError as error:
            editor.warn(str(error))
        except MultiplaneError as error:
            tell(editor.window, f"{action.title.rstrip('…')} failed.", str(error))
        finally:
            self.refresh()

    def is_enabled(self, action: Action) -> bool:
        return action.enabled is None or bool(action.enabled(self._editor))

    def refresh(self) -> None:
        for action in self.declared.values():
            if action.enabled:
                self.bound[action.id].setEnabled(self.is_enabled(action))
            if action.checked:
                self.bound[action.id].setChecked(bool(action.checked(self._editor)))

    # Shortcuts

    def keys_of(self, action_id: str) -> list[QKeySequence]:
        names = self._rebound.get(action_id, self.declared[action_id].shortcuts)
        return [QKeySequence(name) for name in names if name]

    def keys_text(self, action_id: str) -> str:
        return ", ".join(keys.toString(_NATIVE) for keys in self.keys_of(action_id))

    def rebind(self, action_id: str, keys: QKeySequence) -> list[Action]:
        """An empty sequence unbinds. Returns the actions that had these keys, and lose them."""
        losers = [
            a for a in self.declared.values() if a.id != action_id and keys in self.keys_of(a.id)
        ]
        for loser in losers:
            self._rebound[loser.id] = [k.toString() for k in self.keys_of(loser.id) if k != keys]
        self._rebound[action_id] = [keys.toString()]
        self._apply_shortcuts(save=True)
        return losers

    def reset_shortcuts(self) -> None:
        self._rebound = {}
        self._apply_shortcuts(save=True)

    def _bind(self, action: Action, window: QWidget) -> QAction:
        bound = QAction(action.title.replace("&", "&&"), window)
        bound.setObjectName(action.id)
        bound.setCheckable(action.checked is not None)
        if action.icon:
            bound.setIcon(theme.icon(action.icon))
            bound.setIconVisibleInMenu(action.checked is None)
        bound.triggered.connect(partial(self._triggered, action.id))
        if action.viewport_only:
            bound.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        (self._editor.viewport if action.viewport_only else window).addAction(bound)
        return bound

    def _triggered(self, action_id: str, _checked: bool = False) -> None:
        self.trigger(action_id)

    def _apply_shortcuts(self, save: bool = False) -> None:
        for action in self.declared.values():
            keys = self.keys_text(action.id)
            tip = action.title.rstrip("…") + (f" ({keys})" if keys else "")
            self.bound[action.id].setShortcuts(self.keys_of(action.id))
            self.bound[action.id].setToolTip(f"{tip}\n{with_native_keys(action.help)}".strip())
        if save:
            remember(self._editor.settings, "shortcuts", self._rebound)

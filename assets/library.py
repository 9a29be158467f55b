"""The files of one scene, read once and kept until they change."""

import threading
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from assets import readers
from assets.files import Stamp, StrPath, locate, noting_reads, read_text, real_path, stamp_of
from assets.layered.parts import split_part
from assets.prefabs import read_prefab
from assets.preloading import art_of, kind_of, start_all
from assets.readers import script_class
from render.scene import AssetError, AssetPending, BitmapFont, ColorTable, Rgba8, Scene, Sheet
from render.scene.media import Footage, Recording
from render.scene.model_data import ModelData
from render.scene.sources import Drawing
from render.scene.sprites import SVG_SUFFIXES

_READERS: dict[str, Callable[[Path, str], Any]] = {
    "image": lambda file, path: readers.read_image(file, False, split_part(path)[1]),
    "data": lambda file, path: readers.read_image(file, True, split_part(path)[1]),
    "frames": readers.read_frames,
    "drawing": lambda file, _: readers.read_drawing(file),
    "model": lambda file, _: readers.read_model(file),
    "sheet": readers.read_sheet,
    "bitmapFont": readers.read_bitmap_font,
    "font": lambda file, _: readers.read_font(file),
    "lut": lambda file, _: readers.read_lut(file),
    "video": lambda file, _: readers.read_video(file),
    "sound": lambda file, _: readers.read_sound(file),
    "text": lambda file, _: read_text(file),
}
_SLOW = ("model", "image", "data", "frames", "video", "sound")
_LOADERS = futures.ThreadPoolExecutor(2, "assets")


class _Answer(NamedTuple):
    value: Any = None
    error: str | None = None


@dataclass(eq=False)
class _Entry:
    kind: str
    path: str
    file: Path
    stamps: dict[Path, Stamp]
    """The state of its files on disk when the latest read began."""
    answer: _Answer | None = None
    """None while it has not been read."""
    readings: int = 0


class AssetLibrary:
    """An `AssetSource` on the disk, for a scene in `folder`. Use it from one thread.

    With `background`, images are decoded on other threads, and raise `AssetPending` until then.
    The revision can then grow at any moment: read it before calling `changed_since`.
    """

    def __init__(self, folder: StrPath, background: bool = False) -> None:
        self.background = background
        self.on_change: Callable[[], None] | None = None
        """Called after the revision has grown: on a loader's thread if that loaded the image."""
        self.on_new_file: Callable[[], None] | None = None
        """Called on the asking thread when `files` has grown."""
        self._folder = Path(folder).absolute()
        self._entries: dict[tuple[str, str], _Entry] = {}
        self._named_by: dict[str, str] = {}
        """For the pages of sheets and bitmap fonts, the file that names them."""
        self._modules: dict[Path, ModuleType] = {}
        """The scene's scripts and what they import from beside them, each run once."""
        self._readers = _READERS | {
            "script": lambda file, _: readers.read_script(file, self._modules),
            "prefab": lambda file, _: read_prefab(file, self._folder),
        }
        self._revision = 0
        self._changed_at: dict[str, int] = {}
        self._loading: set[futures.Future[None]] = set()
        self._lock = threading.Lock()

    @property
    def folder(self) -> Path:
        """What paths are relative to. Setting it changes every answer."""
        return self._folder

    @folder.setter
    def folder(self, folder: StrPath) -> None:
        if (folder := Path(folder).absolute()) != self._folder:
            forgotten, self._entries, self._named_by = self._entries, {}, {}
            self._folder = folder
            self._announce(*(path for _, path in forgotten))

    # What the renderer asks

    @property
    def revision(self) -> int:
        return self._revision

    def changed_since(self, revision: int) -> set[str]:
        with self._lock:
            if revision >= self._revision:
                return set()
            return {path for path, changed in self._changed_at.items() if changed > revision}

    def image(self, path: str) -> Rgba8:
        pixels: Rgba8 = self._get("image", path)
        return pixels

    def data_image(self, path: str) -> Rgba8:
        pixels: Rgba8 = self._get("data", path)
        return pixels

    def image_frames(self, path: str) -> Sheet:
        sheet: Sheet = self._get("frames", path)
        return sheet

    def svg_drawing(self, path: str) -> Drawing | None:
        return self._get("drawing", path) if path.lower().endswith(SVG_SUFFIXES) else None

    def sheet(self, path: str) -> Sheet:
        sheet: Sheet = self._get("sheet", path)
        return sheet

    def bitmap_font(self, path: str) -> BitmapFont:
        font: BitmapFont = self._get("bitmapFont", path)
        return font

    def font(self, path: str) -> bytes:
        data: bytes = self._get("font", path)
        return data

    def lut(self, path: str) -> ColorTable:
        table: ColorTable = self._get("lut", path)
        return table

    def text(self, path: str) -> str:
        text: str = self._get("text", path)
        return text

    def video(self, path: str) -> Footage:
        footage: Footage = self._get("video", path)
        return footage

    def sound(self, path: str) -> Recording:
        recording: Recording = self._get("sound", path)
        return recording

    def prefab(self, path: str) -> Scene:
        scene: Scene = self._get("prefab", path)
        return scene

    def model(self, path: str) -> ModelData:
        data: ModelData = self._get("model", path)
        return data

    def script(self, path: str, class_name: str) -> type:
        return script_class(self._get("script", path), class_name)

    def preload(self, path: str, held: set[str]) -> None:
        """Read a file and those that it names, which join `held`. Images may stay pending."""
        held.add(path)
        was, self.background = self.background, True
        try:
            value = self._get(kind_of(path), path)
        finally:
            self.background = was
        start_all(lambda named: self.preload(named, held), _pages(value) | art_of(value))

    def release(self, paths: set[str]) -> None:
        """Forget these files. They are read again when they are next asked for."""
        self._entries = {key: entry for key, entry in self._entries.items() if key[1] not in paths}

    def release_all(self) -> None:
        self._entries = {}

    # Files

    def resolve(self, path: str) -> Path:
        """The absolute file that the scene means by `path`, whether or not it exists."""
        return locate(self._folder, split_part(path)[0])

    def files(self) -> set[Path]:
        """All that was asked for, found or not, with the pages of sheets and bitmap fonts."""
        asked = {file for entry in self._entries.values() for file in entry.stamps}
        return asked | set(map(self.resolve, self._named_by))

    def reload(self, path: StrPath) -> None:
        """Read a file again, named as in the scene or absolutely.

        While it is damaged, as in the middle of a save, the last good content stays.
        """
        target = real_path(self.resolve(str(path)))
        for entry in list(self._entries.values()):
            if target in map(real_path, entry.stamps):
                self._renew(entry)

    def refresh(self) -> None:
        """Reload every file that has changed, appeared or gone since it was read."""
        for entry in list(self._entries.values()):
            if any(stamp_of(file) != stamp for file, stamp in entry.stamps.items()):
                self._renew(entry)

    @property
    def loading(self) -> bool:
        return any(not loading.done() for loading in self._loading.copy())

    def wait(self) -> None:
        """Return when every image asked for so far has an answer."""
        futures.wait(self._loading.copy())

    def _get(self, kind: str, path: str) -> Any:
        if not path:
            raise AssetError("no file is chosen")
        entry = self._entries.get((kind, path))
        if entry is None:
            entry = self._entries[kind, path] = _Entry(kind, path, self.resolve(path), {})
            if not self._start(entry, announce=False):
                raise AssetPending(path)
        elif entry.answer is None and kind == "script":
            self._start(entry, announce=False)
        elif entry.answer is None and not self.background:  # `preload` began it
            self.wait()
        if (answer := entry.answer) is None:
            raise AssetPending(path)
        if answer.error is not None:
            source = self._named_by.get(path)
            raise AssetError(answer.error + (f" (named by {source})" if source else ""))
        return answer.value

    def _renew(self, entry: _Entry) -> None:
        if entry.kind == "script":  # it runs only when someone asks for it
            self._modules = {}
            entry.answer, entry.stamps = None, {entry.file: stamp_of(entry.file)}
            self._announce(entry.path)
        else:
            self._start(entry, announce=True)

    def _start(self, entry: _Entry, announce: bool) -> bool:
        """Returns whether the entry is loaded by the time that the call ends."""
        entry.readings += 1
        entry.stamps = {entry.file: stamp_of(entry.file)}
        later = self.background and entry.kind in _SLOW and entry.stamps[entry.file] is not None
        if later:
            loading = _LOADERS.submit(self._read_in_background, entry, entry.readings)
            self._loading.add(loading)
            loading.add_done_callback(self._loading.discard)
        else:
            self._settle(entry, entry.readings, self._read(entry), announce)
        if self.on_new_file:
            self.on_new_file()
        return not later

    def _read_in_background(self, entry: _Entry, reading: int) -> None:
        try:
            answer = self._read(entry)
        except Exception as error:  # nobody would see it, and the entry would stay pending
            cause = f"{type(error).__name__}: {error}"
            answer = _Answer(error=f"{entry.file}: it cannot be read: {cause}")
        self._settle(entry, reading, answer, announce=True)

    def _read(self, entry: _Entry) -> _Answer:
        try:
            if entry.kind in ("sheet", "model"):
                return _Answer(self._read_with_its_files(entry))
            return _Answer(self._readers[entry.kind](entry.file, entry.path))
        except AssetError as error:
            return _Answer(error=str(error))

    def _settle(self, entry: _Entry, reading: int, answer: _Answer, announce: bool) -> None:
        """Keeps the answer, unless a newer read has begun or it would replace good with damaged."""
        with self._lock:
            old = entry.answer
            damaged = answer.error is not None and stamp_of(entry.file) is not None
            if reading != entry.readings or (damaged and old and old.error is None):
                return
            entry.answer = answer
        for page in _pages(answer.value):
            self._named_by[page] = entry.path
        if announce:
            self._announce(entry.path)

    def _read_with_its_files(self, entry: _Entry) -> Any:
        def note(file: Path) -> None:
            entry.stamps = {file: stamp_of(file)} | entry.stamps

        with noting_reads(note):
            return self._readers[entry.kind](entry.file, entry.path)

    def _announce(self, *paths: str) -> None:
        with self._lock:
            self._changed_at.update(dict.fromkeys(paths, self._revision + 1))
            self._revision += 1
        if on_change := self.on_change:
            on_change()


def _pages(value: object) -> set[str]:
    if isinstance(value, Sheet):
        return {frame.image for frame in value.frames.values() if frame.pixels is None}
    return set(value.pages.values()) if isinstance(value, BitmapFont) else set()

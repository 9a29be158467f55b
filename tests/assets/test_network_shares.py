"""The shares here are only names: a mock stands between the program and the system."""

import os
from pathlib import Path

import pytest

from assets import AssetLibrary, locate, rebased, relative_path
from assets.watcher import AssetWatcher
from render.scene import AssetError, Sprite

ON_A_SHARE = [
    "//mock-host/art/a.png",
    "\\\\mock-host\\art\\a.png",
    "\\\\mock-host@SSL\\art\\a.png",
    "\\\\?\\UNC\\mock-host\\art\\a.png",
    "\\??\\UNC\\mock-host\\art\\a.png",
    "/net/mock-host/art/a.png",
    "../" * 20 + "net/mock-host/a.png",
]


@pytest.fixture
def touched(monkeypatch):
    """The paths on the mock host that the program has looked at. None reaches the system."""
    seen = []

    def guarded(real):
        def call(path, *arguments, **options):
            if isinstance(path, str | Path) and "/mock-host" in str(path).replace("\\", "/"):
                seen.append(path)
                raise FileNotFoundError(2, "no such file")
            return real(path, *arguments, **options)

        return call

    for name in ("stat", "lstat", "scandir", "listdir", "open"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    return seen


@pytest.mark.parametrize("path", ON_A_SHARE)
def test_a_share_that_a_scene_names_is_left_alone_and_stays_named(path, tmp_path, touched, qapp):
    library = AssetLibrary(tmp_path)
    watcher = AssetWatcher(library)
    for read in (library.image, library.sheet, library.font, library.text):
        with pytest.raises(AssetError, match=r"mock-host.*network share"):
            read(path)
    watcher._catch_up()
    watcher.close()
    assert rebased(Sprite(path), tmp_path, tmp_path / "b").image == path.replace("\\", "/")
    assert not touched


def test_a_sheet_cannot_lead_to_a_share_either(tmp_path, touched):
    (tmp_path / "a.fnt").write_text(
        'common lineHeight=8\npage id=0 file="//mock-host/art/a.png"\nchar id=97\n'
    )
    library = AssetLibrary(tmp_path)
    with pytest.raises(AssetError, match="network share"):
        library.image(library.bitmap_font("a.fnt").pages[0])
    assert not touched


def test_a_scene_on_a_share_uses_that_share_and_no_other(touched):
    folder = Path("//mock-host/art/scenes")
    for path in ("a.png", "../b/a.png", "//MOCK-HOST/Art/a.png"):
        assert locate(folder, path) == folder / path
    for path in ("//mock-host/other/a.png", "//mock-host-2/x/../../mock-host/art/a.png"):
        file = locate(folder, path)
        assert file != folder / path and relative_path(file, folder) == path

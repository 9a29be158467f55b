import pytest
from PIL import Image
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QColor, QGuiApplication, QImage

from editor.panels.asset_browser.listing import BrowserLocation, items_in
from editor.panels.asset_browser.thumbnails import picture_of
from render.scene import Flipbook, Sprite
from tests.assets.readers.art_samples import SVG, animation

pytestmark = pytest.mark.usefixtures("without_panels")


def test_each_kind_is_listed_with_a_picture_and_can_be_dropped(hand, document, art):
    (art / "fire.gif").write_bytes(animation("GIF"))
    (art / "logo.svg").write_text(SVG)
    (art / "pack.atlas").write_text("disc.png\nrock\nbounds: 0, 0, 8, 8\n")
    expected = {
        "fire.gif": Sprite("fire.gif", flipbook=Flipbook()),
        "logo.svg": Sprite("logo.svg"),
        "pack.atlas": Sprite("pack.atlas", "rock"),
        "disc.png": Sprite("disc.png"),
    }
    items = {item.name: item for item in items_in(BrowserLocation(art))}
    for name, sprite in expected.items():
        assert picture_of(items[name])[0] is not None
        hand.drop([art / name], (300, 200))
        assert document.get(document.target, "sprite") == sprite


def test_a_pasted_image_becomes_a_new_file_beside_the_scene(hand, document):
    (document.folder / "pasted-1.png").write_text("the user's own")
    image = QImage(3, 2, QImage.Format.Format_ARGB32)
    image.fill(QColor(10, 20, 30, 40))
    QGuiApplication.clipboard().setImage(image)
    for _ in range(2):
        hand.key("Ctrl+V")
        assert document.get(document.target, "sprite") == Sprite("pasted-2.png")
    with Image.open(document.folder / "pasted-2.png") as saved:
        assert (saved.size, saved.getpixel((0, 0))) == ((3, 2), (10, 20, 30, 40))
    assert (document.folder / "pasted-1.png").read_text() == "the user's own"
    mime = QMimeData()
    mime.setText(SVG)
    QGuiApplication.clipboard().setMimeData(mime)
    hand.key("Ctrl+V")
    QGuiApplication.clipboard().clear()
    assert (document.folder / document.get(document.target, "sprite.image")).read_text() == SVG
    assert len(document.history) == 3

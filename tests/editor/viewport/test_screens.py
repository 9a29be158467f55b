import numpy as np
import pytest

from editor.viewport.screens import FramebufferScreen
from render.canvas import Image
from render.geometry import Rect
from render.gpu import Texture

pytestmark = pytest.mark.usefixtures("without_panels")


def test_an_enlarged_picture_takes_in_nothing_from_around_it(hand, monkeypatch):
    texels = np.full((16, 16, 4), 255, np.uint8)
    texels[4:12, 4:12, :3] = 40
    texture = Texture(16, 16)
    texture.write(texels)

    def draw(screen):
        assert isinstance(screen, FramebufferScreen)
        image = Image(texture, 0, 0, Rect(4, 4, 12, 12))
        with hand.viewport.drawing() as engine:
            screen.show(engine.renderer.device, image, Rect(0, 0, *screen.size))

    with monkeypatch.context() as patch:
        patch.setattr(hand.viewport, "draw", draw)
        shown = hand.viewport.grabFramebuffer()
    assert np.ptp(np.array(shown.constBits(), np.uint8).reshape(-1, 4)[:, :3]) == 0

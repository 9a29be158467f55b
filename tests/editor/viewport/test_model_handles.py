"""A model through the window: the Add menu, a click, and its grips."""

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from editor.viewport.model_thumbnail import ModelThumbnail
from scripts.examples.windmill import write_windmill
from tests.editor.fixtures import saved


@pytest.mark.usefixtures("without_panels")
def test_a_model_is_added_and_turned_in_one_step_each(hand, document, art, monkeypatch):
    file, start = write_windmill(art / "mill.glb"), saved(document)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(file)], ""))
    hand.editor.trigger("add.model")
    model = document.get(document.target, "model")
    assert (model.file, model.unit, model.animation) == ("mill.glb", 100, "turn")
    document.assets.wait()
    # The blue grip goes from the upper left of its ring to the lower left.
    for axis, by in enumerate([(0, 20), (-30, 0), (0, 40 * 2**0.5)]):
        hand.settle()
        grip = list(hand.viewport.overlays["model"].handles())[axis].position
        hand.drag(grip, tuple(np.add(grip, by)))
    assert document.get(document.target, "model.rotation") == pytest.approx((20, -30, 90), abs=1)
    pixels, detail = ModelThumbnail(file).draw(hand.viewport, 48)
    assert 0.1 < (pixels[..., 3] > 0).mean() < 0.9 and detail.endswith("plays turn")
    for _ in range(4):
        document.history.undo()
    assert saved(document) == start

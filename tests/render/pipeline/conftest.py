import pytest

from render.scene import LayerData, Scene, Stage
from tests.render.pipeline.stagecraft import ART


@pytest.fixture
def stage(open_engine):
    """stage(**settings) gives an engine with a 40 by 30 stage and a layer `main`."""

    def stage(size=(40, 30), scale_mode="showAll", **settings):
        layers = (LayerData("main"),)
        ground = Stage(size, "#000000", scale_mode, "nearest")
        return open_engine(Scene(ground, layers=layers, **settings), ART)

    return stage


@pytest.fixture
def engine(stage):
    return stage()


@pytest.fixture
def layer(engine):
    return engine.layer("main")

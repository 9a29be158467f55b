import pytest

from render import Engine


@pytest.fixture
def engine():
    """With a layer `main`. It never draws, so it needs no OpenGL."""
    with Engine() as engine:
        engine.add_layer("main")
        yield engine


@pytest.fixture
def layer(engine):
    return engine.layer("main")

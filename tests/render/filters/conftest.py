import pytest

from render.ecs import World
from render.gpu import offscreen_context
from render.runtime import Engine
from render.scene import MemoryAssets
from tests.render.filters.bench import art, premultiplied, set_filters, staged


@pytest.fixture(scope="module")
def engine(qapp):
    """One for a whole module, so that each shader is compiled once."""
    with offscreen_context():
        engine = Engine(MemoryAssets(), World())
        yield engine
        engine.dispose()


@pytest.fixture
def show(engine):
    """show(scene, assets) puts a scene into the module's engine, with `art` among its assets."""

    def show(scene, assets=None):
        for path, asset in {"art": art(), **(assets or {})}.items():
            engine.assets.put(path, asset)
        engine.renderer.forget(engine.world)
        engine.world = World(scene)
        return engine

    return show


@pytest.fixture
def filtered(show):
    """filtered(filters, ...) gives the picture without the filters, and with them."""

    def filtered(filters, zoom=1, translucent=False, on="entity", assets=None):
        engine = show(staged(), {"art": art(translucent), **(assets or {})})
        before = premultiplied(engine, zoom)
        set_filters(engine.world, filters, on)
        assert engine.renderer.problems(engine.world) == []
        return before, premultiplied(engine, zoom)

    return filtered

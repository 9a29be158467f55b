import pytest

from assets import AssetLibrary
from assets.importers import import_file


@pytest.fixture
def saved(tmp_path):
    def saved(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return saved


@pytest.fixture
def shown(draw, tmp_path):
    """shown(file) imports it, and gives the import and its scene's picture."""

    def shown(file, time=0.0):
        imported = import_file(file, tmp_path)
        return imported, draw(imported.scene, AssetLibrary(tmp_path), time, transparent=True)

    return shown

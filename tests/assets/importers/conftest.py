import json

import numpy as np
import pytest
from PIL import Image

from assets.importers import import_file


@pytest.fixture
def imported(tmp_path):
    """imported(name, content) imports it beside set.png: 2×2 noisy tiles of 8 px, 1 px margin and
    2 px spacing."""
    noise = np.random.default_rng(0).integers(0, 255, (20, 20, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "set.png")

    def imported(name, content, folder=tmp_path, level=None, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return import_file(tmp_path / name, folder, level)

    return imported

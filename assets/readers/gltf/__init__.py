"""glTF 2.0 models. pygltflib parses them; what they refer to is read and checked here."""

import struct
from pathlib import Path

from assets.files import read_bytes, reading
from render.scene import AssetError
from render.scene.model_data import ModelData


def read_model(file: Path) -> ModelData:
    # pygltflib is slow to import, which scenes without a model need not wait for.
    from assets.readers.gltf.assembly import assembled
    from assets.readers.gltf.contents import Contents

    data = read_bytes(file)
    with reading(file):
        try:
            return assembled(Contents(file, data))
        except (TypeError, AttributeError, LookupError, ValueError, struct.error) as error:
            # pygltflib checks no types, so a wrong one comes to light wherever it is used.
            raise AssetError(f"it is damaged: a value is missing or wrong ({error})") from None

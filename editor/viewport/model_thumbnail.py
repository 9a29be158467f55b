"""A small picture of a model's file."""

from pathlib import Path

from assets import AssetLibrary
from editor.edits.models import SHADING
from editor.viewport.prefab_picture import PrefabPicture
from render.scene import AssetError, EntityData, LayerData, Scene, listed
from render.scene.models import Model

_THREE_QUARTERS = 15.0, 30.0, 0.0


class ModelThumbnail(PrefabPicture):
    """Reads a model when it is made, on any thread, and is drawn as a prefab is."""

    def __init__(self, file: Path) -> None:
        self._library, self._scene = AssetLibrary(file.parent), None
        try:
            data = self._library.model(file.name)
        except AssetError as error:
            self._detail = str(error)
            return
        self._detail = f"{sum(len(part.primitive.triangles) for part in data.parts):,} triangles"
        if data.animations:
            self._detail += f"; plays {listed(list(data.animations))}"
        model = Model(file.name, rotation=_THREE_QUARTERS, shading=SHADING)
        entity = EntityData("model", components={"model": model})
        self._scene = Scene(layers=(LayerData("layer", entities=(entity,)),))

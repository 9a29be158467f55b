"""The camera of a view, to move in place."""

from functools import partial
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from render.projection import Pair
from render.runtime.world_registry import WorldRegistry
from render.scene.stage import Camera, Settings
from render.view import View


class CameraHandle:
    """Moves the view's own camera if it has one, and else its world's."""

    def __init__(self, worlds: WorldRegistry, view: View) -> None:
        self._worlds, self.view = worlds, view
        self._driven: dict[str, Any] = {}
        """What frames have set. Like an entity's fields, that is not saved."""

    @property
    def value(self) -> Camera:
        return self.view.camera or self.view.world.settings.camera

    @property
    def position(self) -> Pair:
        """The point, in world pixels, that is shown at the centre of the view."""
        width, height = self.view.world.settings.stage.size
        return self.value.position or (width / 2, height / 2)

    @position.setter
    def position(self, position: Pair) -> None:
        self._set("position", (float(position[0]), float(position[1])))

    @property
    def zoom(self) -> float:
        return self.value.zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self._set("zoom", float(zoom))

    @property
    def rotation(self) -> float:
        return self.value.rotation

    @rotation.setter
    def rotation(self, rotation: float) -> None:
        self._set("rotation", float(rotation))

    @property
    def dolly(self) -> float:
        """How far it has moved into the layers. At 1 it reaches those of parallax 1."""
        return self.value.dolly

    @dolly.setter
    def dolly(self, dolly: float) -> None:
        self._set("dolly", float(dolly))

    @property
    def focus(self) -> float:
        """The parallax that is sharp."""
        return self.value.focus

    @focus.setter
    def focus(self, focus: float) -> None:
        self._set("focus", float(focus))

    @property
    def aperture(self) -> float:
        """The blur radius, in pixels, for each unit of parallax away from the focus."""
        return self.value.aperture

    @aperture.setter
    def aperture(self, aperture: float) -> None:
        self._set("aperture", float(aperture))

    def _set(self, field: str, value: Any) -> None:
        self._worlds.check_alive()
        try:
            camera = msgspec.convert(asdict(self.value) | {field: value}, Camera)
        except msgspec.ValidationError as error:
            raise ValueError(f"camera: {error}") from None
        world = self.view.world
        if self.view.camera is not None:
            self.view.camera = camera
        elif self._worlds.in_frame:
            if self._driven.get(field) != value:
                self._drive(self._driven | {field: value})
        else:
            world.set_settings(_with_camera({field: value}, world.authored_settings))
            if field in self._driven:
                self._drive({name: v for name, v in self._driven.items() if name != field})

    def let_go(self) -> None:
        """Forget what frames have set."""
        if self._driven:
            self._drive({})

    def _drive(self, fields: dict[str, Any]) -> None:
        self._driven = fields
        self.view.world.override_settings(self, partial(_with_camera, fields) if fields else None)


def _with_camera(fields: dict[str, Any], settings: Settings) -> Settings:
    return replace(settings, camera=replace(settings.camera, **fields))

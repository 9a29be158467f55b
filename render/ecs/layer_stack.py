"""A world's settings and layers."""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise

from msgspec.structs import astuple

from render.ecs.journal import ChangeKind, Journal
from render.ecs.overridable import Overridable
from render.scene.stage import Settings
from render.scene.tree import Layer


class LayerStack:
    """A world's settings and its layers, without their entities.

    `settings` and `layers` are evaluated, for drawing. `authored_…` is what is saved.
    """

    def __init__(self, settings: Settings) -> None:
        self.journal = Journal()
        self._settings = Overridable(settings)
        self._layers: dict[str, Overridable[Layer]] = {}
        self.layer_ids: tuple[str, ...] = ()
        """Back to front."""

    @property
    def revision(self) -> int:
        return self.journal.revision

    @property
    def settings(self) -> Settings:
        return self._settings.evaluated

    @property
    def authored_settings(self) -> Settings:
        return self._settings.authored

    @property
    def layers(self) -> tuple[Layer, ...]:
        """Back to front."""
        return tuple(layer.evaluated for layer in self._layers.values())

    @property
    def authored_layers(self) -> tuple[Layer, ...]:
        return tuple(layer.authored for layer in self._layers.values())

    def has_layer(self, layer_id: str) -> bool:
        return layer_id in self._layers

    def layer(self, layer_id: str) -> Layer:
        return self._layers[layer_id].evaluated

    def authored_layer(self, layer_id: str) -> Layer:
        return self._layers[layer_id].authored

    def set_settings(self, settings: Settings) -> None:
        before = self.authored_settings, self.settings
        self._settings.author(settings)
        self._record_settings(*before)

    def override_settings(
        self, key: Hashable, change: Callable[[Settings], Settings] | None, rank: int = 0
    ) -> None:
        """Change the evaluated settings until the same key is given None."""
        before = self.authored_settings, self.settings
        self._settings.override(key, change, rank)
        self._record_settings(*before)

    def set_layers(self, layers: Sequence[Layer]) -> None:
        """Add, change, reorder and remove layers."""
        ids = [layer.id for layer in layers]
        if len(set(ids)) < len(ids):
            raise ValueError(f'two layers have the id "{max(ids, key=ids.count)}"')
        for below, above in pairwise(layers):
            if below.space == "screen" and above.space == "world":
                raise ValueError(
                    f'screen layer "{below.id}" must stand after world layer "{above.id}"'
                )
        old = self._layers
        for layer_id in old.keys() - ids:
            self._empty_layer(layer_id)
        self._layers = {layer.id: old.get(layer.id) or Overridable(layer) for layer in layers}
        if ids != list(old):
            self.layer_ids = tuple(ids)
            self.journal.record(ChangeKind.LAYER_ORDER)
        for layer in layers:
            if layer != self.authored_layer(layer.id):
                self._layers[layer.id].author(layer)
                self.journal.record(ChangeKind.LAYER, layer.id)

    def set_layer(self, layer: Layer) -> None:
        """Replace the layer with this id, or add it in front."""
        by_id = {old.id: old for old in self.authored_layers}
        self.set_layers(list((by_id | {layer.id: layer}).values()))

    def override_layer(
        self, layer_id: str, key: Hashable, change: Callable[[Layer], Layer] | None, rank: int = 0
    ) -> None:
        before = self.layer(layer_id)
        self._layers[layer_id].override(key, change, rank)
        if self.layer(layer_id) != before:
            self.journal.record(ChangeKind.LAYER, layer_id, authored=False)

    def _empty_layer(self, layer_id: str) -> None:
        """Called before a layer is removed."""

    def _record_settings(self, authored: Settings, evaluated: Settings) -> None:
        each = map(astuple, (authored, self.authored_settings, evaluated, self.settings))
        for name, was, now, showed, shows in zip(Settings.__struct_fields__, *each, strict=True):
            edited = was is not now and was != now
            if edited or (showed is not shows and showed != shows):
                self.journal.record(ChangeKind.SETTINGS, name, authored=edited)

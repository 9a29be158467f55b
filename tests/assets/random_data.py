"""Scene data made from the declarations, so that a new field is tested without a word here."""

from functools import cache

import numpy as np
from msgspec import inspect

from render.scene import (
    COMPONENTS,
    Blur,
    Chunk,
    EntityData,
    Graph,
    LayerData,
    Mesh,
    Pass,
    Scene,
)
from render.scene.fields import Data
from render.scene.tiles import with_cells

type_info = cache(inspect.type_info)
AWKWARD_NUMBERS = [
    0.0,
    -0.0,
    1.0,
    100.0,
    -100.0,
    0.1,
    1 / 3,
    -2.5,
    5e-324,
    1e-7,
    1e9,
    -1e9,
    1000.05,
]
AWKWARD_TEXT = ["", "a", '1.0,"', "2.0]", "\\", '\\"3.0}', "né 城 🌲", "a\nb\r\t\0", "null", "<b>"]


class RandomData:
    def __init__(self, random):
        self.random = random
        self.count = 0

    def scene(self):
        layers = [self.make(LayerData) for _ in range(self.random.randint(0, 3))]
        return self.make(Scene, layers=tuple(sorted(layers, key=lambda x: x.space == "screen")))

    def make(self, kind, **given):
        random = self.random
        if kind is Chunk:
            cells = np.array([random.getrandbits(32) | 1], np.uint32)
            return with_cells((), np.array([random.randint(-99, 99)]), np.array([3]), cells)[0]
        if kind is Graph:
            passes = Pass(self.make(Blur)), Pass(Blur(), 0, 0.5, {"uOver": "original"})
            given |= {"passes": passes, "output": 1}
        if kind is Mesh:
            corners = ((0.0, 0.5), (-1.0, 2.0), (1e9, 3.0))
            given |= {"vertices": corners, "uvs": corners, "indices": (2, 1, 0), "colors": ()}
        if kind in (EntityData, LayerData):
            self.count += 1
            given["id"] = f"id{self.count}"
        if kind is EntityData:
            names = random.sample(sorted(COMPONENTS), 3)
            given["components"] = {name: self.make(COMPONENTS[name]) for name in names}
            given["children"] = tuple(self.make(kind) for _ in range(random.choice([0, 0, 0, 2])))
            given["tint"] = random.choice(["#ffffff", "#01020304"])
        for field in type_info(kind).fields:
            if field.name not in given and (field.required or random.random() < 0.7):
                given[field.name] = self.value(field.type)
        return kind(**given)

    def value(self, info):
        random = self.random
        match info:
            case inspect.Metadata():
                return self.value(info.type)
            case inspect.UnionType():
                return self.value(random.choice(info.types))
            case inspect.StructType() if issubclass(info.cls, Data):
                return self.make(info.cls)
            case inspect.LiteralType():
                return random.choice(info.values)
            case inspect.BoolType():
                return random.random() < 0.5
            case inspect.AnyType():
                return random.choice([1, 2.5, "x", True, None, {"a": [1, 0.25]}])
            case inspect.NoneType():
                return None
            case inspect.IntType():
                low, high = info.ge or 0, 9 if info.le is None else info.le
                return int(random.choice([low, high, random.randint(int(low), int(high))]))
            case inspect.FloatType():
                low = info.ge if info.gt is None else np.nextafter(info.gt, 1).item()
                wanted = random.choice([*AWKWARD_NUMBERS, random.uniform(low, info.le)])
                return float(min(max(wanted, low), info.le))
            case inspect.StrType() if info.pattern:
                return "#" + random.randbytes(random.choice([3, 4])).hex()
            case inspect.StrType():
                return "x" * (info.min_length or 0) + random.choice(AWKWARD_TEXT)
            case inspect.TupleType():
                return tuple(map(self.value, info.item_types))
            case inspect.VarTupleType():
                length = max(random.randint(0, 2), info.min_length or 0)
                return tuple(self.value(info.item_type) for _ in range(length))
            case inspect.DictType():
                return {random.choice(AWKWARD_TEXT): self.value(info.value_type)}
        raise NotImplementedError(info)

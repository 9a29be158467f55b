"""Chains of passes over time: filters, and the camera's blur over its radius."""

import math
from collections.abc import Callable, Sequence
from itertools import zip_longest

import numpy as np

from assets.exporters.live.glsl import Untranslatable, uniforms_of
from assets.exporters.live.materials import MaterialStore
from assets.exporters.live.model import Chain, Pass, PassList
from assets.exporters.live.passes import ChainPlan, PlannedPass
from assets.exporters.live.tracks import Clock, Sample, Stretch, tabulated
from render.canvas import FULL_SCALE
from render.draw.building import enabled
from render.filters import FilterContext, describe
from render.scene import Blur, Filter

Planned = Sequence[PlannedPass]
_BLUR_STEPS = 96


def chain_of(
    store: MaterialStore, passes_at: Callable[[float], Planned], clock: Clock, refined: bool = True
) -> Chain:
    """Unless `refined`, it is sampled at the clock's times alone."""

    def sample(time: float) -> Sample[Planned]:
        passes = passes_at(time)
        values = {
            f"{index} {name}": numbers
            for index, each in enumerate(passes)
            for name, numbers in each.program.numbers.items()
        }
        form = [
            (program.source, [*program.textures.values()], inputs, scale, frame)
            for program, inputs, scale, frame, _ in passes
        ]
        return Sample(values, form, passes)

    lists = [_listed(store, stretch) for stretch in tabulated(sample, clock, refined)]
    return Chain(lists=lists, end=clock.end, loop=clock.loop)


def filter_chain(
    store: MaterialStore,
    filters_at: Callable[[float], tuple[Filter, ...]],
    clock: Clock,
    context: FilterContext,
    dropped: Callable[[str], None],
    on_screen: bool = False,
    held: bool = False,
) -> Chain | None:
    """`dropped` is told what is wrong with each filter that cannot be translated."""
    unfit: set[int] = set()
    for index, own in enumerate(filters_at(0)):
        try:
            for each in ChainPlan((own,), context).passes:
                uniforms_of(each.program.source)
        except Untranslatable as error:
            unfit.add(index)
            dropped(str(error))
    plans: dict[str, ChainPlan] = {}
    paddings = [0.0]

    def passes_at(time: float) -> Planned:
        filters = enabled(tuple(f for i, f in enumerate(filters_at(time)) if i not in unfit))
        if (key := repr(filters)) not in plans:
            plans[key] = ChainPlan(filters, context, on_screen, held)
            facts = describe(filters, context.resources)
            paddings.append(facts.padding + facts.margin)
        return plans[key].passes

    chain = chain_of(store, passes_at, clock)
    chain.padding = round(max(paddings), 2)
    levels = zip_longest(*(plan.mirrors for plan in plans.values()), fillvalue=math.inf)
    chain.mirrors = list(map(min, levels))
    every = [plan.rays for plan in plans.values()]
    chain.rays = list(dict.fromkeys(ray for rays in every[:: len(every) // 8 + 1] for ray in rays))
    return chain if any(each.passes for each in chain.lists) else None


def defocus_chain(store: MaterialStore, context: FilterContext, widest: float) -> Chain:
    """Its time is the radius, up to `widest`."""

    def blur(radius: float) -> tuple[Filter, ...]:
        return (Blur((radius, radius)),) if radius else ()

    radii = [0.0, *np.geomspace(0.25, widest, _BLUR_STEPS).round(3).tolist()]
    chain = chain_of(store, lambda r: ChainPlan(blur(r), context).passes, Clock(radii), False)
    facts = {radius: describe(blur(radius), context.resources) for radius in radii}
    chain.padding = round(max((f.padding + f.margin) / (r + 1) for r, f in facts.items()), 2)
    return chain


def _listed(store: MaterialStore, stretch: Stretch[Planned]) -> PassList:
    passes = []
    for index, (program, inputs, scale, frame, follows) in enumerate(stretch.first.whole or ()):
        own, used = f"{index} ", uniforms_of(program.source)
        tracks = {k.removeprefix(own): v for k, v in stretch.tracks.items() if k.startswith(own)}
        made = Pass(
            material=store.material(program, tracks),
            inputs={name: given for name, given in inputs.items() if name in used},
            scale=scale,
            sharp=scale == FULL_SCALE,
            frame=frame,
            follows=dict(follows),
        )
        passes.append(made)
    return PassList(start=round(stretch.start, 6), passes=passes)

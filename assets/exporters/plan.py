"""The segment plan alone, as a map renderer takes it."""

import msgspec

from assets.exporters.job import Job
from assets.exporters.ledger import DROPPED, KEPT, SCENE, Ledger, claim
from assets.exporters.output import Output
from render.segments.plan import resolve


def write(job: Job, output: Output) -> bytes:
    plan = job.scene.plan
    if fault := resolve(plan, [layer.id for layer in job.scene.layers]).fault:
        raise job.error(f"the segment plan is invalid: {fault}")
    with job.engine():  # as in every export, a scene that cannot be drawn is refused
        pass
    ledger = Ledger(job.scene)
    ledger.add(SCENE, claim(KEPT, "plan*"))
    ledger.add("layer", claim(DROPPED, "*", "a plan only names layers by their ids"))
    job.report += ledger.lines()
    return msgspec.json.format(msgspec.json.encode(plan)) + b"\n"

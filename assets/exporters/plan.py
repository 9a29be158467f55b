"""The segment plan alone, as a map renderer takes it."""

import msgspec

from assets.exporters.job import Job
from assets.exporters.output import OutputFolder
from assets.exporters.report import DROPPED, KEPT, SCENE, ExportReport, rule
from render.segments.plan import resolve


def write(job: Job, output: OutputFolder) -> bytes:
    plan = job.scene.plan
    if fault := resolve(plan, [layer.id for layer in job.scene.layers]).fault:
        raise job.error(f"the segment plan is invalid: {fault}")
    with job.engine():  # as in every export, a scene that cannot be drawn is refused
        pass
    report = ExportReport(job.scene)
    report.add(SCENE, rule(KEPT, "plan*"))
    report.add("layer", rule(DROPPED, "*", "a plan only names layers by their ids"))
    job.report += report.lines()
    return msgspec.json.format(msgspec.json.encode(plan)) + b"\n"

"""Writes instances out before an export, so that no format needs to know of prefabs."""

from assets.exporters.bundle import is_inside
from assets.exporters.drawn_files import is_off
from assets.exporters.job import Job
from assets.files import real_path
from assets.prefabs import all_path_uses, written_out


def write_out_instances(job: Job) -> None:
    """A prefab that lies outside the scene's folder and never shows may be private, as art may."""
    if all(kind != "scene" for _, kind in job.path_uses()):
        return
    used, shown = (
        {path for path, kind in all_path_uses(job.scene, job.assets, skip) if kind == "scene"}
        for skip in (None, is_off)
    )
    files = {path: real_path(job.assets.resolve(path)) for path in sorted(used - shown)}
    private = {path: file for path, file in files.items() if not is_inside(job, file)}
    if private and (job.include_outside or job.ask_to_include(list(private.values()))):
        private = {}
    for file in private.values():
        job.note(
            f"Dropped: the prefab {file.name} is hidden, and outside the scene's folder; "
            "--include-outside keeps it."
        )
    job.scene, problems = written_out(job.scene, job.assets, private)
    job.take(problems)
    job.note("Approximated: instances of prefabs are written out as ordinary entities.")

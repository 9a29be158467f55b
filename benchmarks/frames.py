"""Times Multiplane and other engines on six workloads, and checks the picture that each draws."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from benchmarks import reference, workloads
from benchmarks.job import Job

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "peer-bench"
EQUAL_LOOK_DB = 35.0
OURS = "multiplane"
ALL = tuple(workloads.WORKLOADS)


@dataclass(frozen=True)
class Peer:
    module: str
    workloads: tuple[str, ...]
    backends: tuple[str, ...]


_ENGINES = {
    "pixi": Peer("peers.pixi", ALL, ("gl", "swiftshader")),
    "qt": Peer("peers.qt", ("layered", "swarm", "pan", "edit"), ("raster",)),
    "arcade": Peer("peers.arcade_gl", ("swarm", "pan", "edit"), ("gl",)),
    "godot": Peer("peers.godot", ("lights",), ("gles3", "gles2")),
}
PEERS = {OURS: Peer("runner", ALL, ("gl",))} | {
    f"{name}-{mode}": peer for name, peer in _ENGINES.items() for mode in ("plain", "tuned")
}
USUAL = [OURS, "pixi-tuned", "qt-plain", "qt-tuned", "arcade-tuned", "godot-tuned"]


@dataclass(frozen=True)
class Result:
    workload: str
    peer: str
    backend: str
    mean_ms: float
    p95_ms: float
    psnr_db: float
    renderer: str

    def __str__(self) -> str:
        verdict = "" if self.psnr_db >= EQUAL_LOOK_DB else " (LOOKS DIFFERENT)"
        return (
            f"{self.workload:8} {self.peer:12} {self.backend:11} mean {self.mean_ms:8.2f} ms"
            f"  p95 {self.p95_ms:8.2f} ms  {self.psnr_db:4.1f} dB{verdict}  {self.renderer}"
        )


def prepare(name: str, seed: int, scale: float, frame: int) -> tuple[Path, Path]:
    """The workload file and its reference picture, made once and then kept in the cache."""
    sources = (HERE / file for file in ("workloads.py", "reference.py", "job.py"))
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:8]
    folder = CACHE / f"seed{seed}-scale{scale:g}-{version}"
    path, picture = folder / f"{name}.json", folder / f"{name}-reference-{frame}.png"
    if not picture.exists():
        reference.render(workloads.write(name, folder, seed, scale), frame).save(picture)
    return path, picture


def run(name: str, peer: str, backend: str, args: argparse.Namespace) -> Result:
    """One peer on one workload, in a process of its own."""
    workload, expected = prepare(name, args.seed, args.scale, args.frame)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        job = Job(
            workload=str(workload),
            tuned=peer.endswith("tuned"),
            backend=backend,
            cache=str(CACHE),
            png=str((args.png or folder).resolve() / f"{name}-{peer}-{backend}.png"),
            png_frame=args.frame,
            result=str(folder / "result.json"),
            seconds=args.seconds,
        )
        (folder / "job.json").write_text(json.dumps(asdict(job)))
        module = f"benchmarks.{PEERS[peer].module}"
        command = [sys.executable, "-m", module, str(folder / "job.json")]
        if peer != OURS and not os.environ.get("DISPLAY") and shutil.which("xvfb-run"):
            command = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24", *command]
        done = subprocess.run(command, cwd=HERE.parent, capture_output=True, text=True, check=False)
        if not Path(job.result).exists():
            raise RuntimeError((done.stdout + done.stderr).strip()[-2000:])
        result = json.loads(Path(job.result).read_text())
        mean, p95 = float(np.mean(result["times"])), float(np.percentile(result["times"], 95))
        psnr = reference.psnr(Path(job.png), expected)
    return Result(name, peer, backend, mean, p95, psnr, result["renderer"])


def table(results: list[Result]) -> str:
    """Each peer's best round and back end, and how many times as long as Multiplane it takes."""
    best: dict[tuple[str, str], Result] = {}
    for result in sorted(results, key=lambda result: -result.mean_ms):
        best[result.workload, result.peer] = result
    peers = [peer for peer in PEERS if peer != OURS and any(key[1] == peer for key in best)]
    lines = [
        ["workload", "Multiplane ms (p95)", "dB", *peers],
        ["---"] + ["--:"] * (len(peers) + 2),
    ]
    ratios: dict[str, dict[str, float]] = {peer: {} for peer in peers}
    names = [name for name in ALL if (name, OURS) in best]
    for name in names:
        ours = best[name, OURS]
        cells = [name, f"{ours.mean_ms:.2f} ({ours.p95_ms:.2f})", f"{ours.psnr_db:.0f}"]
        for peer in peers:
            if theirs := best.get((name, peer)):
                ratios[peer][name] = theirs.mean_ms / ours.mean_ms
            cells.append(f"{theirs.mean_ms:.2f} ({ratios[peer][name]:.2f}×)" if theirs else "")
        lines.append(cells)
    without_pan = [name for name in names if name != "pan"]
    for label, counted in (("geometric mean", names), ("without pan", without_pan)):
        means = [
            f"{geometric_mean(found[name] for name in counted):.2f}×"
            if counted and found.keys() >= set(counted)
            else ""
            for found in ratios.values()
        ]
        lines.append([label, "", "", *means])
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--workload", action="append", choices=ALL, help="repeatable; default all")
    add("--peer", action="append", choices=PEERS, help=f"repeatable; default {' '.join(USUAL)}")
    add("--rounds", type=int, default=1, help="run all in turn this often; each one's best counts")
    add("--seed", type=int, default=1)
    add("--scale", type=float, default=1.0, help="multiplies every object count")
    add("--seconds", type=float, default=4.0, help="time to spend on the timed frames of a run")
    add("--frame", type=int, default=100, help="the frame that is checked and saved")
    add("--png", type=Path, metavar="DIR", help="keep each peer's picture here")
    args = parser.parse_args()
    if args.png:
        args.png.mkdir(parents=True, exist_ok=True)

    results, failed = [], False
    for name in [*(args.workload or ALL)] * args.rounds:
        for peer in args.peer or USUAL:
            for backend in PEERS[peer].backends if name in PEERS[peer].workloads else ():
                try:
                    results.append(run(name, peer, backend, args))
                    failed |= results[-1].psnr_db < EQUAL_LOOK_DB
                    print(results[-1], flush=True)
                except (RuntimeError, ValueError) as error:
                    failed = True
                    print(f"{name} {peer} {backend} FAILED\n{error}", flush=True)
    print("\n" + table(results))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

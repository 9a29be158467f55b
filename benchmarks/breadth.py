"""Times every feature beside its floor, and ranks the cases by their distance from it."""

import argparse
import gc
import importlib
import json
import os
import pkgutil
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import features
from benchmarks.case import Step

AREAS = [module.name for module in pkgutil.iter_modules(features.__path__)]
_MARK = "RESULT "


def median_ms(step: Step, seconds: float) -> float:
    """The first repetition fills caches, and is left out. A slow step gets fewer than three."""
    step()
    times: list[float] = []
    while len(times) < 200 and sum(times) < (seconds if len(times) >= 3 else max(seconds, 1)):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def run_here(area: str, only: str, seconds: float) -> None:
    for case in importlib.import_module(f"benchmarks.features.{area}").CASES:
        if only in case.name:
            with tempfile.TemporaryDirectory() as folder, case.prepare(Path(folder)) as timed:
                ours = median_ms(timed.ours, seconds)
                floor = median_ms(timed.floor, seconds) if callable(timed.floor) else timed.floor
            print(_MARK + json.dumps([area, case.name, ours, case.floor, floor]), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", help=f"default: {' '.join(AREAS)}")
    parser.add_argument("--only", default="", help="cases whose name holds this")
    parser.add_argument("--seconds", type=float, default=0.25, help="to spend on each timing")
    parser.add_argument("--here", action="store_true", help="in this process, as for a profiler")
    args = parser.parse_args()
    if args.here:
        for area in args.areas:
            run_here(area, args.only, args.seconds)
        gc.freeze()  # collecting closed windows after Qt has ended can hang or crash
        return 0

    rows, failed = [], False
    for area in args.areas or AREAS:
        command = [sys.executable, "-m", "benchmarks.breadth", area, "--here"]
        command += ["--only", args.only, "--seconds", str(args.seconds)]
        if not os.environ.get("DISPLAY") and shutil.which("xvfb-run"):
            command = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", *command]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        lines = done.stdout.splitlines()
        rows += [json.loads(line.removeprefix(_MARK)) for line in lines if line.startswith(_MARK)]
        if done.returncode:
            failed = True
            print(f"{area} FAILED\n{(done.stdout + done.stderr)[-2000:]}", file=sys.stderr)
    print("| area | case | ms | floor | floor ms | ratio |\n|---|---|--:|---|--:|--:|")
    for area, name, ours, floor_name, floor in sorted(rows, key=lambda row: -row[2] / row[4]):
        print(f"| {area} | {name} | {ours:.4g} | {floor_name} | {floor:.4g} | {ours / floor:.2f} |")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

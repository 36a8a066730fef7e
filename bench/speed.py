#!/usr/bin/python3
"""Measures the rows of the manual's table of speed, and prints one JSON line for each.

It needs ../shared/bench, and Debian's blender, liggghts and openmpi-bin. Run nothing else meanwhile. SCREE in the
environment names the program.
"""
import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lathe import write_turned

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared/bench"
SCREE = Path(os.environ.setdefault("SCREE", str(ROOT / "build/bin/scree"))).resolve()
FILL = ROOT / "configs/reactor_fill.yaml"
ONCE = ("setting up", "checkpoints", "final outputs")
TILE_WIDTH = 0.02025
Row = dict[str, Any]


def shared(script: str, *words: str) -> Row:
    found: Row = json.loads(subprocess.check_output([sys.executable, SHARED / script, *words]))
    return found


@dataclass
class Run:
    phases: dict[str, tuple[float, float]]  # seconds, and those of them that were serial
    peak_bytes: int
    summary: Row

    @property
    def seconds(self) -> float:
        return self.phases["all"][0]

    def in_loop(self, column: int = 0) -> float:
        return self.phases["all"][column] - sum(self.phases[name][column] for name in ONCE)


def run(scene: Path, *settings: str, threads: int = 2, options: Sequence[str] = ("--overwrite",),
        launcher: Sequence[str] = ()) -> Run:
    command = [*launcher, str(SCREE), "run", str(scene), "--out", "out", *options, "--quiet", "--profile", "--threads",
               str(threads), *(word for setting in settings for word in ("--set", setting))]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        text = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(text)
    rows = [line.rsplit(maxsplit=3) for line in text.split("serial\n")[-1].split("plugin or")[0].splitlines()]
    return Run({name: (float(seconds), float(serial)) for name, seconds, _, serial in rows}, usage.ru_maxrss * 1024,
               json.loads(Path("out/summary.json").read_text()))


def column(tiles: int, steps: int, boulders: int = 0) -> Path:
    """The scene of collapse.py. Each boulder is 20 times as wide as a grain, and takes the place of those it covers."""
    lines = (SHARED / "settled_block.csv").read_text().split()[1:]
    block = [[float(text) for text in line.split(",")] for line in lines]
    large = [(0.0203, (2 * k + 1) * tiles * TILE_WIDTH / boulders / 2, 0.03, 0.02) for k in range(boulders)]
    grains = ((x, y + k * TILE_WIDTH, z, radius) for k in range(tiles) for x, y, z, radius in block)
    with open("start.csv", "w") as table:
        table.write("x,y,z,radius\n")
        table.writelines("%.9g,%.9g,%.9g,%.9g\n" % one for one in large)
        table.writelines("%.9g,%.9g,%.9g,%.9g\n" % one for one in grains
                         if all(math.dist(one[:3], other[:3]) > one[3] + other[3] for other in large))
    Path("scene.yaml").write_text(
        f"time: {{step: 1.5e-5, steps: {steps}}}\n"
        "materials: {m: {density: 2500, youngs_modulus: 1e7, restitution: 0.5, friction: 0.5}}\n"
        "species: {p: {material: m, shape: {type: sphere, radius: 0.001}}}\n"
        f"boundaries: [{{type: box, min: [0, 0, 0], max: [0.081, {tiles * TILE_WIDTH}, 0.08]}}]\n"
        "sources: [{type: file, path: start.csv, species: p}]\n")
    return Path("scene.yaml")


def beside(own: Row, peer: Row) -> Row:
    return {"times_as_fast": peer["seconds"] / own["seconds"], "scree": own, "peer": peer}


def rings() -> Row:
    return beside(shared("pour.py", "scree", "ring"), shared("pour.py", "blender", "ring"))


def cylinders() -> Row:
    return beside(shared("pour.py", "scree", "cylinder"), shared("pour.py", "blender", "cylinder"))


def stl() -> Row:
    outline = [(0.003, -0.005), (0.005, -0.005), (0.005, 0.005), (0.003, 0.005), (0.003, -0.005)]
    write_turned(path := Path("ring.stl").resolve(), outline, 96, "z")
    mesh = shared("pour.py", "scree", "ring", "--set", f"species.pellet.shape={{type: mesh, path: {path}}}")
    analytic = shared("pour.py", "scree", "ring")
    return {"cost_ratio": mesh["seconds"] / analytic["seconds"], "mesh": mesh, "analytic": analytic}


def collapse() -> Row:
    return beside(shared("collapse.py", "scree", "--cores", "2"), shared("collapse.py", "liggghts", "--cores", "2"))


def million(steps: int = 400) -> Row:
    small, large = run(column(4, steps)), run(column(125, steps))
    costs = [1e9 * one.in_loop() / steps / one.summary["particles"] for one in (small, large)]
    return {"cost_ratio": costs[1] / costs[0], "ns_a_particle_step": costs, "bytes_a_particle": large.peak_bytes / 1e6,
            "serial_share_of_loop": large.in_loop(1) / large.in_loop(), "phases": large.phases}


def tube() -> Row:
    narrow = run(FILL, "outputs=[]")
    wide = run(FILL, "outputs=[]", "boundaries.0.diameter=0.25", "sources.0.count=10000")
    return {"cost_ratio": wide.seconds / narrow.seconds, "seconds": [narrow.seconds, wide.seconds],
            "settled_at": [one.summary["time"] for one in (narrow, wide)],
            "serial_share_of_loop": wide.in_loop(1) / wide.in_loop()}


def sizes(steps: int = 1000) -> Row:
    costs = []
    for boulders in (0, 3):
        done = run(column(8, steps, boulders), "outputs=[contacts]")
        contacts = len(Path("out/contacts.csv").read_text().splitlines()) - 1
        costs.append(1e9 * done.in_loop() / steps / contacts)
    return {"cost_ratio": costs[1] / costs[0], "ns_a_contact_step": costs}


def threads() -> Row:
    one, two = (run(column(4, 4000), threads=count) for count in (1, 2))
    return {"speed_up": one.seconds / two.seconds, "seconds": [one.seconds, two.seconds],
            "serial_share_of_loop": two.in_loop(1) / two.in_loop(), "serial_share": two.phases["all"][1] / two.seconds}


def dozing() -> Row:
    found = {}
    for way in ("awake", "doze"):
        runs = [run(FILL, "outputs=[bed]", "boundaries.0.diameter=0.06", "sources.0.count=300", f"seed={seed}",
                    f"contact.solver={{type: soft, at_rest: {way}}}") for seed in range(1, 6)]
        voidages = [one.summary["bed"]["voidage"] for one in runs]
        found[way] = {"voidage": statistics.mean(voidages), "deviation": statistics.stdev(voidages),
                      "seconds": statistics.mean(one.seconds for one in runs)}
    return found


ROWS: list[Callable[[], Row]] = [rings, cylinders, stl, collapse, million, tube, sizes, threads, dozing]


def print_rows(rows: Sequence[Callable[[], Row]], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", action="append", choices=[row.__name__ for row in rows])
    wanted = parser.parse_args().only
    os.environ["SCREE"] = str(SCREE)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for row in rows:
            if not wanted or row.__name__ in wanted:
                print(json.dumps({"row": row.__name__, **row()}), flush=True)


if __name__ == "__main__":
    print_rows(ROWS, __doc__)

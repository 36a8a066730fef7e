#!/usr/bin/python3
"""Measures a device beside 2 cores of the CPU, and prints one JSON line for each case.

Only the time loop is timed. It needs ../shared/bench. SCREE in the environment names the program.
"""
import argparse
import json
import math
import os
import shutil
import tempfile
from pathlib import Path

from speed import Row, column, run


def spheres(device: str, tiles: int, steps: int = 4000, cpu_steps: int = 200) -> Row:
    """The case of collapse.py. A first run leaves the compiled program in the driver's cache."""
    options = ("--overwrite", "--device", device)
    scene = column(tiles, steps)
    run(scene, "time.steps=2", options=options)
    there, here = run(scene, options=options), run(scene, f"time.steps={cpu_steps}")
    rates = [one.summary["particles"] * one.summary["steps"] / one.in_loop() for one in (there, here)]
    return {"particles": there.summary["particles"], "particle_steps_a_second": rates[0], "on_the_cpu": rates[1],
            "phases": there.phases}


def rings(device: str, count: int, steps: int = 1000) -> Row:
    """Twenty loose layers land in a tube. Both sides go on from one checkpoint, in the midst of that."""
    diameter = 0.0145 * (math.sqrt(count / 20 * 4 / math.pi) + 1)
    Path("rings.yaml").write_text(
        "materials: {m: {density: 1500, restitution: 0.3, friction: 0.3}}\n"
        "species: {p: {material: m, shape: {type: ring, diameter: 0.01, bore: 0.006, length: 0.01}}}\n"
        f"boundaries: [{{type: tube, diameter: {diameter}, height: 0.5}}]\n"
        f"sources: [{{type: lattice, species: p, count: {count}, spacing: 0.0145}}]\n"
        "time: {duration: 0.17}\n")
    lead = run(Path("rings.yaml"), options=("--overwrite", "--device", device)).summary
    shutil.copytree("out", "landing")
    seconds = []
    for name in (device, "cpu"):
        shutil.rmtree("out")
        shutil.copytree("landing", "out")
        duration = 0.17 * (1 + steps / lead["steps"])
        done = run(Path("out/resolved.yaml"), f"time.duration={duration}", options=("--resume", "--device", name))
        seconds.append(done.in_loop())
    return {"particles": lead["particles"], "times_as_fast": seconds[1] / seconds[0], "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--small", action="store_true", help="8,000 spheres and 1,000 rings, for a slow device")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(json.dumps({"row": "spheres", **spheres(given.device, 1 if given.small else 125)}), flush=True)
        print(json.dumps({"row": "rings", **rings(given.device, 1000 if given.small else 100_000)}))


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""Times the hybrid solver beside the soft one, on 20,000 glass spheres, and compares their results.

rain: 4,000 lie on the floor of a periodic cell, and 16,000 fall onto them at 5% solids.
gas: all fly about a periodic cell at 1% solids, with no gravity.
The solvers take turns, once for each seed. SCREE in the environment names the program.
"""
import argparse
import csv
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

COUNT, BED, DIAMETER = 20000, 4000, 0.01
Row = tuple[float, ...]


def cloud(
    draw: random.Random, count: int, across: int, side: float, solids: float, lowest: float, fall: float
) -> list[Row]:
    """Each sphere is at a random place in a cell of its own."""
    pitch = side / across
    height = math.pi / 6 * DIAMETER**3 / solids / pitch**2
    rows = []
    for k in range(count):
        cell = ((k % across, pitch, 0.0), (k // across % across, pitch, 0.0), (k // across**2, height, lowest))
        place = [
            start + size * index + draw.uniform(0.51 * DIAMETER, size - 0.51 * DIAMETER) for index, size, start in cell
        ]
        rows.append((*place, draw.gauss(0, 0.2), draw.gauss(0, 0.2), draw.gauss(-fall, 0.2)))
    return rows


def start(case: str, seed: int) -> tuple[list[Row], dict[str, object]]:
    draw = random.Random(seed)
    if case == "gas":
        side = 28 * DIAMETER * (math.pi / 6 / 0.01) ** (1 / 3)
        cell = {"type": "periodic", "min": [0, 0, 0], "max": [side] * 3}
        return cloud(draw, COUNT, 28, side, 0.01, 0, 0), {
            "gravity": [0, 0, 0],
            "boundaries": [cell],
            "time": {"duration": 0.2},
        }
    across, pitch = 37, 1.01 * DIAMETER
    rows: list[Row] = []
    for k in range(BED):
        layer = k // across**2
        x, y = (
            (index + layer % 2 / 2 + draw.uniform(0, 0.005)) * pitch for index in (k % across, k // across % across)
        )
        rows.append((x, y, DIAMETER * (0.5 + 0.71 * layer), 0, 0, 0))
    rows += cloud(draw, COUNT - BED, 17, across * pitch, 0.05, 3 * DIAMETER, 0.5)
    cell = {"type": "periodic", "axes": ["x", "y"], "min": [0, 0, 0], "max": [across * pitch, across * pitch, 1]}
    return rows, {"boundaries": [cell, "plane"], "time": {"duration": 0.12}}


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def run(case: str, seed: int, solver: str) -> dict[str, float]:
    rows, keys = start(case, seed)
    scene = {
        "materials": {
            "glass": {
                "density": 2500,
                "youngs_modulus": 7e10,
                "poisson_ratio": 0.22,
                "restitution": 0.7,
                "friction": 0.3,
            }
        },
        "species": {"bead": {"material": "glass", "shape": {"type": "sphere", "diameter": DIAMETER}}},
        "sources": [{"type": "file", "path": "start.csv", "species": "bead"}],
        "contact": {"solver": solver},
        "outputs": ["log"],
        **keys,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "start.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("x", "y", "z", "vx", "vy", "vz"), *rows])
        (folder / "scene.yaml").write_text(json.dumps(scene))
        program = Path(os.environ.get("SCREE", "build/bin/scree")).resolve()
        subprocess.run([str(program), "run", "scene.yaml", "--out", "out", "--quiet"], cwd=folder, check=True)
        log, final = read_table(folder / "out/log.csv"), read_table(folder / "out/final.csv")
        seconds = json.loads((folder / "out/summary.json").read_text())["seconds"]
    energies = [sum(float(row[f"{kind}_energy"]) for kind in ("kinetic", "potential", "elastic")) for row in log]
    figures = {
        "seconds": seconds,
        "soft share": statistics.fmean(float(row.get("soft_share", 1)) for row in log),
        "energy lost by half time, J": energies[0] - energies[len(log) // 2],
        "energy lost, J": energies[0] - energies[-1],
    }
    if case == "rain":
        figures["bed height, mm"] = 2000 * statistics.fmean(sorted(float(row["z"]) for row in final)[: BED + 1000])
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("case", choices=["rain", "gas"])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    results: dict[str, list[dict[str, float]]] = {"soft": [], "hybrid": []}
    for seed in range(1, arguments.seeds + 1):
        for solver, runs in results.items():
            runs.append(run(arguments.case, seed, solver))
            print(json.dumps({"solver": solver, "seed": seed, **runs[-1]}), flush=True)
    for solver, runs in results.items():
        for name in runs[0]:
            values = [figures[name] for figures in runs]
            spread = f" +- {statistics.stdev(values):.2g}" if len(values) > 1 else ""
            print(f"{solver}, {name}: {statistics.fmean(values):.4g}{spread}")


if __name__ == "__main__":
    main()

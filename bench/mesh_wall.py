#!/usr/bin/python3
"""Times a turning drum as a mesh of 100,000 triangles beside the same drum as the analytic `drum`.

It is 40% full, and both runs start from one bed that has already been turning. The two take turns, and each is timed
as a whole process, so the mesh's time includes reading it. SCREE in the environment names the program.
"""
import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from lathe import write_turned

RADIUS, LENGTH, SIDES, ROWS, RINGS = 0.06, 0.06, 500, 50, 26
PELLETS = {"spheres": "{type: sphere, diameter: 3 mm}", "cylinders": "{type: cylinder, diameter: 6 mm, length: 8 mm}"}
WALLS = {"analytic": f"type: drum, radius: {RADIUS}, length: {LENGTH}", "mesh": "type: mesh, path: drum.stl"}


def write_drum(path: Path) -> int:
    end = [RADIUS * k / RINGS for k in range(RINGS)]
    outline = [(r, -LENGTH / 2) for r in end] + [(RADIUS, LENGTH * (k / ROWS - 0.5)) for k in range(ROWS + 1)]
    outline += [(r, LENGTH / 2) for r in reversed(end)]
    return write_turned(path, outline, SIDES, "y")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pellets", choices=PELLETS)
    parser.add_argument("--turns", type=int, default=3)
    given = parser.parse_args()
    program = Path(os.environ.get("SCREE", "build/bin/scree")).resolve()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)

        def run(wall: str, source: str, duration: float, out: str) -> float:
            (work / "scene.yaml").write_text(
                "materials: {m: {density: 2500, restitution: 0.5, friction: 0.4, youngs_modulus: 5 MPa}}\n"
                f"species: {{p: {{material: m, shape: {PELLETS[given.pellets]}}}}}\n"
                f"boundaries: [{{{WALLS[wall]}, motion: {{spin: [0, 30 rpm, 0]}}}}]\n"
                f"sources: [{{species: p, {source}}}]\ntime: {{duration: {duration}, step: 2e-5}}\n")
            began = time.perf_counter()
            subprocess.run([program, "run", "scene.yaml", "--out", out, "--overwrite", "--quiet"], cwd=work, check=True)
            return round(time.perf_counter() - began, 2)

        triangles = write_drum(work / "drum.stl")
        run("analytic", "type: pack, voidage: 0.55, level: 62 mm", 0.5, "start")
        seconds: dict[str, list[float]] = {wall: [] for wall in WALLS}
        for wall in list(WALLS) * given.turns:
            seconds[wall].append(run(wall, "type: file, path: start/final.csv", 0.3, wall))
        summaries = {wall: json.loads((work / wall / "summary.json").read_text()) for wall in WALLS}
    print(json.dumps({
        "triangles": triangles, "seconds": seconds,
        "ratio_of_medians": round(statistics.median(seconds["mesh"]) / statistics.median(seconds["analytic"]), 2),
        **{key: {wall: summaries[wall][key] for wall in WALLS} for key in ("particles", "kinetic_energy")}}))


if __name__ == "__main__":
    main()

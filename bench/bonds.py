#!/usr/bin/python3
"""Times the step of a block with a million bonds, as a platen presses it, and takes the process's peak memory.

The time of a step is the difference of a long and a short run, so it leaves out the start and the end. SCREE in the
environment names the program.
"""
import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

SCENE = """
gravity: [0, 0, 0]
materials: {m: {density: 2500, restitution: 0.5, friction: 0.4, youngs_modulus: 10 GPa}}
species: {p: {material: m, shape: {type: sphere, diameter: 1 mm}}}
boundaries:
  - plane
  - {type: plane, point: [0, 0, 50.6 mm], normal: [0, 0, -1], motion: {velocity: [0, 0, -10]}}
sources:
  - {type: lattice, species: p, pattern: face_centred, region: {min: [0, 0, 0], max: [50.6 mm, 50.6 mm, 50.6 mm]}}
bonds: [{type: beam, youngs_modulus: 10 GPa, normal_strength: 50 MPa, shear_strength: 80 MPa}]
"""
SHORT, LONG = 20, 320


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--threads", default="2")
    parser.add_argument("--turns", type=int, default=3)
    given = parser.parse_args()
    program = Path(os.environ.get("SCREE", "build/bin/scree")).resolve()
    with tempfile.TemporaryDirectory() as folder:
        summary = Path(folder) / "out/summary.json"

        def seconds(steps: int) -> float:
            (Path(folder) / "scene.yaml").write_text(f"{SCENE}time: {{steps: {steps}}}")
            options = ["--out", "out", "--overwrite", "--quiet", "--threads", given.threads]
            subprocess.run([program, "run", "scene.yaml", *options], cwd=folder, check=True)
            return float(json.loads(summary.read_text())["seconds"])

        steps = [-(seconds(SHORT) - seconds(LONG)) / (LONG - SHORT) for _ in range(given.turns)]
        end = json.loads(summary.read_text())
    print(json.dumps({
        "particles": end["particles"], "bonds": end["bonds"], "seconds_a_step": [round(step, 4) for step in steps],
        "nanoseconds_a_bond": round(1e9 * statistics.median(steps) / end["bonds"]["made"], 1),
        "megabytes": round(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)}))


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""Times the law from `scree plugin new law`, built as its README says, beside the built-in Hooke law.

27,000 spheres are pressed into a periodic cell, so that each has about six contacts and the laws' share of the time is
as large as it gets. The two take turns. SCREE in the environment names the program.
"""
import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

SIDE, PITCH = 30, 0.0099
SCENE = f"""gravity: [0, 0, 0]
materials: {{m: {{density: 2500, restitution: 0.9, friction: 0.5}}}}
species: {{p: {{material: m, shape: {{type: sphere, diameter: 0.01}}}}}}
boundaries: [{{type: periodic, min: [0, 0, 0], max: {[SIDE * PITCH] * 3}}}]
sources: [{{type: file, path: start.csv, species: p}}]
time: {{steps: 1000, step: 1e-5}}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--turns", type=int, default=7)
    turns = parser.parse_args().turns
    program = Path(os.environ.get("SCREE", "build/bin/scree")).resolve()
    draw = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)

        def call(*command: str | Path) -> None:
            subprocess.run(command, cwd=work, check=True, capture_output=True)

        call(program, "plugin", "new", "law", "mine")
        call("cmake", "-S", "mine", "-B", "build", f"-DCMAKE_PREFIX_PATH={program.parents[1]}")
        call("cmake", "--build", "build")
        rows = [[PITCH * (k + 0.5) for k in at] + [draw.gauss(0, 0.02) for _ in at]
                for at in itertools.product(range(SIDE), repeat=3)]
        (work / "start.csv").write_text("x,y,z,vx,vy,vz\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
        (work / "scene.yaml").write_text(SCENE)
        seconds: dict[str, list[float]] = {"hooke": [], "mine": []}
        energy = {}
        for law in list(seconds) * turns:
            call(program, "run", "scene.yaml", "--out", "out", "--overwrite", "--threads", "1", "--plugin-dir", "build",
                 "--set", f"contact.law={{type: {law}, stiffness: 1e5}}")
            summary = json.loads((work / "out/summary.json").read_text())
            seconds[law].append(round(summary["seconds"], 3))
            energy[law] = summary["kinetic_energy"]
    ratio = statistics.median(seconds["mine"]) / statistics.median(seconds["hooke"])
    print(json.dumps({"seconds": seconds, "ratio_of_medians": round(ratio, 3), "final_kinetic_energy": energy}))


if __name__ == "__main__":
    main()

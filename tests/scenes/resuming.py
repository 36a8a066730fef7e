"""Short scenes that between them hold every kind of state, and ways to break a run off."""
import json
import re
import signal
import subprocess
import time

import h5py
import numpy as np

from runner import PROGRAM, SHAPES, material

BEAD = {"type": "sphere", "diameter": {"distribution": "uniform", "min": 0.007, "max": 0.01}}
ROD = {"type": "cylinder", "diameter": 0.008, "length": {"distribution": "uniform", "min": 0.007, "max": 0.01}}
COPPER = material(rolling_friction=0.05, conductivity=400, heat_capacity=4, youngs_modulus=2e6)


def every(interval, *names, **keys):
    return [{"type": name, "every": interval, **keys} for name in names]


def drum(solver):
    """It is filled while it turns."""
    return {
        "materials": {"m": material()},
        "species": {
            "bead": {"material": "m", "shape": BEAD},
            "box": {"material": "m", "shape": SHAPES["box"]},
            "ring": {"material": "m", "shape": SHAPES["ring"]},
        },
        "contact": {"solver": solver, "overlap": 0.02},
        "boundaries": [{"type": "drum", "diameter": 0.06, "length": 0.025, "lifters": {"count": 3, "length": 0.008},
                        "motion": {"spin": [0, 6, 0]}}],
        "sources": [{"type": "pour", "count": 24, "rate": 120, "by": "number", "velocity": [0, 0, -0.3],
                     "mix": [{"species": "bead", "share": 4}, {"species": "box"}, {"species": "ring"}],
                     "region": {"min": [-0.012, -0.004, -0.002], "max": [0.012, 0.004, 0.012]}}],
        "time": {"duration": 0.3},
        "outputs": every(0.03, "log", "trajectory", "contacts", "dump", "mixing", "coordination", "continuum",
                         "dynamic_angle", "report"),
    }


CHUTE = {
    "gravity": [5, 0, -8],
    "materials": {"m": COPPER},
    "species": {
        "bead": {"material": "m", "shape": BEAD, "temperature": 300},
        "rough": {"material": "m", "shape": SHAPES["sphere"]},
    },
    "contact": {"law": ["hertz_mindlin", "rolling_spring", "conduction"]},
    "boundaries": [
        {"type": "periodic", "axes": ["x", "y"], "min": [0, 0, 0], "max": [0.05, 0.04, 0.1]},
        {"type": "fixed_particles", "species": "rough", "layer": {"min": [0, 0, 0], "max": [0.05, 0.04, 0.002]},
         "temperature": 400, "motion": {"vibration": {"amplitude": [0, 0, 3e-4], "frequency": 30}}},
        {"type": "plane", "temperature": 350},
        {"type": "outlet", "point": [0, 0, 0.075], "normal": [0, 0, -1]},
    ],
    "sources": [
        {"type": "lattice", "species": "bead", "region": {"min": [0, 0, 0.009], "max": [0.05, 0.04, 0.05]}},
        {"type": "pour", "species": "bead", "count": 8, "rate": 30, "velocity": [0, 0, 1],
         "region": {"min": [0, 0, 0.06], "max": [0.05, 0.04, 0.061]}},
    ],
    "time": {"duration": 0.4},
    "outputs": every(0.04, "log", "trajectory", "carried", "shrinkage", "shapes") + ["residence"],
}

# An endless slab is bonded across its periodic faces, and a free plunger crushes it.
SLAB = {
    "materials": {"m": material(youngs_modulus=2e6)},
    "species": {"bead": {"material": "m", "shape": SHAPES["sphere"]}},
    "boundaries": [
        {"type": "periodic", "axes": ["x", "y"], "min": [0, 0, 0], "max": [0.04, 0.04, 0.1]},
        {"type": "plane", "name": "floor"},
        {"type": "plane", "name": "plunger", "point": [0, 0, 0.04], "normal": [0, 0, -1], "during": "press",
         "motion": {"free": {"along": [0, 0, -1], "load": 20, "speed": 0.1}}},
    ],
    "sources": [
        {"type": "pack", "species": "bead", "voidage": 0.55, "region": {"min": [0, 0, 0], "max": [0.04, 0.04, 0.04]}},
    ],
    "bonds": [{"type": "beam", "gap": 0.002, "youngs_modulus": 1e6, "normal_strength": 4e3, "shear_strength": 4e3,
               "during": "set"}],
    "stages": [{"name": "fall", "duration": 0.02}, {"name": "set", "steps": 400}, {"name": "press", "duration": 0.15}],
    "outputs": every(0.02, "log", "trajectory", "bonds", "report") + ["fragments"]
    + every(0.01, "force_displacement", during="press"),
}

# It settles twice, with a second source between.
TUBE = {
    "materials": {"m": material(restitution=0.1, friction=0.5)},
    "species": {"rod": {"material": "m", "shape": ROD}, "box": {"material": "m", "shape": SHAPES["box"]}},
    "contact": {"overlap": 0.03},
    "boundaries": [{"type": "tube", "diameter": 0.02, "height": 0.2}],
    "sources": [
        {"type": "pour", "species": "box", "count": 4, "during": "first"},
        {"type": "list", "species": "rod", "particles": [{"position": [0.001, 0, 0.04]}], "during": "second"},
    ],
    "stages": [{"name": "first", "until": "settled"}, {"name": "second", "until": "settled"}],
    "outputs": every(0.1, "log") + every(0.1, "trajectory", during=["first", "second"])
    + [{"type": "heap", "during": "first"}],
}

SCENES = {"soft": drum("soft"), "hard": drum("hard"), "hybrid": drum("hybrid"), "chute": CHUTE, "slab": SLAB,
          "tube": TUBE}


def arrays(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[()]}) if isinstance(item, h5py.Dataset) else None)
    return found


def content(path):
    if path.suffix == ".vtkhdf":
        return {name: np.asarray(values).tobytes() for name, values in arrays(path).items()}
    if path.name == "summary.json":
        return {**json.loads(path.read_text()), "seconds": None, "ranks": None}
    if path.name in ("report.html", "findings.json"):
        text = re.sub(r'\{"section": ?"ranks"[^}]*\},?', "", path.read_text()).replace(",]", "]")
        return re.sub(r'"seconds": ?[0-9.e+-]+|"scene": ?"(\\.|[^"\\])*"|"title": ?"[^"]*"', "", text)
    return path.read_bytes()


def results(folder):
    """All that a run wrote, less the clock, the ranks, the scene, the checkpoints, and meshes that frames share."""
    return {
        str(path.relative_to(folder)): content(path) if path.suffix != ".vtp" else None
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".h5" and path.name not in ("resolved.yaml", ".scree-files")
    }


def assert_same_results(folder, expected):
    seen, wanted = results(folder), results(expected)
    assert sorted(seen) == sorted(wanted)
    differing = [name for name in wanted if seen[name] != wanted[name]]
    assert not differing, differing


def resume(scree, name, out, *options):
    return subprocess.Popen([PROGRAM, "run", name, "--out", out, "--resume", "--quiet", *map(str, options)],
                            cwd=scree.folder, stderr=subprocess.PIPE, text=True)


def run_with_kills(scree, described, random, kills):
    """Runs it whole, and then again and again until so many kills have struck. Each result must be the first."""
    name = scree.write({**described, "checkpoint": "never"})
    began = time.monotonic()
    assert scree.call("run", name, "--out", "whole").returncode == 0
    span = time.monotonic() - began
    name, struck = scree.write({**described, "checkpoint": span / 8}), 0
    for attempt in range(100 * kills):
        out = f"broken{attempt}"
        while True:
            process = resume(scree, name, out, "--threads", random.integers(1, 4))
            try:
                process.wait(None if struck >= kills else random.uniform(0.1, 0.9) * span)
            except subprocess.TimeoutExpired:
                process.send_signal(signal.SIGKILL if struck % 5 != 1 else signal.SIGTERM)
                struck += process.wait() != 0
            errors = process.communicate()[1]
            assert process.returncode <= 0 or "interrupted" in errors, errors
            if process.returncode == 0:
                break
        assert_same_results(scree.folder / out, scree.folder / "whole")
        if struck >= kills:
            return struck
    raise AssertionError("the run is too short to be struck")

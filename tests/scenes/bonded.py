"""Spheres of 10 mm, and beams between them."""
import itertools

import numpy as np

from runner import SHAPES, STILL, material, scene

MASS = 1500 * np.pi * 0.01**3 / 6
INERTIA = 0.4 * MASS * 0.005**2
E, NU, LENGTH, RADIUS = 1e8, 0.25, 0.012, 0.003
SHEAR_MODULUS, AREA, SECOND_MOMENT = E / (2 + 2 * NU), np.pi * RADIUS**2, np.pi * RADIUS**4 / 4
BEAM = {"type": "beam", "youngs_modulus": E, "poisson_ratio": NU, "radius": RADIUS, "gap": 0.0021, "damping_ratio": 0}


def bonded(particles, bond=None, **keys):
    defaults = {"gravity": STILL, "bonds": [{**BEAM, **(bond or {})}], "time": {"steps": 0}}
    return scene(SHAPES["sphere"], particles, material(youngs_modulus=1e8), **{**defaults, **keys})


def grid(*counts):
    return LENGTH * np.array(list(itertools.product(*map(range, counts))), float)


def hook(scree, **keys):
    """A fixed sphere at the origin."""
    (scree.folder / "hook.csv").write_text("x,y,z\n0,0,0\n")
    return {"type": "fixed_particles", "name": "hook", "species": "p", "path": "hook.csv", **keys}


def total_energy(result):
    return sum(result.log[f"{part}_energy"] for part in ("kinetic", "elastic", "potential"))

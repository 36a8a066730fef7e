"""Parhami and McMeeking's law."""
import itertools
import re

import numpy as np
import pytest
from pytest import approx

from runner import STILL, scene

RADIUS, ENERGY, DIFFUSION, HOUR = 2e-7, 1.1, 2e-33, 3600


def powder(particles, density=1e25, law=None, duration=HOUR, **keys):
    stuff = {"density": density, "surface_energy": ENERGY, "boundary_diffusion": DIFFUSION, **keys}
    return scene(
        {"type": "sphere", "radius": RADIUS},
        particles,
        stuff,
        gravity=STILL,
        contact={"law": {"type": "sintering", **(law or {})}},
        time={"duration": duration},
        outputs=["shrinkage"],
    )


def pair(overlap=0, speed=0):
    return [
        {"position": [side * (RADIUS - overlap / 2), 0, 0], "velocity": [0, side * speed / 2, 0]} for side in (-1, 1)
    ]


def test_two_spheres_close_as_the_cube_root_of_time(scree):
    table = scree.run(powder(pair())).table("shrinkage.csv")
    table = table[table["time"] > 0.099 * HOUR]
    expected = np.cbrt(27 / 4 * ENERGY * DIFFUSION * table["time"] / RADIUS) / (2 * RADIUS)
    print(np.abs(table["x"] / expected - 1).max(), table["x"][-1] / expected[-1])
    assert table["x"] == approx(expected, rel=0.01) and table["x"][-1] == approx(expected[-1], rel=0.001)
    assert table["mean_overlap"] == approx(table["x"])


def test_the_neck_stops_at_the_dihedral_angle(scree):
    end = scree.run(powder(pair(), dihedral_angle="60 deg"))
    assert 2 * RADIUS * end.summary["max_overlap"] == approx((RADIUS * np.sin(np.pi / 6)) ** 2, rel=0.03)


def test_a_neck_resists_sliding_with_its_viscosity(scree):
    """The slip decays in translation and rotation together, at 7 times the drag over the mass."""
    overlap, mass = 0.2 * RADIUS, 1e25 * 4 / 3 * np.pi * RADIUS**3
    rate = 7 * 0.05 * np.pi * 2 * RADIUS * overlap * RADIUS**2 / (8 * DIFFUSION) / mass
    end = scree.run(
        powder(pair(overlap, 1e-14), law={"sliding": 0.05}, duration=1 / rate, surface_energy=0),
        "--set",
        f"time.step={0.002 / rate}",
    )
    arm = RADIUS - overlap / 2
    slip = end.velocity[1, 1] - end.velocity[0, 1] - arm * end.spin[:, 2].sum()
    assert slip / 1e-14 == approx(np.exp(-(2 + 5 * (arm / RADIUS) ** 2) / 7), rel=0.005)


@pytest.mark.parametrize("gap, joins", [(0.019, True), (0.021, False)])
def test_a_neck_forms_across_the_gap_that_is_given(scree, gap, joins):
    assert (
        scree.run(powder(pair(-2 * gap * RADIUS), law={"gap": 0.02}, duration=100)).summary["max_overlap"] > 0
    ) == joins


def test_a_real_density_is_refused_with_one_that_works(scree):
    factor = float(re.search(r"multiply each 'density' by about (\S+)", scree.refuse(powder(pair(), 3950)))[1])
    end = scree.run(powder(pair(), 3950 * factor))
    assert end.summary["steps"] < 1e5 and end.summary["max_overlap"] == approx(
        np.cbrt(27 / 4 * ENERGY * DIFFUSION * HOUR / RADIUS), rel=0.01
    )


@pytest.mark.long
def test_a_periodic_column_shrinks_as_one_pair_does_unless_it_is_too_heavy(scree):
    """Across the cell each sphere pulls on its neighbours, but cannot move towards them."""
    sites = [{"position": 2 * RADIUS * np.array(at)} for at in itertools.product(range(3), range(3), range(6))]
    cell = [{"type": "periodic", "axes": ["x", "y"], "min": [-RADIUS] * 3, "max": [5 * RADIUS] * 3}]
    light, heavy = (scree.run({**powder(sites, density), "boundaries": cell}) for density in (5e24, 1e27))
    expected = np.cbrt(27 / 4 * ENERGY * DIFFUSION * HOUR / RADIUS) / (2 * RADIUS)
    assert light.summary["shrinkage"]["z"] == approx(expected, rel=0.01) and not light.stderr
    assert heavy.summary["shrinkage"]["z"] < 0.9 * expected and "inertia held the particles back" in heavy.stderr


def test_a_pair_that_coasts_past_its_dihedral_angle_gets_a_warning(scree):
    assert "inertia" in scree.run(powder(pair(), 1e26, duration=10 * HOUR, dihedral_angle="30 deg")).stderr


def test_gravity_on_scaled_masses_is_refused(scree):
    assert "give `gravity: [0, 0, 0]`" in scree.refuse({**powder(pair()), "gravity": [0, 0, -9.81]})

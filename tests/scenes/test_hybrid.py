"""The hybrid solver."""
import numpy as np
import pytest
from pytest import approx

from runner import G, SHAPES, STILL, material, poured, scene
from test_beds import check_settled
from test_hard import same_bits
from test_motion import gas

HYBRID = {"solver": "hybrid"}
SPHERE = SHAPES["sphere"]


@pytest.mark.parametrize("shape, allowed", [("sphere", 1e-3), ("cylinder", 0.02), ("multi_sphere", 0.02)])
def test_changing_sides_changes_neither_energy_nor_momentum(scree, shape, allowed):
    described = gas(SHAPES[shape], "periodic", 0.2)
    described.update(contact={"solver": {"type": "hybrid", "crowding": 2}}, outputs=[{"type": "log", "every": 1e-9}])
    start = np.array([particle["velocity"] for particle in described["sources"][0]["particles"]])
    end = scree.run(described)
    shares, energy = end.log["soft_share"], end.log["kinetic_energy"] + end.log["elastic_energy"]
    assert np.count_nonzero(np.diff(shares)) > 50 and end.log["elastic_energy"].max() > 0
    assert shares + end.log["hard_share"] == approx(1)
    assert np.median(energy[-50:]) == approx(energy[0], rel=allowed)
    assert end.velocity.sum(0) == approx(start.sum(0), abs=1e-11)


def test_a_lone_pair_collides_rigidly_and_a_crowd_on_springs(scree):
    def cradle(count):
        particles = [{"position": [0.0101 * k, 0, 0], "velocity": [float(k == 0), 0, 0]} for k in range(count)]
        stuff = material(restitution=0.8, friction=0, youngs_modulus=1e10)
        return scree.run(
            scene(SPHERE, particles, stuff, gravity=STILL, contact=HYBRID, time={"duration": 0.003}, outputs=["log"])
        )

    pair, row = cradle(2), cradle(8)
    assert pair.log["soft_share"].max() == 0 and pair.velocity[:, 0] == approx([0.1, 0.9], abs=1e-12)
    assert row.log["soft_share"][0] == 1 and row.velocity[-1, 0] == approx(0.9**7, rel=0.03)


def test_a_stack_sinks_as_far_as_hertz_says(scree):
    particles = [{"position": [0, 0, 0.005 + 0.01 * k]} for k in range(6)]
    stuff = material(youngs_modulus=1e7, poisson_ratio=0)
    end = scree.run(
        scene(
            SPHERE, particles, stuff, boundaries=["plane"], contact=HYBRID, time={"duration": 0.3}, outputs=["contacts"]
        )
    )
    weight = end.final["mass"][0] * G
    assert 0.005 - end.position[0, 2] == approx((6 * weight / (4 / 3 * 1e7 * 0.005**0.5)) ** (2 / 3), rel=1e-3)
    assert sorted(abs(float(row["fz"])) / weight for row in end.rows("contacts.csv")) == approx(
        [1, 2, 3, 4, 5, 6], rel=1e-3
    )


@pytest.mark.parametrize("shape", ["sphere", "cylinder", "ring", "compound"])
@pytest.mark.long
def test_a_poured_bed_settles(scree, shape):
    end = scree.run(poured(SHAPES[shape], 40, contact=HYBRID, outputs=["log"]))
    check_settled(end, 40)
    assert end.log["hard_share"].max() > 0 and end.log["soft_share"][-1] == 1 and "warning" not in end.stderr


def test_fixed_particles_carry_both_sides(scree):
    layer = {"type": "fixed_particles", "species": "p", "layer": {"min": STILL, "max": [0.05, 0.05, 0.002]}}
    cell = {"type": "periodic", "axes": ["x", "y"], "min": STILL, "max": [0.05, 0.05, 0.3]}
    check_settled(scree.run(poured(SPHERE, 40, boundaries=[cell, layer], contact=HYBRID)), 40)


@pytest.mark.parametrize(
    "shape, count, diameter", [pytest.param("sphere", 1500, 0.2, marks=pytest.mark.long), ("cylinder", 150, 0.08)]
)
def test_the_bits_depend_on_neither_threads_nor_lists(scree, shape, count, diameter):
    described = poured(SHAPES[shape], count, diameter, contact=HYBRID, time={"duration": 0.25}, outputs=["log"])
    assert same_bits(scree, described).log["soft_share"][-1] > 0.3

"""The built-in bonds, against beam theory and the rheology of their materials."""
import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit
from scipy.spatial.transform import Rotation

from bonded import AREA, BEAM, E, INERTIA, LENGTH, MASS, NU, RADIUS, SECOND_MOMENT, SHEAR_MODULUS
from bonded import bonded, grid, hook, total_energy
from runner import STILL, quaternion

COWPER = 6 * (1 + NU) / (7 + 6 * NU)
GUIDED = LENGTH**3 / (12 * E * SECOND_MOMENT)
# Stiffness; the inertia that a free pair opposes it with; the stress under a unit load; and which strength that meets.
MODES = {
    "tension": (E * AREA / LENGTH, MASS / 2, 1 / AREA, "normal_strength"),
    "shear": (
        1 / (GUIDED + LENGTH / (COWPER * SHEAR_MODULUS * AREA)),
        1 / (2 / MASS + LENGTH**2 / (2 * INERTIA)),
        1 / AREA,
        "shear_strength",
    ),
    "bending": (E * SECOND_MOMENT / LENGTH, INERTIA / 2, RADIUS / SECOND_MOMENT, "normal_strength"),
    "torsion": (
        SHEAR_MODULUS * 2 * SECOND_MOMENT / LENGTH,
        INERTIA / 2,
        RADIUS / (2 * SECOND_MOMENT),
        "shear_strength",
    ),
}
ASKEW = Rotation.from_rotvec([0.3, -1.1, 0.7])


def struck(mode, impulse):
    """A pair that is given an impulse in one mode, and no other."""
    x, y, z = ASKEW.apply(np.eye(3))
    velocity = lambda side: side * impulse / MASS * {"tension": x, "shear": y}.get(mode, 0 * x)  # noqa: E731
    spin = (
        lambda side: impulse
        / INERTIA
        * {"shear": -z * LENGTH / 2, "bending": side * y, "torsion": side * x}.get(mode, 0 * x)
    )  # noqa: E731
    turns = quaternion(Rotation.random(2, 1))
    return [
        {"position": side * LENGTH / 2 * x, "velocity": velocity(side), "spin": spin(side), "orientation": turn}
        for side, turn in zip((-1, 1), turns)
    ]


def swing(mode, stress):
    """The pair whose stress would peak at this, and its period."""
    stiffness, inertia, per_load, _ = MODES[mode]
    frequency = np.sqrt(stiffness / inertia)
    return struck(mode, stress / per_load / frequency), 2 * np.pi / frequency


def frequency_of(time, values, guess):
    (_, frequency, _), _ = curve_fit(
        lambda t, a, w, c: a * np.cos(w * t) + c, time, values / np.ptp(values), (0.5, guess, 0.5)
    )
    return frequency


@pytest.mark.parametrize("mode, theory", [(mode, "timoshenko") for mode in MODES] + [("shear", "euler_bernoulli")])
def test_one_bond_has_a_beams_stiffness(scree, mode, theory):
    pair, period = swing(mode, 1e5)
    stiffness, inertia, *_ = MODES[mode]
    stiffness = stiffness if theory == "timoshenko" else 1 / GUIDED
    log = scree.run(bonded(pair, {"theory": theory}, time={"duration": period}, outputs=["log"])).log
    frequency = frequency_of(log["time"], log["kinetic_energy"], 2 * np.sqrt(stiffness / inertia)) / 2
    print(mode, inertia * frequency**2 / stiffness)
    assert inertia * frequency**2 == approx(stiffness, rel=0.01)


@pytest.mark.parametrize("mode", MODES)
def test_one_bond_breaks_at_its_strength_and_gives_no_energy(scree, mode):
    *_, per_load, strength = MODES[mode]
    for share in (0.99, 1.01):
        pair, period = swing(mode, share * 1e5)
        end = scree.run(
            bonded(pair, {strength: 1e5}, time={"duration": period, "step": period / 500}, outputs=["log", "bonds"])
        )
        assert end.summary["bonds"]["broken"] == (share > 1)
    (event,) = end.table("breakages.csv")
    assert event[mode] * per_load == approx(1e5, rel=0.003)
    assert event["time"] == approx(np.arcsin(1 / 1.01) / (2 * np.pi) * period, rel=0.01)
    assert end.summary["kinetic_energy"] + event["energy"] == approx(total_energy(end)[0], rel=1e-3)
    assert end.summary["kinetic_energy"] < 0.025 * total_energy(end)[0]


def test_after_a_break_the_spheres_meet_as_any_others(scree):
    """They are pressed together when a twist breaks the bond, so the contact is under load already."""
    pair = [
        {"position": [0.005 * side, 0, 0], "velocity": [-0.2 * side, 0, 0], "spin": [20 * side, 0, 0]}
        for side in (-1, 1)
    ]
    described = bonded(pair, {"shear_strength": 2e4}, time={"duration": 1e-3, "step": 1e-7}, outputs=["log", "bonds"])
    described["materials"]["m"].update(restitution=1, friction=0)
    end = scree.run(described)
    (event,) = end.table("breakages.csv")
    assert event["tension"] < 0 and end.velocity[1, 0] > 0
    assert total_energy(end).max() < 1.0001 * total_energy(end)[0]
    assert end.summary["kinetic_energy"] + event["energy"] == approx(total_energy(end)[0], rel=1e-3)


@pytest.mark.long
def test_a_cantilever_sags_and_swings_as_euler_and_bernoulli_say(scree):
    """The last sphere carries the half of the beam on either side of it, so the beam is half a bond longer."""
    count, g = 20, 0.01
    span, per_length, rigidity = (count + 0.5) * LENGTH, MASS / LENGTH, E * SECOND_MOMENT
    frequency = 1.875104**2 * np.sqrt(rigidity / per_length) / span**2
    chain = [{"position": at} for at in grid(count + 1, 1, 1)[1:]]
    keys = {"boundaries": [hook(scree)], "gravity": [0, 0, -g]}
    log = scree.run(
        bonded(chain, {"damping_ratio": 1}, time={"duration": 3 * np.pi / frequency}, outputs=["log"], **keys)
    ).log
    found = frequency_of(log["time"], log["potential_energy"], frequency)
    drag = [{"type": "viscous_drag", "viscosity": 2 * frequency * MASS / (6 * np.pi * 0.005)}]
    tip = scree.run(
        bonded(chain, {"damping_ratio": 0.1}, time={"duration": 12 / frequency}, fields=drag, **keys)
    ).position[-1]
    sag = per_length * g * tip[0] ** 2 * (6 * span**2 - 4 * span * tip[0] + tip[0] ** 2) / (24 * rigidity)
    print(found / frequency, -tip[2] / sag)
    assert found == approx(frequency, rel=0.03) and -tip[2] == approx(sag, rel=0.03)


def spinning(places, spin):
    return [{"position": at, "velocity": np.cross(spin, at), "spin": spin} for at in places - places.mean(0)]


def test_a_spinning_rod_bears_its_centrifugal_load_and_no_more(scree):
    spin = ASKEW.apply([0, 0, 100])
    end = scree.run(
        bonded(
            spinning(ASKEW.apply(grid(6, 1, 1)), spin),
            {"damping_ratio": 0.3},
            time={"duration": 40 * np.pi / 100},
            outputs=["bonds"],
        )
    )
    bonds = end.table("bonds.csv")
    assert bonds["tension"] == approx(MASS * 100**2 * LENGTH * np.array([2.5, 4, 4.5, 4, 2.5]), rel=0.002)
    assert (
        max(bonds["shear"].max(), bonds["bending"].max() / RADIUS, bonds["torsion"].max() / RADIUS)
        < 1e-4 * bonds["tension"].max()
    )


@pytest.mark.long
def test_a_tumbling_block_keeps_its_angular_momentum_and_gains_no_stress(scree):
    """It is set spinning near its middle axis, so it turns over again and again."""
    start = spinning(grid(2, 3, 4), np.array([20, 100, 10]))
    end = scree.run(bonded(start, {"gap": 0.008, "damping_ratio": 0.05}, time={"duration": 1}, outputs=["bonds"]))
    momentum = lambda x, v, w: (MASS * np.cross(x, v) + INERTIA * np.array(w)).sum(0)  # noqa: E731
    before = momentum(*([each[key] for each in start] for key in ("position", "velocity", "spin")))
    assert momentum(end.position, end.velocity, end.spin) == approx(before, rel=1e-10)
    stored = end.table("bond_log.csv")["stored_energy"]
    assert stored[50:].max() < 1.05 * stored[2:50].max()
    # Half of the block pulls on the other with this, and several bonds share it.
    assert np.abs(end.table("bonds.csv")["tension"]).max() < 12 * MASS * 100**2 * LENGTH / 6


def test_a_block_that_is_deformed_far_keeps_its_energy(scree):
    rng = np.random.default_rng(2)
    shaken = [
        {"position": at, "velocity": rng.normal(0, 0.05, 3), "spin": rng.normal(0, 100, 3)}
        for at in 1.5 * grid(2, 2, 2)
    ]
    end = scree.run(
        bonded(shaken, {"youngs_modulus": 1e5, "gap": 0.009}, time={"duration": 2, "step": 1e-5}, outputs=["log"])
    )
    assert end.summary["peak_overlap"] == 0 and np.ptp(total_energy(end)) < 2e-4 * total_energy(end)[0]


def test_the_dampers_account_for_the_energy_that_is_lost(scree):
    pair, period = swing("tension", 1e5)
    end = scree.run(
        bonded(
            pair,
            {"damping_ratio": 0.1},
            time={"duration": period / np.sqrt(0.99), "step": period / 2000},
            outputs=["log", "bonds"],
        )
    )
    assert total_energy(end)[-1] / total_energy(end)[0] == approx(np.exp(-4 * np.pi * 0.1 / np.sqrt(0.99)), rel=0.005)
    assert total_energy(end) + end.table("bond_log.csv")["lost_energy"] == approx(total_energy(end)[0], rel=0.005)


@pytest.mark.parametrize(
    "mode, per_stress",
    [
        ("tension", AREA),
        ("shear", AREA / np.sqrt(3)),
        ("bending", 4 * RADIUS**3 / 3),
        ("torsion", 2 * np.pi * RADIUS**3 / 3**1.5),
    ],
)
def test_a_plastic_bond_flows_at_its_fully_plastic_load(scree, mode, per_stress):
    """After it stops, it swings with the energy that its spring held at that load."""
    pair, period = swing(mode, 3e3)
    end = scree.run(
        bonded(
            pair,
            {"type": "plastic_beam", "yield_strength": 1e3}, time={"duration": 3 * period, "step": period / 1000},
            outputs=["log", "bonds"],
        )
    )
    assert total_energy(end)[-1] == approx((1e3 * per_stress) ** 2 / (2 * MODES[mode][0]), rel=0.002)
    assert total_energy(end)[-1] + end.summary["bonds"]["lost_energy"] == approx(total_energy(end)[0], rel=0.002)


def hanging(scree, stress, bond, **keys):
    described = bonded(
        [{"position": [0, 0, -LENGTH]}],
        {"damping_ratio": 2, **bond},
        boundaries=[hook(scree)],
        gravity=[0, 0, -stress * AREA / MASS],
        **keys
    )
    return scree.run(described)


def test_a_plastic_bond_hardens_and_breaks_at_its_strain(scree):
    bond = {"type": "plastic_beam", "yield_strength": 1e5, "hardening": E / 2, "breaking_strain": 1.05e-3}
    held = hanging(scree, 1.5e5, bond, time={"duration": 0.02})
    assert (
        -held.position[0, 2] / LENGTH - 1 == approx(1.5e5 / E + 0.5e5 / (E / 2), rel=1e-4)
        and held.summary["bonds"]["broken"] == 0
    )
    assert hanging(scree, 1.55e5, bond, time={"duration": 0.02}).summary["bonds"]["broken"] == 1


@pytest.mark.parametrize(
    "keys",
    [
        {"viscosity": E / 5},
        {"delayed_modulus": E / 2, "delay": 0.1},
        {"viscosity": E / 5, "delayed_modulus": E / 2, "delay": 0.1},
    ],
)
def test_a_bond_creeps_as_burgers_solid(scree, keys):
    end = hanging(
        scree,
        1e4,
        {"type": "creeping_beam", "damping_ratio": 0.5, **keys},
        time={"duration": 0.3},
        outputs=["log", "bonds"],
    )
    time, strain = end.log["time"][2:], end.log["potential_energy"][2:] / end.log["potential_energy"][0] - 1
    delayed = -np.expm1(-time / 0.1) / keys.get("delayed_modulus", np.inf)
    assert strain == approx(1e4 * (1 / E + time / keys.get("viscosity", np.inf) + delayed), rel=0.003)
    work = end.log["potential_energy"][0] - end.log["potential_energy"][-1]
    assert end.summary["bonds"]["stored_energy"] + end.summary["bonds"]["lost_energy"] == approx(work, rel=0.02)


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"width": 0.5}, "give 'diameter' or 'width', not both"),
        ({"type": "creeping_beam"}, "give 'viscosity'"),
        ({"type": "creeping_beam", "delay": 1}, "together"),
        ({"type": "plastic_beam"}, "needs 'yield_strength'"),
    ],
)
def test_a_beam_that_is_not_fully_described_is_refused(scree, keys, words):
    assert words in scree.refuse(bonded([{"position": STILL}, {"position": [LENGTH, 0, 0]}], bonds=[{**BEAM, **keys}]))

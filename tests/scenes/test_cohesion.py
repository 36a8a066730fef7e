"""The laws that stack or adhere, and the fields, against their closed forms."""
import numpy as np
import pytest
import yaml

from equipment import BALL, D, one_ball
from runner import G, SHAPES, material, scene

R, MODULUS, WORK = D / 4, 1e7 / (2 * 0.91), 0.5  # R* and E* of two spheres
BRIDGE = {"type": "liquid_bridge", "volume": "1 uL", "surface_tension": 0.05}
SCREENED = {"type": "electrostatic", "debye_length": "20 um", "permittivity": 80}
ROUGH = {"type": "van_der_waals", "separation": "1 um"}
STUFF = material(
    youngs_modulus=1e7,
    work_of_adhesion=WORK,
    cohesion=2e4,
    hamaker_constant=1e-12,
    surface_potential=5,
    contact_angle=0.5,
    rolling_friction=0.1,
    twisting_friction=0.2,
)


def curve(scree, law, legs):
    described = scene(BALL, [{"position": [0, 0, 0]}], STUFF, contact={"law": law}, time={"steps": 1})
    path = scree.write(yaml.safe_dump({"steps": 400, "legs": [{"time": 1e9, **leg} for leg in legs]}), "path.yaml")
    done = scree.call("plugin", "curve", scree.write(described), "--path", path, "--out", "curve", "--overwrite")
    assert done.returncode == 0, done.stderr
    return np.genfromtxt(scree.folder / "curve/curve.csv", delimiter=",", names=True)


def hertz(overlap):
    return 4 / 3 * MODULUS * np.sqrt(R) * np.maximum(overlap, 0) ** 1.5


def willett(gap, radius=R):
    stretch = np.maximum(gap, 0) * np.sqrt(2 * radius / 1e-9)
    return 4 * np.pi * radius * 0.05 * np.cos(0.5) / (1 + 1.05 * stretch + 2.5 * stretch**2) * (gap < 1.25e-3)


PULLS = {
    "linear_cohesion": ("linear_cohesion", lambda gap: 2e4 * 2 * np.pi * R * np.maximum(-gap, 0)),
    "dmt": ("dmt", lambda gap: 2 * np.pi * WORK * R * (gap < 0)),
    "van_der_waals": (ROUGH, lambda gap: 1e-12 * R / 6 / (np.maximum(gap, 0) + 1e-6) ** 2 * (gap < 1e-4)),
    "electrostatic": (
        SCREENED,
        lambda gap: -4 * np.pi * 80 * 8.8541878e-12 * 25 * R / 2e-5 * np.exp(-np.maximum(gap, 0) / 2e-5) * (gap < 2e-4),
    ),
    "liquid_bridge": (BRIDGE, willett),
}


@pytest.mark.parametrize("name", PULLS)
def test_each_attraction_follows_its_closed_form_as_a_pair_parts(scree, name):
    law, pull = PULLS[name]
    rows = curve(scree, ["hertz_mindlin", law], [{"overlap": 2.1e-5}, {"overlap": -2.2e-5}, {"overlap": -1.4e-3}])[1:]
    assert rows["normal_force"] == pytest.approx(hertz(rows["overlap"]) - pull(-rows["overlap"]), rel=1e-6, abs=1e-12)
    if name != "van_der_waals":  # its well is too narrow for these steps
        apart = slice(0, 800) if name != "liquid_bridge" else slice(None)
        work = np.trapz(rows["normal_force"][apart], rows["overlap"][apart])
        assert rows["energy"][apart][-1] - rows["energy"][0] == pytest.approx(work, rel=0.01, abs=2e-9)


def test_a_bridge_and_a_neck_form_only_at_a_touch(scree):
    for law in (["hertz_mindlin", BRIDGE], "jkr"):
        rows = curve(scree, law, [{"overlap": -2e-3}, {"overlap": -1e-9}])
        assert np.all(rows["normal_force"] == 0)


def test_jkr_follows_its_closed_form_until_the_neck_snaps(scree):
    snap = -0.75 * (np.pi**2 * WORK**2 * R / MODULUS**2) ** (1 / 3)
    rows = curve(scree, "jkr", [{"overlap": 2e-5}, {"overlap": float(1.1 * snap)}])[1:]
    a = np.linspace(1, 8, 20000) * (np.pi * WORK * R**2 / (8 * MODULUS)) ** (1 / 3)
    overlap = a**2 / R - np.sqrt(2 * np.pi * WORK * a / MODULUS)
    force = 4 * MODULUS * a**3 / (3 * R) - np.sqrt(8 * np.pi * WORK * MODULUS * a**3)
    assert rows["normal_force"] == pytest.approx(np.interp(rows["overlap"], overlap, force, left=0), rel=1e-4, abs=1e-7)
    assert rows["normal_force"].min() == pytest.approx(-1.5 * np.pi * WORK * R, rel=1e-4)


@pytest.mark.parametrize("law", ["jkr", ["hertz_mindlin", "dmt"]])
def test_a_pair_is_pulled_apart_at_its_pull_off_force_however_often_the_lists_are_rebuilt(scree, law):
    """Two fixed spheres draw slowly away from a free one between them."""
    (scree.folder / "grip.csv").write_text(f"x,y,z\n0,0,{D - 1e-8}\n")
    grips = [
        {
            "type": "fixed_particles",
            "name": name,
            "species": "p",
            "path": "grip.csv",
            "rotate": {"axis": [1, 0, 0], "angle": angle},
            "motion": {"velocity": [0, 0, way * 1e-4]},
        }
        for name, angle, way in (("upper", 0, 1), ("lower", np.pi, -1))
    ]
    if law != "jkr":
        (scree.folder / "grip.csv").write_text(f"x,y,z\n0,0,{D - 5e-6}\n")
    described = scene(
        BALL,
        [{"position": [0, 0, 0]}], {**STUFF, "restitution": 0.99}, gravity=[0, 0, 0], boundaries=grips,
        contact={"law": law},
        time={"duration": 0.08},
        outputs=[{"type": "log", "every": 1e-4}],
    )
    often, seldom = (scree.run(described, "--set", f"contact.skin={skin}") for skin in ("0.1%", "100%"))
    assert often.final_bytes == seldom.final_bytes
    assert np.all(np.isfinite(often.log["elastic_energy"])) and often.log["upper.force_z"][-1] == 0
    assert -often.log["upper.force_z"].min() == pytest.approx((1.5 if law == "jkr" else 2) * np.pi * WORK * R, rel=0.01)


@pytest.mark.parametrize("floor", ["plane", "tube", "hopper"])
@pytest.mark.parametrize("shape", ["sphere", "ellipsoid"])
def test_a_bridge_to_a_wall_takes_its_work_from_a_body_that_leaves(scree, shape, floor):
    walls = {
        "plane": "plane",
        "tube": {"type": "tube", "diameter": 0.1, "height": 0.1},
        "hopper": {"type": "hopper", "diameter": 0.1, "height": 0.1, "orifice": 0.01},
    }
    particle = {"position": [0.02, 0.001, (0.005 if shape == "sphere" else 0.0035) - 1e-8], "velocity": [0, 0, 0.1]}
    result = scree.run(
        scene(
            SHAPES[shape],
            [particle],
            STUFF,
            gravity=[0, 0, 0],
            boundaries=[walls[floor]],
            contact={"law": ["hertz_mindlin", BRIDGE]},
            time={"duration": 0.03},
        )
    )
    gaps, mass = np.linspace(0, 1.25e-3, 2000), result.final["mass"][0]
    work = np.trapz(willett(gaps, (mass / 1500 * 3 / (4 * np.pi)) ** (1 / 3)), gaps)
    assert mass * (0.1**2 - result.velocity[0, 2] ** 2) / 2 == pytest.approx(work, rel=0.02)


def test_like_charges_turn_a_slow_pair_back_without_a_touch(scree):
    particles = [{"position": [way * 0.0052, 0, 0], "velocity": [-way * 0.001, 0, 0]} for way in (-1, 1)]
    described = scene(
        BALL,
        particles,
        {**STUFF, "surface_potential": 15},
        gravity=[0, 0, 0],
        contact={"law": ["hertz_mindlin", SCREENED]},
        time={"duration": 0.4},
    )
    result = scree.run(described)
    assert result.summary["peak_overlap"] == 0 and result.velocity[:, 0] == pytest.approx([-0.001, 0.001], rel=0.002)


@pytest.mark.parametrize("normal", ["hertz_mindlin", {"type": "hooke", "stiffness": 1e4}])
@pytest.mark.parametrize("law", ["rolling_constant", "rolling_spring"])
def test_a_rolling_sphere_stops_after_its_braking_distance(scree, law, normal):
    speed = 0.1
    result = scree.run(
        one_ball(
            [0, 0, D / 2], ["plane"], 0.25, (speed, 0, 0), (0, 2 * speed / D, 0), STUFF, contact={"law": [normal, law]}
        )
    )
    assert (
        result.position[0, 0] == pytest.approx(speed**2 / (2 * 5 / 7 * 0.1 * G), rel=0.02)
        and abs(result.velocity[0, 0]) < 1e-4
    )


@pytest.mark.parametrize("slope", [0.09, 0.15])
def test_a_rolling_spring_holds_a_sphere_up_to_its_slope(scree, slope):
    described = one_ball(
        [0, 0, D / 2],
        ["plane"],
        0.3,
        stuff=STUFF,
        gravity=[slope * G, 0, -G],
        contact={"law": ["hertz_mindlin", "rolling_spring"]},
    )
    assert scree.run(described).velocity[0, 0] == pytest.approx(
        5 / 7 * G * max(slope - 0.1, 0) * 0.3, rel=0.02, abs=1e-6
    )


def test_twisting_slows_a_spinning_sphere_steadily_and_then_holds_it(scree):
    braking = 0.2 * G * D / 2 / (0.4 * (D / 2) ** 2)
    for duration in (0.05, 0.2):
        described = one_ball(
            [0, 0, D / 2],
            ["plane"],
            duration,
            spin=(0, 0, 80),
            stuff=STUFF,
            contact={"law": ["hertz_mindlin", "twisting"]},
        )
        assert scree.run(described).spin[0, 2] == pytest.approx(max(80 - braking * duration, 0), rel=0.02, abs=1e-4)


def test_rolling_resistance_follows_the_load_that_adhesion_adds(scree):
    laws = ["hertz_mindlin", "dmt", "rolling_constant"]
    result = scree.run(
        one_ball(
            [0, 0, D / 2 - 2.3e-6],
            ["plane"],
            0.04,
            (0.1, 0, 0),
            (0, 20, 0),
            STUFF,
            gravity=[0, 0, 0],
            contact={"law": laws},
        )
    )
    assert 0.1 - result.velocity[0, 0] == pytest.approx(
        5 / 7 * 0.1 * np.pi * WORK * D / result.final["mass"][0] * 0.04, rel=0.02
    )


@pytest.mark.parametrize(
    "changes, words",
    [
        (["materials.m.youngs_modulus=null"], "give 'youngs_modulus'"),
        (["contact.solver=hard"], "cannot honour the law 'dmt'"),
        (["materials.m.work_of_adhesion=1e6"], "the attraction between two of 'p'"),
        (["contact.law.1={type: liquid_bridge, volume: 1}"], "more than any particle's diameter"),
    ],
)
def test_cohesion_that_cannot_be_honoured_is_refused(scree, changes, words):
    described = one_ball([0, 0, D], ["plane"], 0.01, stuff=STUFF, contact={"law": ["hertz_mindlin", "dmt"]})
    assert words in scree.refuse(described, *(part for change in changes for part in ("--set", change)))


def test_viscous_drag_brings_a_sphere_to_stokess_speed(scree):
    fluid = {"type": "viscous_drag", "viscosity": 0.2, "velocity": [0.1, 0, 0]}
    result = scree.run(one_ball([0, 0, 0], [], 0.04, spin=(0, 0, 10), fields=[fluid]))
    time = 1500 * D**2 / (18 * 0.2)
    assert result.velocity[0] == pytest.approx(np.array([0.1, 0, -G * time]) * -np.expm1(-0.04 / time), rel=0.002)
    assert result.spin[0, 2] == pytest.approx(10 * np.exp(-10 / 3 * 0.04 / time), rel=0.01)


@pytest.mark.parametrize("coriolis", [True, False])
def test_a_free_sphere_in_a_turning_frame(scree, coriolis):
    """With Coriolis's force it goes straight, as seen from outside. Without, it is a bead on a spoke."""
    frame = {"type": "centrifugal", "spin": [0, 0, 5], "centre": [1, 0, 0], "coriolis": coriolis}
    x, y, _ = scree.run(one_ball([1.1, 0, 0], [], 0.2, gravity=[0, 0, 0], fields=[frame])).position[0]
    assert complex(x - 1, y) == pytest.approx(0.1 * (1 + 1j) * np.exp(-1j) if coriolis else 0.1 * np.cosh(1), rel=1e-3)

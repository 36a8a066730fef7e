import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from equipment import BALL, SOLVERS, D, one_ball
from runner import G, SHAPES, material, scene

FAR = [{"position": [5, 0, 5]}]


def pose_after(scree, motion, duration, **keys):
    """The shift and the turn, as a rotation vector, of a box that touches nothing."""
    block = {"type": "obstacle", "shape": {"type": "box", "size": 0.02}, "translate": [0.1, 0, 0], "motion": motion}
    timing = {"time": {"duration": duration, "step": 1e-3}} if duration else {}
    described = scene(BALL, FAR, material(youngs_modulus=1e3), gravity=[0, 0, 0], boundaries=[block], **timing, **keys)
    moved = scree.run(described).summary["boundaries"]["obstacle"]
    return np.r_[moved["shift"], Rotation.from_quat(np.roll(moved["turn"], -1)).as_rotvec()]


TAPS = {"amplitude": [0, 0, 0.002], "frequency": 10, "interval": 0.25, "count": 2}
TABLE = {"axis": [0, 1, 0], "table": [{"time": 0.1, "shift": [0, 0, 0.01]}, {"time": 0.3, "angle": 1}]}


@pytest.mark.parametrize(
    "motion, duration, expected",
    [
        ({"velocity": [0.1, 0, -0.2]}, 0.25, [0.025, 0, -0.05, 0, 0, 0]),
        ({"spin": [0, 0, 2]}, 0.25, [0, 0, 0, 0, 0, 0.5]),
        ({"spin": [0, 0, "60 rpm"], "centre": [0, 0, 0]}, 0.25, [-0.1, 0.1, 0, 0, 0, np.pi / 2]),
        ({"vibration": {"amplitude": [0.003, 0, 0], "frequency": "5 Hz"}}, 0.15, [-0.003, 0, 0, 0, 0, 0]),
        ({"taps": TAPS}, 0.3, [0, 0, 0.002, 0, 0, 0]),
        ({"taps": TAPS}, 0.2, [0] * 6),
        ({"taps": TAPS}, 0.55, [0] * 6),
        (TABLE, 0.05, [0, 0, 0.005, 0, 0, 0]),
        (TABLE, 0.2, [0, 0, 0.01, 0, 0.5, 0]),
        (TABLE, 0.5, [0, 0, 0.01, 0, 1, 0]),
        ([{"spin": [0, 0, -np.pi]}, {"spin": [0, 0, np.pi], "centre": [0, 0, 0]}], 0.5, [-0.1, 0.1, 0, 0, 0, 0]),
        ({"free": {"along": [0, 2, 0], "load": 0.02, "mass": 0.5}}, 0.5, [0, 0.04 * 0.5**2 / 2, 0, 0, 0, 0]),
    ],
)
def test_each_motion_takes_a_boundary_where_it_says(scree, motion, duration, expected):
    assert pose_after(scree, motion, duration) == pytest.approx(expected, abs=1e-12)


def test_a_motion_runs_on_its_stages_clock_and_leaves_the_boundary_there(scree):
    stages = [{"name": name, "duration": 0.05, "step": 1e-3} for name in "abc"]
    motions = [{"spin": [2, 0, 0]}, {"table": [{"time": 0.1, "shift": [0, 0, 0.01]}], "during": ["a", "c"]}]
    assert pose_after(scree, motions, None, stages=stages) == pytest.approx([0, 0, 0.01, 0.3, 0, 0], abs=1e-12)


def test_a_froude_number_and_revolutions_set_the_spin_and_the_duration(scree):
    drum = {"type": "drum", "radius": 0.05, "length": 0.03, "motion": {"froude": 0.5}}
    summary = scree.run(one_ball([0, 0, -0.045], [drum], None, stuff=material(), time={"revolutions": 0.125})).summary
    assert summary["time"] == pytest.approx(np.pi / 4 / np.sqrt(0.5 * G / 0.05), rel=1e-12)
    assert summary["boundaries"]["drum"]["turn"] == pytest.approx([np.cos(np.pi / 8), 0, np.sin(np.pi / 8), 0])


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_moving_wall_strikes_a_sphere_as_the_sphere_would_strike_it(scree, solver):
    keys = {"gravity": [0, 0, 0], "contact": {"solver": solver}}
    struck = scree.run(one_ball([0, 0, 0.009], [{"type": "plane", "motion": {"velocity": [0.2, 0, 1]}}], 0.008, **keys))
    striking = scree.run(one_ball([0, 0, 0.009], ["plane"], 0.008, (-0.2, 0, -1), **keys))
    assert struck.velocity[0, 2] == pytest.approx(1.3, abs=0.04)
    assert struck.velocity[0] - [0.2, 0, 1] == pytest.approx(striking.velocity[0], abs=0.01)
    assert struck.spin == pytest.approx(striking.spin, abs=2)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_sphere_on_the_end_of_a_drum_far_from_the_origin_rolls_on_its_surface(scree, solver):
    centre, spin = np.array([3, -2, 1]), np.array([0, 2, 0])
    drum = {"type": "drum", "diameter": 0.2, "length": 0.04, "translate": centre, "motion": {"spin": spin}}
    result = scree.run(
        one_ball(centre + [0.03, -0.015, 0.02], [drum], 0.05, gravity=[0, -G, 0], contact={"solver": solver})
    )
    surface = result.velocity[0] + np.cross(result.spin[0], [0, -D / 2, 0])
    assert surface == pytest.approx(np.cross(spin, result.position[0] - centre), abs=3e-4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_block_rides_a_turntable(scree, solver):
    table = {"type": "plane", "motion": {"spin": [0, 0, 3]}}
    block = {"position": [0.03, 0, 0.003], "velocity": [0, 0.09, 0], "spin": [0, 0, 3]}
    contact = {"solver": {"type": "hybrid", "crowding": 1} if solver == "hybrid" else solver}
    result = scree.run(scene(SHAPES["box"], [block], boundaries=[table], contact=contact, time={"duration": 0.2}))
    assert result.position[0, :2] == pytest.approx([0.03 * np.cos(0.6), 0.03 * np.sin(0.6)], abs=5e-5)
    assert result.turn.as_rotvec()[0] == pytest.approx([0, 0, 0.6], abs=0.003)


@pytest.mark.parametrize("solver", SOLVERS)
def test_fixed_particles_carry_a_sphere_through_a_periodic_face(scree, solver):
    layer = {"min": [0, 0, 0], "max": [0.04, 0.04, 0]}
    boundaries = [
        {"type": "periodic", "axes": ["x", "y"], "min": [0, 0, 0], "max": [0.04, 0.04, 0.1]},
        {"type": "fixed_particles", "species": "p", "layer": layer, "motion": {"velocity": [0.2, 0, 0]}},
    ]
    result = scree.run(one_ball([0.03, 0.02, D / 2**0.5], boundaries, 0.1, (0.2, 0, 0), contact={"solver": solver}))
    assert result.position[0] == pytest.approx([0.01, 0.02, D / 2**0.5], abs=5e-5)
    assert sorted(set(result.table("fixed.csv")["x"].round(9))) == pytest.approx([0.005, 0.015, 0.025, 0.035])


def test_a_sphere_leaves_a_vibrating_floor_only_above_one_g(scree):
    for gamma, leaves in ((0.8, False), (1.3, True)):
        amplitude, rate = gamma * G / (40 * np.pi) ** 2, 40 * np.pi
        floor = {"type": "plane", "motion": {"vibration": {"amplitude": [0, 0, amplitude], "frequency": 20}}}
        log = scree.run(one_ball([0, 0, D / 2], [floor], 0.1, (0, 0, amplitude * rate), outputs=["log"])).log
        assert np.any(log["plane.force_z"][5:] == 0) == leaves


def lidded(**free):
    lid = {
        "type": "plane",
        "name": "lid",
        "point": [0, 0, 0.017],
        "normal": [0, 0, -1],
        "during": "press",
        "motion": {"free": {"along": [0, 0, -1], "load": 0.2, "speed": 0.05, **free}},
    }
    return scene(
        {"type": "sphere", "diameter": 0.004},
        boundaries=[{"type": "tube", "diameter": 0.016, "height": 0.03}, lid],
        sources=[{"type": "pour", "species": "p", "count": 36}],
        stages=[{"name": "fill", "duration": 0.3}, {"name": "press", "until": "settled"}],
        contact={"law": ["hertz_mindlin", "rolling_spring", "twisting"], "overlap": "2%"},
        stuff=material(rolling_friction=0.1, twisting_friction=0.1),
    )


@pytest.mark.long
def test_a_free_lid_comes_to_rest_with_the_bed_carrying_its_load(scree):
    result = scree.run(lidded())
    lid = result.summary["boundaries"]["lid"]
    assert lid["force"][2] == pytest.approx(0.2, rel=0.01)
    assert 0.017 + lid["shift"][2] == pytest.approx(result.position[:, 2].max() + 0.002, abs=0.02 * 0.004)
    assert scree.run(lidded(), "--threads", "2", "--set", "contact.skin=60%").final_bytes == result.final_bytes


def test_a_lifter_stands_where_its_keys_say(scree):
    """Of four, the first is at the bottom and the last at +x, where it is a shelf that slopes down to the wall."""
    lifters = {"count": 4, "length": 0.04, "angle": "60 deg", "gap": 0.02}
    drum = {"type": "drum", "radius": 0.1, "length": 0.03, "lifters": lifters}
    root, along = np.array([0.08, 0, 0]), np.array([-np.sin(np.pi / 3), 0, -np.cos(np.pi / 3)])
    normal = np.array([along[2], 0, -along[0]])
    for share, touches in ((-0.05, False), (0.02, True), (0.98, True), (1.05, False)):
        described = one_ball(
            root + share * 0.04 * along + 0.0049 * normal, [drum], None, time={"steps": 0}, outputs=["contacts"]
        )
        rows = scree.run(described).rows("contacts.csv")
        assert [float(row[axis]) for row in rows for axis in ("nx", "ny", "nz")] == pytest.approx(
            list(normal) * touches
        )


@pytest.mark.parametrize(
    "motion, settings, words",
    [
        ({}, [], "a motion needs one of"),
        ({"spin": [0, 0, "1 Hz"]}, [], "cannot be converted to rad/s"),
        ({"spin": [0, 0, 1], "froude": 1}, [], "not both"),
        ({"froude": 1}, [], "give 'axis'"),
        ({"velocity": [1, 0, 0], "during": "turn"}, [], "no 'stages'"),
        ({"velocity": [1, 0, 0]}, ["time.until=settled"], "nothing can settle while 'plane' moves"),
        ({"velocity": [1, 0, 0]}, ["time.revolutions=2"], "no boundary spins"),
        ({"taps": {**TAPS, "interval": 0.05}}, [], "longer than the 'interval'"),
        ({"table": [{"time": 1}, {"time": 1}]}, [], "must rise"),
        ({"table": [{"time": 0, "shift": [0, 0, 1]}]}, [], "at time 0"),
        ({"free": {"along": [0, 0, 1], "load": 1, "mass": 1e-9}}, [], "at least that of a layer"),
        ({"free": {"along": [0, 0, 1], "load": 1}}, ["contact.solver=hard"], "cannot honour a free boundary"),
    ],
)
def test_a_motion_that_cannot_be_is_refused(scree, motion, settings, words):
    described = one_ball([0, 0, 0.01], [{"type": "plane", "motion": motion}], 0.01)
    assert words in scree.refuse(described, *(part for setting in settings for part in ("--set", setting)))

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import meshes
from equipment import BALL, SOLVERS, D, one_ball, revolved, sheet
from runner import G, SHAPES, material, quaternion, scene, shared

EDGE = np.linspace(-0.03, 0.03, 3)


def wall(scree, triangles, name="wall.stl", **keys):
    return {"type": "mesh", "path": meshes.save(scree.folder / name, triangles), **keys}


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("place", [(0.011, 0.004), (0.01, 0), (0, 0)], ids=["face", "edge", "vertex"])
def test_a_flat_mesh_gives_the_rebound_of_a_plane(scree, place, solver):
    fan = wall(scree, revolved([(0, 0), (0.05, 0)], 50))
    on_mesh, on_plane = (
        scree.run(
            one_ball([*place, 0.0052], [floor], 0.002, (0.2, 0, -1), gravity=[0, 0, 0], contact={"solver": solver})
        )
        for floor in (fan, "plane")
    )
    assert on_plane.velocity[0, 2] == pytest.approx(0.3, abs=0.04)
    assert on_mesh.velocity == pytest.approx(on_plane.velocity, abs=1e-6)
    assert on_mesh.spin == pytest.approx(on_plane.spin, abs=1e-3)


@pytest.mark.parametrize("degrees", [45, 30])
def test_a_groove_keeps_two_contacts(scree, degrees):
    angle = np.radians(degrees)
    groove = wall(scree, sheet(EDGE, EDGE, lambda x, y: abs(x) * np.tan(angle)))
    stuff = material(friction=0, youngs_modulus=1e8)
    result = scree.run(one_ball([0, 0, D / 2 / np.cos(angle)], [groove], 0.05, stuff=stuff, outputs=["contacts"]))
    contacts = result.table("contacts.csv")
    push = result.final["mass"][0] * G / (2 * np.cos(angle))
    assert np.hypot(contacts["fx"], contacts["fz"]) == pytest.approx([push, push], rel=1e-3)


@pytest.mark.parametrize("shape", ["sphere", "cylinder", "ring"])
def test_passing_a_steps_plane_but_not_its_face_gives_no_force(scree, shape):
    step = wall(scree, sheet([-0.03, 0], EDGE))
    described = scene(SHAPES[shape], [{"position": [0.00501, 0, 0.01]}], boundaries=[step], time={"duration": 0.06})
    result = scree.run(described)
    assert result.velocity[0] == pytest.approx([0, 0, -0.06 * G], abs=1e-12) and result.summary["peak_overlap"] == 0


def test_friction_holds_as_a_contact_crosses_triangles(scree):
    """A sphere rolls down a slope at 5/7 g sin, which needs a steady friction all the way."""
    slope, lines = np.radians(15), np.linspace(-0.005, 0.04, 46)
    gravity = [G * np.sin(slope), 0, -G * np.cos(slope)]
    fine, plane = (
        scree.run(
            one_ball([0, 0.0003, D / 2], [floor], 0.15, gravity=gravity, outputs=[{"type": "log", "every": 2e-4}])
        )
        for floor in (wall(scree, sheet(lines, lines[:11]), name="fine.stl"), "plane")
    )
    assert fine.velocity[0, 0] == pytest.approx(5 / 7 * gravity[0] * 0.15, rel=0.002)
    assert fine.position == pytest.approx(plane.position, abs=1e-8)
    drag = fine.log["mesh.force_x"][fine.log["time"] > 0.03]
    assert drag == pytest.approx(2 / 7 * fine.final["mass"][0] * gravity[0], rel=0.01)


@pytest.mark.parametrize("solver", SOLVERS)
def test_spheres_fired_at_every_edge_and_vertex_stay_inside(scree, solver):
    triangles = meshes.hull(0.03 * meshes.directions(14))
    corners = np.unique(triangles.reshape(-1, 3), axis=0)
    middles = np.unique((triangles + np.roll(triangles, 1, 1)).reshape(-1, 3) / 2, axis=0)
    aims = np.vstack([corners, middles])
    particles = [{"position": 0.6 * aim, "velocity": 3 * aim / np.linalg.norm(aim)} for aim in aims]
    result = scree.run(
        scene(
            {"type": "sphere", "diameter": 0.002},
            particles,
            material(restitution=0.9),
            gravity=[0, 0, 0],
            boundaries=[wall(scree, triangles)],
            contact={"solver": solver},
            time={"duration": 0.04},
        )
    )
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    assert len(result.final) == len(aims) and np.all(
        np.einsum("ptk,tk->pt", result.position[:, None] - triangles[:, 0], normals) < 0
    )


@pytest.mark.parametrize(
    "solver", ["soft", pytest.param("hard", marks=pytest.mark.long), pytest.param("hybrid", marks=pytest.mark.long)]
)
def test_thin_rings_stay_in_a_mesh_tube_which_carries_their_weight(scree, solver):
    tube = wall(scree, revolved([(0, 0), (0.013, 0), (0.013, 0.08)], 40))
    ring = {"type": "ring", "diameter": 0.01, "bore": 0.0084, "length": 0.006}
    pour = {"type": "pour", "species": "p", "count": 8}
    result = scree.run(
        scene(ring, boundaries=[tube], sources=[pour], contact={"solver": solver}, time={"until": "settled"})
    )
    assert (
        len(result.final) == 8
        and np.all(np.hypot(*result.position.T[:2]) < 0.013)
        and np.all(result.position[:, 2] > 0.0029)
    )
    assert result.summary["boundaries"]["mesh"]["force"][2] == pytest.approx(-G * result.final["mass"].sum(), rel=0.01)
    assert result.summary["max_overlap"] < 0.005 * 0.006


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_lands_on_a_fine_mesh_as_on_a_plane(scree, shape):
    lines, turn = np.linspace(-0.03, 0.03, 25), quaternion(Rotation.from_rotvec([0.4, 0.3, 0]))
    particle = {"position": [0.0003, 0.0002, 0.0105], "velocity": [0, 0, -0.5], "orientation": turn}
    on_mesh, on_plane = (
        scree.run(
            scene(
                SHAPES[shape],
                [particle],
                material(youngs_modulus=1e8),
                gravity=[0, 0, 0],
                boundaries=[floor],
                time={"duration": 0.018},
            )
        )
        for floor in (wall(scree, sheet(lines, lines)), "plane")
    )
    assert on_plane.velocity[0, 2] > -0.45
    assert on_mesh.velocity == pytest.approx(on_plane.velocity, abs=0.015)
    assert on_mesh.spin == pytest.approx(on_plane.spin, abs=3)


@pytest.mark.parametrize("shape", ["box", "cylinder", "ring"])
@pytest.mark.parametrize("overhang, stays", [(-0.001, True), (0.001, False)])
def test_a_pellet_tips_over_an_edge_only_with_its_centre_beyond_it(scree, shape, overhang, stays):
    table = wall(scree, sheet([-0.03, -0.002, 0], np.linspace(-0.02, 0.02, 14)))
    height = 0.003 if shape == "box" else 0.005
    result = scree.run(
        scene(
            SHAPES[shape],
            [{"position": [overhang, 0, height]}],
            boundaries=[table, {"type": "plane", "point": [0, 0, -1]}],
            time={"duration": 0.1},
        )
    )
    assert result.turn.magnitude()[0] < 0.01 if stays else result.turn.magnitude()[0] > 0.3
    assert result.summary["kinetic_energy"] < result.final["mass"][0] * G * (height - result.position[0, 2])


@pytest.mark.parametrize("shape", ["sphere", "box", "cylinder", "ring", "polyhedron", "compound"])
def test_no_blow_on_edges_ridges_and_spikes_gives_energy(scree, shape):
    """Pellets are thrown, each by itself, at a blade, a roof and a spike."""
    blade, roof = sheet(EDGE / 3, [-0.02, 0])[..., [2, 0, 1]], sheet(EDGE / 3, EDGE / 3, lambda x, y: -abs(x))
    spikes = [revolved([(0, 0), (0.008, -0.01)], sides) for sides in (12, 64)]
    targets, draw = [blade, roof, *spikes] * 8, np.random.default_rng(3)
    places = np.outer(np.arange(len(targets)), [0.2, 0, 0])
    triangles = np.vstack([target + place for target, place in zip(targets, places - places.mean(0))])
    turns = quaternion(Rotation.random(len(targets), 3))
    particles = [
        {"position": place + [*draw.uniform(-0.004, 0.004, 2), 0.012], "velocity": [0, 0, -0.5], "orientation": turn}
        for place, turn in zip(places - places.mean(0), turns)
    ]
    result = scree.run(
        scene(
            SHAPES[shape],
            particles,
            material(youngs_modulus=1e8),
            gravity=[0, 0, 0],
            boundaries=[wall(scree, triangles)],
            time={"duration": 0.06},
            outputs=[{"type": "log", "every": 1e-4}],
        )
    )
    energy = result.log["kinetic_energy"] + result.log["elastic_energy"]
    assert np.max(energy - np.minimum.accumulate(energy)) < 0.02 * energy[0] / len(targets)
    assert np.mean(result.velocity[:, 2] > -0.499) > 0.7 and result.summary["peak_overlap"] < 1e-4


@pytest.mark.parametrize("shape", ["box", "cylinder", "polyhedron"])
def test_a_pellet_that_is_pressed_into_a_corner_of_a_mesh_rests_as_between_planes(scree, shape):
    particle = {"position": [0.008, 0.008, 0.008]}
    walls = [wall(scree, meshes.box(0.04, 0.04, 0.04) + 0.02), {"type": "box", "min": [0, 0, 0], "max": [0.04] * 3}]
    on_mesh, on_planes = (
        scree.run(
            scene(
                SHAPES[shape],
                [particle],
                material(friction=0, restitution=0.1),
                gravity=[-5, -6, -7],
                boundaries=[one],
                time={"duration": 0.3},
            )
        )
        for one in walls
    )
    assert on_mesh.position == pytest.approx(on_planes.position, abs=5e-5)


@pytest.mark.long
def test_a_ring_on_a_pin_stops_where_the_pin_fills_its_bore(scree):
    pin = wall(scree, revolved([(0, 0), (0.006, -0.03)], 48))
    ring = {"position": [0.0005, 0, 0.006]}
    result = scree.run(
        scene(SHAPES["ring"], [ring], material(friction=0, restitution=0.1), boundaries=[pin], time={"duration": 0.3})
    )
    # The pin is 6 mm wide at 15 mm under its tip, and the ring's centre is 5 mm above its lower rim.
    assert result.position[0, 2] == pytest.approx(-0.010, abs=2e-4)


def test_a_rod_lies_across_two_blades_and_a_ring_hangs_on_one(scree):
    blade = sheet(EDGE, [-0.02, 0])[..., [2, 0, 1]]
    blades = wall(scree, np.vstack([blade + [0.008, 0, 0], blade - [0.008, 0, 0]]))
    across = quaternion(Rotation.from_rotvec([0, np.pi / 2, 0]))
    rod = {"type": "cylinder", "diameter": 0.004, "length": 0.024}
    result = scree.run(
        scene(
            rod,
            [{"position": [0.002, 0.001, 0.002], "orientation": across}],
            boundaries=[blades],
            time={"duration": 0.1},
            outputs=["contacts"],
        )
    )
    assert sorted(result.table("contacts.csv")["fz"]) == pytest.approx(
        G * result.final["mass"] * [0.375, 0.625], rel=0.01
    )

    strip = wall(scree, sheet(EDGE, [-0.002, 0])[..., [0, 2, 1]], name="strip.stl")
    result = scree.run(
        scene(
            SHAPES["ring"],
            [{"position": [0, 0, -0.0029], "orientation": across}],
            boundaries=[strip],
            time={"duration": 0.1},
        )
    )
    assert result.position[0] == pytest.approx([0, 0, -0.003], abs=5e-5)


MESHES = """angle_block.STL deme_funnel.obj deme_internal_mixer.obj exadem_tore.stl fixed_top.ply
mercury_RotatingDrum.stl multibody.stl negative_indices.obj suzanne.ply torus.STL"""


@pytest.mark.parametrize("name", MESHES.split())
def test_every_public_mesh_is_a_wall(scree, name):
    path = shared("data/meshes") / name
    described = scene(
        BALL, [{"position": [1e4, 0, 0]}], boundaries=[{"type": "mesh", "path": path, "units": "m"}], time={"steps": 0}
    )
    line = next(
        line for line in scree.call("check", scree.write(described)).stdout.splitlines() if line.startswith("boundary")
    )
    low, high = (np.array(part.split("]")[0].split(","), float) for part in line.split("[")[1:])
    scale = 0.1 / np.linalg.norm(high - low)
    low, high = scale * low, scale * high
    described["boundaries"][0]["scale"], described["species"]["p"]["shape"] = scale, {
        "type": "sphere",
        "diameter": 0.004,
    }
    rain = {"min": [*(low[:2] - 0.002), high[2]], "max": [*(high[:2] + 0.002), high[2] + 0.0041]}
    described["sources"] = [{"type": "lattice", "species": "p", "region": rain, "velocity": [0, 0, -1]}]
    result = scree.run({**described, "time": {"duration": 0.05}})
    assert 0 < result.summary["peak_overlap"] < 0.25 * 0.004


def test_a_mesh_in_millimetres_is_refused_with_the_scale_to_set(scree):
    described = one_ball([0, 0, 0.02], [wall(scree, meshes.box(100, 100, 100))], 0.01)
    assert "`scale: 0.001`" in scree.refuse(described)
    scree.run(described, "--set", "boundaries.0.units=mm")


@pytest.mark.long
def test_a_bed_in_a_mesh_tube_with_a_mesh_insert_has_its_voidage(scree):
    """A cubic lattice in a square duct, with a closed box in place of its middle column."""
    duct, post = meshes.box(0.05, 0.05, 0.2) + [0, 0, 0.1], meshes.box(0.00998, 0.00998, 0.19) + [0, 0, 0.095]
    described = scene(
        {"type": "sphere", "diameter": 0.00999},
        time={"steps": 0},
        outputs=["bed"],
        boundaries=[wall(scree, post, name="post.stl"), wall(scree, duct)],
        sources=[{"type": "lattice", "species": "p", "spacing": 0.01, "level": 0.06}],
    )
    result = scree.run(described)
    assert len(result.final) == 24 * 6
    assert result.summary["bed"]["voidage"] == pytest.approx(1 - np.pi / 6 * 0.999**3, abs=0.002)


@pytest.mark.long
def test_the_skin_and_the_threads_change_no_bit_in_a_turning_mesh(scree):
    drum = wall(
        scree,
        revolved([(0, -0.012), (0.025, -0.012), (0.025, 0.012), (0, 0.012)], 24),
        rotate={"axis": [1, 0, 0], "angle": "90 deg"},
        motion={"spin": [0, 8, 0]},
    )
    described = scene(
        {"type": "sphere", "diameter": 0.003},
        boundaries=[drum],
        time={"duration": 0.06},
        sources=[{"type": "pack", "species": "p", "voidage": 0.5, "level": 0.015}],
    )
    first, second = scree.run(described), scree.run(described, "--threads", "2", "--set", "contact.skin=70%")
    assert first.final_bytes == second.final_bytes and np.all(np.hypot(first.final["x"], first.final["z"]) < 0.025)

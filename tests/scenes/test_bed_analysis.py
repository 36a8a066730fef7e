"""The output `bed`, on beds whose answers are known."""
import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_bvp
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import meshes
from arranged import D, cubic, face_centred, hoops, laid
from runner import SHAPES, STILL, material, poured, quaternion

AIR = {"density": 1.2, "viscosity": 1.8e-5, "velocity": 1}
SPHERE_VOLUME = np.pi / 6 * D**3


def bed(**keys):
    return [{"type": "bed", **keys}]


def test_a_cubic_lattice(scree):
    end = scree.run(cubic())
    found, radial = end.summary["bed"], end.table("bed/radial.csv")
    assert found["voidage"] == approx(1 - np.pi / 6, abs=0.002) and found["voidage_without_holes"] == found["voidage"]
    assert found["bulk_density"] == approx(1500 * np.pi / 6, rel=0.002) and found["height"] == approx(14 * D, rel=0.002)
    assert found["surface_per_volume"] == approx(np.pi / D, rel=0.002) and found["sauter_diameter"] == approx(D)
    assert found["coordination_number"] == approx(6 - 12 / 9) and found["axial_order"] is None
    assert radial["voidage"] @ radial["area_share"] == approx(found["voidage"], abs=1e-6)
    axial = end.table("bed/axial.csv")
    off_centre = axial["z"] % D - D / 2
    assert axial["voidage"] == approx(1 - np.pi * (0.25 - (off_centre / D) ** 2 - 0.1**2 / 12), abs=0.015)


@pytest.mark.parametrize("endless", [False, True])
def test_a_face_centred_lattice(scree, endless):
    end = scree.run(face_centred(endless=endless))
    assert end.summary["bed"]["voidage"] == approx(1 - np.pi / 18**0.5, abs=0.002)
    assert end.summary["bed"]["coordination_number"] == 12 and not (end.folder / "bed/radial.csv").exists()


def test_the_radial_profile_of_a_tube(scree):
    end = scree.run(hoops("cylinder"))
    found, radial = end.summary["bed"], end.table("bed/radial.csv")
    r = 1.5 - radial["wall_distance_in_widths"]
    covered = np.where(r < 0.5, 1, 6 / np.pi * np.arccos(np.clip((r * r + 0.75) / (2 * r), -1, 1)))
    assert np.abs(radial["voidage"] - (1 - covered)).max() < 0.04
    assert radial["voidage"] @ (r / r.sum()) == approx(found["voidage"], abs=0.001)
    assert found["voidage"] == approx(2 / 9, abs=0.002) and found["diameter_ratio"] == approx(3 / 1.5 ** (1 / 3))
    assert found["voidage_benyahia_oneill"] == approx(0.373 + 1.703 / (found["diameter_ratio"] + 0.611) ** 2)


def test_a_coated_cubic_lattice(scree):
    aged = scree.run(cubic(outputs=bed(deposit=0.2 * D))).table("bed/ageing.csv")
    radius, cap = 0.5 + aged["deposit"] / D, aged["deposit"] / D
    solid = 4 / 3 * np.pi * radius**3 - 6 * np.pi * cap**2 * (radius - cap / 3)
    assert aged["deposit"][-1] == approx(0.2 * D) and aged["voidage"] == approx(1 - solid, abs=0.002)
    assert aged["surface_per_volume"] * D == approx(4 * np.pi * radius * (radius - 3 * cap), abs=0.04)


def test_a_bore_closes_at_its_radius(scree):
    end = scree.run(cubic("ring", bed(deposit="4 mm")))
    aged, found = end.table("bed/ageing.csv"), end.summary["bed"]
    left = np.maximum(0.3 - aged["deposit"] / D, 0)
    assert aged["voidage_in_holes"] == approx(np.pi * left**2, abs=0.001)
    assert ((aged["voidage_in_holes"] > 0) == (aged["deposit"] < 0.00299)).all()
    assert found["voidage"] == approx(1 - np.pi * 0.16, abs=0.002) and found["sauter_diameter"] == approx(0.005)
    assert found["voidage_without_holes"] == approx(1 - np.pi / 4, abs=0.002)


def apart(shape, **keys):
    """One column, turned at random, in which no two pellets come near."""
    turns = quaternion(Rotation.random(10, random_state=1))
    return cubic(shape, bed(trim=0, **keys), counts=(1, 1, 10), pitch=0.025, turns=turns)


def steiner(volume, area, bend, t):
    return volume + area * t + bend * t * t + 4 / 3 * np.pi * t**3


@pytest.mark.parametrize("name", ["box", "polyhedron", "ellipsoid", "stl"])
def test_a_coat_on_a_convex_pellet_follows_steiner(scree, tmp_path, name):
    brick = meshes.box(*SHAPES["box"]["size"])
    points = {
        "box": brick.reshape(-1, 3),
        "stl": brick.reshape(-1, 3),
        "polyhedron": SHAPES["polyhedron"]["vertices"],
        "ellipsoid": meshes.directions(8000) * SHAPES["ellipsoid"]["size"] / 2,
    }[name]
    hull, mean_width = ConvexHull(points), np.ptp(points @ meshes.directions(1000).T, axis=0).mean()
    shape = SHAPES.get(name) or {"type": "mesh", "path": meshes.save(tmp_path / "brick.stl", brick)}
    end = scree.run(apart(shape, deposit="2 mm"))
    found, aged = end.summary["bed"], end.table("bed/ageing.csv")
    assert found["sauter_diameter"] == approx(6 * hull.volume / hull.area, rel=0.003)
    grown = steiner(hull.volume, hull.area, 2 * np.pi * mean_width, aged["deposit"]) / hull.volume
    assert (1 - aged["voidage"]) / (1 - found["voidage"]) == approx(grown, rel=0.01)


LOBE_ARC = 2 * (np.pi / 3 + np.arcsin(np.sin(np.pi / 3)))


@pytest.mark.parametrize(
    "name, area, holes",
    [
        ("capsule", np.pi * 7 * 14, 0),
        ("perforated", 2 * np.pi * (25 - 4 * 1.96) + np.pi * 8 * (10 + 4 * 2.8), 4 * np.pi * 1.96 * 8),
        ("torus", 4 * np.pi**2 * 4 * 2, np.pi * (16 * 4 - 4 * np.pi * 4 + 32 / 3)),
        ("lobed", 3 * LOBE_ARC * 2.5 * 12 + 6 * 6.25 * (LOBE_ARC / 2 + np.sin(np.pi / 3)), 0),
        ("compound", 2 * (55 + 44 + 20) + np.pi * 4 * 6, 0),
    ],
)
def test_surface_and_holes(scree, name, area, holes):
    shape = (
        SHAPES[name]
        if name != "compound"
        else {
            "type": "compound",
            "parts": [
                {"shape": {"type": "box", "size": [0.011, 0.005, 0.004]}},
                {"shape": {"type": "cylinder", "diameter": 0.004, "length": 0.008}, "position": [0.002, 0, 0.004]},
            ],
        }
    )
    end = scree.run(apart(shape, deposit=0))
    found, volume = end.summary["bed"], 1e9 * end.summary["species"]["p"]["volume"]
    assert 6 * volume / (1000 * found["sauter_diameter"]) == approx(area, rel=0.003)
    in_holes = (found["voidage"] - found["voidage_without_holes"]) / (1 - found["voidage"])
    assert in_holes == approx(holes / volume, rel=0.03) and not (end.folder / "bed/ageing.csv").exists()


@pytest.mark.full
def test_a_ring_drawn_on_its_side_in_millimetres(scree, tmp_path):
    path = meshes.save(tmp_path / "ring.stl", meshes.ring(10, 6, 10, 96)[..., [1, 2, 0]] + [40, 5, 0])
    drawn = {"type": "mesh", "path": path, "units": "mm"}
    lying = scree.run(cubic(drawn, counts=(1, 1, 8), pitch=0.0101)).summary["bed"]
    assert lying["voidage"] - lying["voidage_without_holes"] == approx(np.pi * 0.09 / 1.01**3, abs=0.004)
    turned = {**drawn, "rotate": {"axis": [1, 0, 0], "angle": "90 deg"}, "translate": ["-40 mm", 0, 0]}
    upright = scree.run(cubic(turned, counts=(1, 1, 8), pitch=0.0101)).table("bed/axial.csv")["voidage"]
    assert np.median(upright) == approx(1 - np.pi * 0.16 / 1.01**2, abs=0.005) and np.sort(upright)[2] > 0.49


def test_orientation(scree):
    described = hoops("cylinder", bed(trim=0), layers=1)
    described["boundaries"][0]["diameter"] = 0.1
    tilts = np.radians([5, 35, 35, 85, 145])
    described["sources"][0]["particles"] = [
        {"position": [0.02, 0, 0.01 + 0.02 * k], "orientation": [np.cos(tilt / 2), 0, np.sin(tilt / 2), 0]}
        for k, tilt in enumerate(tilts)
    ]
    end = scree.run(described)
    table = end.table("bed/orientation.csv")
    assert table["to_axis"] == approx([0.2, 0, 0, 0.6, 0, 0, 0, 0, 0.2])
    assert table["to_radius"] == approx([0.2, 0, 0, 0, 0, 0.6, 0, 0, 0.2])
    axes = Rotation.random(200000, random_state=1).apply([0, 0, 1])
    counted = np.histogram(np.degrees(np.arccos(np.abs(axes[:, 2]))), np.arange(0, 91, 10))[0]
    assert table["isotropic"] == approx(counted / len(axes), abs=0.003)
    assert end.summary["bed"]["axial_order"] == approx(np.mean(1.5 * np.cos(tilts) ** 2 - 0.5))


def test_an_obstacle_is_not_void(scree):
    flow = {"density": 1.2, "viscosity": "0.018 cP", "rate": "1.8 m3/h"}
    end = scree.run(hoops(outputs=bed(flow=flow), rod=D))
    found, velocity = end.summary["bed"], end.table("bed/velocity.csv")
    assert found["voidage"] == approx(1 - 6 * SPHERE_VOLUME / (2 * np.pi * D**3), abs=0.002)
    assert found["superficial_velocity"] == approx(5e-4 / (2 * np.pi * D * D), rel=0.002)
    assert found["reynolds_number"] == approx(1.2 * found["superficial_velocity"] * D / 1.8e-5)
    assert end.table("bed/radial.csv")["wall_distance"].max() < D
    assert ((velocity["velocity"] == 0) == (velocity["wall_distance"] > D)).all()


def layered(**keys):
    """Ten layers of rings over ten of heavy balls."""
    described = cubic(outputs=bed(**keys), counts=(3, 3, 10))
    described["materials"]["heavy"] = material(density=4000)
    described["species"] = {
        "p": {"material": "heavy", "shape": SHAPES["sphere"]},
        "ring": {"material": "m", "shape": SHAPES["ring"]},
    }
    above = [{"position": ball["position"] + [0, 0, 0.1]} for ball in described["sources"][0]["particles"]]
    described["sources"].append({"type": "list", "species": "ring", "particles": above})
    return described


def test_limits_to_a_species_or_a_region(scree):
    rings = scree.run(layered(species="ring")).summary["bed"]
    assert rings["voidage"] == approx(1 - np.pi * 0.16, abs=0.002) and rings["height"] == approx(0.1, rel=0.003)
    assert rings["bulk_density"] == approx(1500 * np.pi * 0.16, rel=0.003)
    corner = scree.run(layered(region={"min": [0, 0, 0.02], "max": [0.005, 0.02, 0.07]})).summary["bed"]
    assert corner["voidage"] == approx(1 - np.pi / 6, abs=0.002)
    assert corner["bulk_density"] == approx(4000 * np.pi / 6, rel=0.003)
    both = scree.run(layered(species=["p", "ring"])).summary["bed"]
    solid, surface = np.pi * np.array([1 / 6, 0.16]), np.pi * np.array([1, 1.92])
    assert both["sauter_diameter"] == approx(6 * D * solid.sum() / surface.sum(), rel=0.01)


def test_layers_are_pointed_out(scree):
    described = layered()
    described["species"]["p"]["shape"] = SHAPES["cylinder"]
    assert "runs from 0.2" in scree.run(described).stderr and not scree.run(cubic()).stderr


def test_pellets_in_flight_or_apart_are_left_out(scree):
    described = cubic()
    described["sources"][0]["particles"] += [
        {"position": [0.015, 0.015, 0.15 + 0.0101 * k], "velocity": [0, 0, -1 if k < 20 else 0]} for k in range(30)
    ]
    end = scree.run(described)
    assert end.summary["bed"]["voidage"] == approx(1 - np.pi / 6, abs=0.002) and "30 of the 156" in end.stderr
    assert end.summary["bed"]["height"] == approx(14 * D, rel=0.002)


def test_a_tilted_tube(scree):
    described, tilt = hoops("cylinder", ["bed", "stl"], layers=20), Rotation.from_rotvec([0.1, 0, 0])
    described["boundaries"][0]["rotate"] = {"axis": [1, 0, 0], "angle": 0.1}
    for particle in described["sources"][0]["particles"]:
        particle.update(position=tilt.apply(particle["position"]), orientation=quaternion(tilt))
    end = scree.run(described)
    assert end.summary["bed"]["voidage"] == approx(2 / 9, abs=0.002)
    assert end.summary["bed"]["height"] == approx(20 * D * np.cos(0.1), rel=0.003)
    assert "section changes with height" in end.stderr and not (end.folder / "container.stl").exists()


def test_gravity_along_another_axis(scree):
    places = (np.array(list(np.ndindex(12, 3, 3))) + 0.5) * D * [-1, 1, 1]
    box = {"type": "box", "min": [-1, 0, 0], "max": [0, 3 * D, 3 * D]}
    found = scree.run(laid(SHAPES["sphere"], places, [box], ["bed"], gravity=[9.81, 0, 0])).summary["bed"]
    assert found["voidage"] == approx(1 - np.pi / 6, abs=0.002) and found["height"] == approx(12 * D, rel=0.002)


def gradient(voidage, d, fluid, viscous=150, inertial=1.75):
    u, solid = fluid["velocity"], 1 - voidage
    return (viscous * fluid["viscosity"] * solid / d + inertial * fluid["density"] * u) * u * solid / voidage**3 / d


@pytest.mark.parametrize(
    "name, d, fit",
    [("sphere", D, (154, 1.15, 0.87)), ("cylinder", D, (190, 2.00, 0.77)), ("ring", D / 2, (155, 1.42, 0.83))],
)
def test_pressure_drop(scree, name, d, fit):
    assert gradient(0.4, 8e-4, {"density": 1000, "viscosity": 1e-3, "velocity": 1e-3}) == approx(1338.867, abs=1e-3)
    end = scree.run(hoops(name, bed(flow=AIR)))
    found, ratio = end.summary["bed"], 3 * D / d
    a, b = 1 + 2 / (3 * ratio * (1 - found["voidage"])), (fit[1] / ratio**2 + fit[2]) ** 2
    assert found["pressure_gradient_ergun"] == approx(gradient(found["voidage"], d, AIR))
    expected = 14 * D * gradient(found["voidage"], d, AIR, fit[0] * a * a, a / b)
    assert found["pressure_drop_eisfeld_schnitzlein"] == approx(expected, rel=0.002)
    assert "Ergun's correlation is outside its range: " in end.stderr and f"is {ratio:.0f}, under 10" in end.stderr
    assert ("Schnitzlein's correlation is outside its range: the voidage" in end.stderr) == (name == "cylinder")
    aged = end.table("bed/ageing.csv")[:8]
    assert aged["pressure_drop_ergun"] == approx(
        found["height"] * gradient(aged["voidage"], aged["sauter_diameter"], AIR)
    )
    # Stacked flat faces count in the fresh surface, and are under the first coat.
    assert (np.diff(aged["pressure_drop_ergun"][int(name != "sphere"):]) > 0).all() and not aged[
        "ergun_in_range"
    ].any()
    assert (aged["eisfeld_schnitzlein_in_range"] == (aged["voidage"] >= 0.33)).all()


def test_the_velocity_follows_the_voidage_profile(scree):
    fluid = {**AIR, "velocity": 0.05, "effective_viscosity": 1e-4}
    end = scree.run(hoops("sphere", bed(flow=fluid)))
    radial, found = end.table("bed/radial.csv")[::-1], end.table("bed/velocity.csv")[::-1]
    r, radius = 1.5 * D - radial["wall_distance"], 1.5 * D
    push = end.summary["bed"]["pressure_gradient_brinkman"]
    edges, voidage = (r[:, None] + [-0.024 * D, 0.024 * D]).ravel(), np.maximum(radial["voidage"], 0.01).repeat(2)

    def slopes(at, state):
        drag = gradient(np.interp(at * radius, edges, voidage), D, {**fluid, "velocity": state[0]})
        return np.vstack([state[1] / at, at * radius**2 * (drag - push) / 1e-4])

    at = np.linspace(1e-3, 1, 3000)
    solved = solve_bvp(slopes, lambda a, b: [a[1], b[0]], at, np.vstack([0 * at + 0.05, 0 * at]), max_nodes=1e5)
    within = r[:, None] + np.linspace(-0.0225, 0.0225, 10) * D
    ring_means = np.average(solved.sol(within.ravel() / radius)[0].reshape(within.shape), 1, within)
    assert solved.success and found["velocity"] == approx(ring_means, abs=5e-4)
    assert found["velocity"] @ (r / r.sum()) == approx(0.05, rel=1e-6)


def test_threads_change_nothing(scree):
    described = poured(SHAPES["ring"], 40, outputs=bed(flow=AIR, trim=0), time={"duration": 0.1})
    ends = [scree.run(described, "--threads", threads) for threads in (1, 3)]
    assert ends[0].summary["bed"]["voidage"] > 0.5
    assert len({(end.folder / "findings.json").read_text() for end in ends}) == 1


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({}, "too shallow"),
        ({"boundaries": ["plane"]}, "no container"),
        ({"outputs": bed(region={"min": [1, 1, 1], "max": [2, 2, 2]})}, "no part of the bed"),
    ],
)
def test_no_bed_has_null_figures_and_says_why(scree, changes, cause):
    end = scree.run({**cubic(counts=(2, 2, 2)), **changes})
    assert "voidage" in end.summary["bed"] and set(end.summary["bed"].values()) == {None} and cause in end.stderr


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"flow": {"density": 1, "viscosity": 1}}, "one of 'velocity' and 'rate'"),
        ({"flow": {**AIR, "rate": 1}}, "one of 'velocity' and 'rate'"),
        ({"flow": {**AIR, "viscosity": "1 m2/s"}}, "cannot be converted"),
        ({"species": ["q"]}, "unknown species 'q'"),
        ({"deposit": 2}, "in metres"),
        ({"gap": 0.1}, "in metres"),
        ({"region": {"min": STILL, "max": [1, 1, 0]}}, "must be above"),
        ({"inside": [5, 5, 5]}, "in a wall"),
    ],
)
def test_bad_keys_are_refused_before_the_run(scree, keys, words):
    assert words in scree.refuse(cubic(outputs=bed(**keys)))

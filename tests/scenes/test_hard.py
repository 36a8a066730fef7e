"""The hard solver, against rigid-body mechanics and kinetic theory."""
import numpy as np
import pytest
from pytest import approx

import oracle
from runner import G, SHAPES, STILL, material, poured, scene
from test_beds import check_settled
from test_motion import gas

HARD = {"solver": "hard"}
SPHERE = SHAPES["sphere"]
ELASTIC = material(restitution=1, friction=0)


def rigid(*arguments, **keys):
    return scene(*arguments, **{"contact": HARD, **keys})


@pytest.mark.parametrize("gap", [1e-7, 1e-5, 1e-3])
def test_newtons_cradle_passes_the_motion_to_the_last_ball(scree, gap):
    particles = [{"position": [k * (0.01 + gap), 0, 0], "velocity": [float(k == 0), 0, 0]} for k in range(5)]
    end = scree.run(rigid(SPHERE, particles, ELASTIC, gravity=STILL, time={"duration": 0.02}))
    assert end.velocity[:, 0] == approx([0, 0, 0, 0, 1], abs=1e-12)
    assert end.position[:, 0] == approx(np.arange(5) * (0.01 + gap) + ([gap] * 4 + [0.02 - 4 * gap]), abs=1e-12)


def test_free_fall_is_exact_and_the_duration_is_met(scree):
    end = scree.run(rigid(SHAPES["ring"], [{"position": STILL}], time={"duration": 1, "step": 0.003}))
    assert (end.position[0, 2], end.velocity[0, 2]) == approx((-G / 2, -G), rel=1e-12)


@pytest.mark.parametrize("restitution", [0, 0.1, 0.5, 0.95])
@pytest.mark.parametrize("shape, height", [("sphere", 0.005), ("cylinder", 0.005), ("ring", 0.005), ("box", 0.003)])
def test_a_flat_drop_rebounds_with_the_restitution(scree, shape, height, restitution):
    particle = {"position": [0, 0, height + 0.0012], "velocity": [0, 0, -1]}
    end = scree.run(
        rigid(
            SHAPES[shape],
            [particle],
            material(restitution=restitution),
            gravity=STILL,
            boundaries=["plane"],
            time={"duration": 0.01},
        )
    )
    assert end.velocity[0] == approx([0, 0, restitution], abs=2e-3)
    assert end.position[0, 2] == approx(height + 0.0088 * restitution, abs=2e-5)
    assert np.linalg.norm(end.spin[0]) < 0.5


@pytest.mark.parametrize("sideways", [0.5, 1.5, 3, 10])
def test_an_oblique_impact_slides_or_grips(scree, sideways):
    particle = {"position": [0, 0, 0.006], "velocity": [sideways, 0, -1]}
    end = scree.run(
        rigid(
            SPHERE, [particle], material(restitution=0.8), gravity=STILL, boundaries=["plane"], time={"duration": 0.004}
        )
    )
    lost = min(0.3 * 1.8, 2 / 7 * sideways)
    assert end.velocity[0] == approx([sideways - lost, 0, 0.8], abs=1e-6)
    assert end.spin[0, 1] == approx(2.5 * lost / 0.005, rel=1e-5)


def test_a_bouncing_ball_keeps_its_height_or_comes_to_rest(scree):
    def bounce(restitution, time):
        stuff = material(restitution=restitution, friction=0)
        return scree.run(rigid(SPHERE, [{"position": [0, 0, 0.055]}], stuff, boundaries=["plane"], time=time))

    lively = bounce(1, {"duration": 5})
    assert lively.position[0, 2] + lively.velocity[0, 2] ** 2 / (2 * G) == approx(0.055, rel=1e-3)
    spent = bounce(0.8, {"until": "settled"})
    check_settled(spent, 1)
    assert spent.summary["time"] == approx(9 * np.sqrt(2 * 0.05 / G), abs=0.3)


def test_a_sliding_sphere_ends_rolling_at_five_sevenths(scree):
    end = scree.run(
        rigid(
            SPHERE, [{"position": [0, 0, 0.005], "velocity": [0.5, 0, 0]}], boundaries=["plane"], time={"duration": 0.2}
        )
    )
    assert (end.velocity[0, 0], end.spin[0, 1] * 0.005) == approx((0.5 * 5 / 7,) * 2, rel=1e-4)


@pytest.mark.parametrize("shape", ["sphere", "cylinder", "ring", "polyhedron", "ellipsoid", "multi_sphere"])
def test_an_elastic_gas_keeps_its_energy_and_momentum(scree, shape):
    described = {**gas(SHAPES[shape], "periodic", 0.3), "contact": HARD, "outputs": ["log"]}
    start = np.array([particle["velocity"] for particle in described["sources"][0]["particles"]])
    end = scree.run(described)
    assert np.linalg.norm(end.velocity - start, axis=1).min() > 0.1
    assert end.log["kinetic_energy"] == approx(end.log["kinetic_energy"][0], rel=1e-9, abs=0)
    assert end.velocity.sum(0) == approx(start.sum(0), abs=1e-11)
    assert end.summary["peak_overlap"] < (1e-12 if shape == "sphere" else 4e-4)


@pytest.mark.long
def test_a_cooling_gas_follows_haffs_law_at_enskogs_rate(scree, tmp_path):
    count, solids, e, d = 12**3, 0.05, 0.9, 0.01
    side = d * (np.pi / 6 * count / solids) ** (1 / 3)
    velocity = np.random.default_rng(1).normal(size=(count, 3))
    table = np.c_[(np.array(list(np.ndindex(12, 12, 12))) + 0.5) * side / 12, velocity - velocity.mean(0)]
    np.savetxt(tmp_path / "gas.csv", table, delimiter=",", header="x,y,z,vx,vy,vz", comments="")

    def run(path, restitution, duration):
        cell = {"type": "periodic", "min": STILL, "max": [side] * 3}
        source = {"type": "file", "path": path, "species": "p"}
        stuff = material(restitution=restitution, friction=0)
        return scree.run(
            rigid(
                SPHERE,
                None,
                stuff,
                gravity=STILL,
                boundaries=[cell],
                sources=[source],
                time={"duration": duration},
                outputs=["log"],
            )
        )

    mixed = run("gas.csv", 1, 0.05)
    log = run(mixed.folder / "final.csv", e, 0.4).log
    temperature = 2 / 3 * log["kinetic_energy"][0] / mixed.final["mass"].sum()
    collisions = 4 * count / side**3 * d**2 * (1 - solids / 2) / (1 - solids) ** 3 * np.sqrt(np.pi * temperature)
    rate = np.polyfit(log["time"], np.sqrt(log["kinetic_energy"][0] / log["kinetic_energy"]), 1)[0]
    print(f"Haff's rate is {rate / ((1 - e * e) * collisions / 6):.4f} of Enskog's")
    assert rate == approx((1 - e * e) * collisions / 6, rel=0.05)


@pytest.mark.parametrize("shape, step", [("sphere", 1e-3), ("cylinder", 5e-5), ("ring", 5e-5), ("capsule", 4e-5)])
def test_a_fast_pellet_cannot_cross_a_thin_plate(scree, tmp_path, shape, step):
    """In one step each moves at least four times the plate's thickness."""
    (tmp_path / "plate.csv").write_text("x,y,z\n0,0,0\n")
    for turn in np.random.default_rng(4).normal(size=(4, 4)):
        described = rigid(
            SHAPES[shape],
            [{"position": [0, 0, 0.037], "velocity": [0, 0, -50], "orientation": turn}],
            material(restitution=0.6),
            boundaries=[{"type": "fixed_particles", "species": "plate", "path": "plate.csv"}],
            time={"duration": 0.003, "step": step},
        )
        described["species"]["plate"] = {"material": "m", "shape": {"type": "box", "size": [0.2, 0.2, 0.0005]}}
        end = scree.run(described)
        assert end.position[0, 2] > 0.003 and end.summary["kinetic_energy"] < end.final["mass"][0] * 50**2 / 2


def test_a_step_too_long_to_follow_a_turning_body_is_refused(scree):
    assert "limit" in scree.refuse(poured(SHAPES["ring"], 5, contact=HARD, time={"duration": 1, "step": 0.01}))


def test_overlap_is_removed_without_giving_speed(scree):
    particles = [{"position": [0.009 * k, 0, 0]} for k in range(3)]
    end = scree.run(rigid(SPHERE, particles, gravity=STILL, time={"steps": 100, "step": 1e-4}))
    assert end.summary["kinetic_energy"] == 0 and end.summary["max_overlap"] < 5e-6


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.long
def test_every_shape_settles_with_little_overlap(scree, shape):
    end = scree.run(poured(SHAPES[shape], 30, contact=HARD, outputs=["contacts"]))
    check_settled(end, 30)
    assert end.summary["max_overlap"] < 0.001 * 0.01
    on_tube = sum(float(row["fz"]) for row in end.rows("contacts.csv") if row["boundary"])
    assert on_tube == approx(-end.summary["boundaries"]["tube"]["force"][2])
    if shape in ("cylinder", "ring", "lobed", "perforated"):
        assert oracle.deepest_overlap(SHAPES[shape], end, 0.035) < 0.1


def same_bits(scree, described):
    runs = ((1, 0.3), (3, 0.08))
    ends = [scree.run(described, "--threads", threads, "--set", f"contact.skin={skin}") for threads, skin in runs]
    assert ends[0].final_bytes == ends[1].final_bytes
    return ends[0]


def test_the_bits_of_a_pour_depend_on_neither_threads_nor_lists(scree):
    end = same_bits(scree, poured(SHAPES["cylinder"], 200, 0.08, contact=HARD, time={"duration": 0.3}))
    assert end.summary["boundaries"]["tube"]["force"][2] < 0


def test_nor_do_those_of_an_island_that_the_threads_share(scree):
    random = np.random.default_rng(1)
    particles = [
        {"position": 0.0102 * np.add(index, 0.5), "velocity": random.normal(0, 0.1, 3)}
        for index in np.ndindex(12, 12, 8)
    ]
    walls = {"type": "box", "min": STILL, "max": [0.1224, 0.1224, 1]}
    end = same_bits(scree, rigid(SPHERE, particles, boundaries=[walls], time={"duration": 0.06}, outputs=["contacts"]))
    assert len(end.rows("contacts.csv")) > 1152


def test_an_integrator_that_it_would_ignore_is_refused(scree):
    assert "cannot honour the integrator 'half_step'" in scree.refuse(
        poured(SPHERE, 5, contact=HARD, integrator="half_step")
    )


def balls(solver, rows, stuff, **keys):
    """Each row is a diameter, a height and a speed upward."""
    species = {
        f"s{k}": {"material": "m", "shape": {"type": "sphere", "diameter": row[0]}} for k, row in enumerate(rows)
    }
    sources = [
        {"type": "list", "species": name, "particles": [{"position": [0, 0, z], "velocity": [0, 0, v]}]}
        for name, (_, z, v) in zip(species, rows)
    ]
    return scene(
        None, None, stuff, species=species, sources=sources, boundaries=["plane"], contact={"solver": solver}, **keys
    )


@pytest.mark.parametrize("solver", ["hard", "hybrid"])
def test_a_light_ball_bears_a_heavy_one(scree, solver):
    end = scree.run(balls(solver, [(0.01, 0.005, 0), (0.2, 0.21, 0)], material(), time={"until": "settled"}))
    check_settled(end, 2)
    assert end.summary["peak_overlap"] < 0.005 * 0.01 and end.summary["max_overlap"] < 0.001 * 0.01


@pytest.mark.parametrize("solver", ["hard", "hybrid"])
@pytest.mark.parametrize(
    "rows", [[(0.01, 0.008, 0), (0.1, 0.07, -1)], [(0.003, 0.02, 0), (0.01, 0.03, 0), (0.03, 0.06, 0), (0.1, 0.14, -1)]]
)
def test_light_balls_driven_into_a_wall_lose_nothing_and_do_not_enter_it(scree, solver, rows):
    described = balls(
        solver, rows, {**ELASTIC, "youngs_modulus": 1e11}, gravity=STILL, time={"duration": 0.1}, outputs=["log"]
    )
    end = scree.run(described)
    assert end.summary["kinetic_energy"] == approx(end.log["kinetic_energy"][0], rel=1e-9 if solver == "hard" else 0.02)
    assert end.velocity[-1, 2] > 0 and end.summary["peak_overlap"] < (1e-9 if solver == "hard" else 1e-4)

"""The outputs for mixers and silos."""
import numpy as np
import pytest

from equipment import BALL, D
from runner import G, material, scene

SMALL = {"type": "sphere", "diameter": 0.005}


def two_species(scree, places, is_first, outputs, velocities=0, second=BALL, **keys):
    rows = np.c_[places, 0 * places + velocities]
    lines = [f"{'p' if first else 'q'}," + ",".join(map(repr, row)) for first, row in zip(is_first, rows)]
    scree.write("species,x,y,z,vx,vy,vz\n" + "\n".join(lines), "bed.csv")
    described = scene(
        BALL,
        stuff=material(youngs_modulus=1e5),
        sources=[{"type": "file", "path": "bed.csv"}],
        outputs=outputs,
        **{"time": {"steps": 0}, "gravity": [0, 0, 0], "guards": {"start_overlap": 1}, **keys},
    )
    described["species"]["q"] = {"material": "m", "shape": second}
    return scree.run(described)


def lattice(*counts, pitch=D):
    return (np.indices(counts).reshape(3, -1).T + 0.5 - np.array(counts) / 2) * pitch


@pytest.mark.parametrize("by", ["number", "volume"])
@pytest.mark.parametrize("samples", ["cells", "probes"])
def test_the_lacey_index_is_0_when_separated_and_1_when_shuffled(scree, samples, by):
    places, output = lattice(24, 24, 24), [{"type": "mixing", "samples": samples, "by": by, "probes": 3000}]
    is_first = places[:, 0] < 0
    # A probe that lay across the interface would be mixed.
    apart = places + np.outer(~is_first, [0.04 * (samples == "probes"), 0, 0])
    assert two_species(scree, apart, is_first, output, second=SMALL).summary["mixing"]["lacey_index"] == pytest.approx(
        0, abs=1e-12
    )

    shuffled = np.random.default_rng(1).random(len(places)) < 0.3
    found = two_species(scree, places, shuffled, output, second=SMALL).summary["mixing"]
    independent = min(found["samples"], len(places) / 30)
    # The variance of K samples of n is known to sqrt(2 / K) of itself, and that is 1 / n of the separated variance.
    error = np.sqrt(2 / independent) / 20 * (1 if by == "number" else 2.5)
    assert found["lacey_index"] == pytest.approx(1, abs=3 * error) and error < 0.015


def test_the_lacey_index_of_known_samples_and_its_fitted_rate(scree):
    """Two cells of 64 trade particles one by one, so that the index is known at each record."""
    places = np.zeros((128, 3))
    places[:, 1:] = 0.05 + 0.02 * np.c_[np.arange(128) % 16, np.arange(128) // 16]
    places[:, 0] = np.repeat([0.5, -0.5], 64)
    rate, traded = 2.0, np.arange(1, 25)
    # With j traded, the shares are j / 64 and 1 - j / 64, so 1 - (1 - j / 32)^2 is to be 1 - exp(-rate t).
    crossing = -2 * np.log(1 - (traded - 0.5) / 32) / rate
    velocities = np.zeros((128, 3))
    for first in (0, 64):
        way = 1 if first else -1
        places[first:][:24, 0], velocities[first:][:24, 0] = -way * 0.1 * crossing, way * 0.1
    result = two_species(
        scree,
        places,
        np.arange(128) < 64,
        [{"type": "mixing", "size": 1, "per_sample": 64}],
        velocities,
        time={"duration": 1.3},
    )
    rows = result.table("mixing.csv")
    share = np.searchsorted(crossing, rows["time"]) / 64
    assert rows["lacey_index"] == pytest.approx((0.25 - (share - 0.5) ** 2) / (0.25 - 0.25 / 128), abs=1e-9)
    assert result.summary["mixing"]["rate"] == pytest.approx(rate, rel=0.03)
    assert result.summary["mixing"]["limit"] == pytest.approx(1, abs=0.03)


def test_a_salt_lattice_has_its_shells_and_its_contacts(scree):
    places = lattice(8, 8, 8, pitch=0.00999)
    cell = {"type": "periodic", "min": [-0.03996] * 3, "max": [0.03996] * 3}
    is_first = np.indices((8, 8, 8)).sum(0).ravel() % 2 == 0
    result = two_species(
        scree, places, is_first, [{"type": "radial_distribution", "range": 0.018}, "coordination"], boundaries=[cell]
    )
    shells = {}
    for row in result.rows("radial_distribution.csv"):
        distance, pitch = float(row["distance"]), 0.018 / 100
        count = float(row["g"]) * 0.5 / 0.00999**3 * 4 * np.pi * (distance**2 + pitch**2 / 12) * pitch
        if count:
            shells[row["first"] + row["second"], round((distance / D) ** 2)] = count
    assert shells == pytest.approx({("pq", 1): 6, ("pp", 2): 12, ("qq", 2): 12, ("pq", 3): 8})
    assert result.summary["coordination"] == {"number": 6, "unlike_share": 1, "species": {"p": 6, "q": 6}}


def test_a_bed_with_free_sides_has_g_of_1_far_off_and_its_shares_by_radius(scree):
    places = np.random.default_rng(2).uniform(-1, 1, (6000, 3))
    output = {"type": "radial_distribution", "range": 0.19, "axis": [0, 1, 0]}
    result = two_species(scree, 0.4 * places, np.hypot(places[:, 0], places[:, 2]) < 0.5, [output])
    shares = [
        (float(row["radius"]), float(row["share"])) for row in result.rows("radial_shares.csv") if row["species"] == "p"
    ]
    assert all(share == (radius < 0.2) for radius, share in shares if abs(radius - 0.2) > 0.015)
    result = two_species(scree, 0.4 * places, np.arange(6000) % 3 == 0, [output])
    far = [float(row["g"]) for row in result.rows("radial_distribution.csv") if float(row["distance"]) > 0.12]
    assert np.mean(far) == pytest.approx(1, abs=0.02)


def test_the_averaged_stress_in_a_stack_is_the_weight_above(scree):
    cell = {"type": "periodic", "axes": ["x", "y"], "min": [0, 0, 0], "max": [0.03, 0.03, 0.06]}
    output = {
        "type": "continuum",
        "cell": [0.03, 0.03, 0.02],
        "from": 0.2,
        "region": {"min": [0, 0, 0], "max": [0.03, 0.03, 0.06]},
    }
    described = scene(
        BALL,
        stuff=material(youngs_modulus=1e8),
        boundaries=[cell, "plane"],
        time={"duration": 0.25},
        outputs=[output],
        sources=[{"type": "lattice", "species": "p"}],
    )
    rows = scree.run(described).table("continuum.csv")
    assert rows["solid_fraction"] == pytest.approx(np.pi / 6)
    assert rows["stress_zz"] == pytest.approx(1500 * np.pi / 6 * G * (0.06 - rows["z"]), rel=0.005)


def test_the_averaged_velocity_and_the_stress_of_streams_that_pass_through_each_other(scree):
    places = lattice(2, 4, 2, pitch=0.02)
    is_first = np.isin(np.round(places[:, 1], 3), [-0.03, 0.01])
    cell = {"type": "periodic", "min": [-0.02, -0.04, -0.02], "max": [0.02, 0.04, 0.02]}
    result = two_species(
        scree,
        places,
        is_first,
        [{"type": "continuum", "cell": 1}],
        np.outer(0.1 + 0.4 * is_first, [1, 0, 0]),
        boundaries=[cell],
        time={"duration": 0.01},
    )
    row = result.table("continuum.csv")[0]
    assert row["vx"] == pytest.approx(0.3) and row["stress_xx"] == pytest.approx(
        1500 * row["solid_fraction"] * 0.2**2
    )
    assert "DIMENSIONS 2 2 2" in (result.folder / "continuum.vtk").read_text()


def test_the_dynamic_angle_is_the_slope_of_the_surface(scree):
    places = lattice(61, 1, 61, pitch=0.0101) + [0.002, 0, 0.001]
    slope = np.radians(25)
    places = places[
        (np.hypot(places[:, 0], places[:, 2]) < 0.29) & (places[:, 2] < -0.05 + places[:, 0] * np.tan(slope))
    ]
    drum = {"type": "drum", "radius": 0.3, "length": 0.02, "motion": {"spin": [0, -1, 0]}}
    result = two_species(scree, places, np.ones(len(places)), ["dynamic_angle"], boundaries=[drum], gravity=[0, 0, -G])
    assert result.summary["dynamic_angle"]["mean_deg"] == pytest.approx(25, abs=0.3)

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import cKDTree

from equipment import BALL
from runner import material, poured, scene

CUBE = {"min": [0, 0, 0], "max": [1, 1, 1]}
CELL = {"type": "periodic", "min": [0, 0, 0], "max": [0.06, 0.06, 0.06]}


def scattered(shape, **pour):
    """All at once, in a large box."""
    source = {"type": "pour", "species": "p", "region": CUBE, **(pour or {"count": 2000})}
    return scene(shape, stuff=material(youngs_modulus=1e6), gravity=[0, 0, 0], sources=[source], time={"steps": 0})


def at_start(shape, source, *boundaries):
    return scene(
        shape,
        stuff=material(youngs_modulus=1e6),
        boundaries=list(boundaries),
        sources=[{"species": "p", **source}],
        time={"steps": 0},
    )


def lognormal(mean, deviation):
    variance = np.log1p((deviation / mean) ** 2)
    return stats.lognorm(variance**0.5, scale=mean / np.exp(variance / 2))


@pytest.mark.parametrize("by", ["number", "mass"])
@pytest.mark.parametrize(
    "keys, curve",
    [
        ({"distribution": "uniform"}, stats.uniform(0.002, 0.004)),
        ({"distribution": "normal", "mean": "3 mm", "deviation": "1 mm"}, stats.norm(0.003, 0.001)),
        ({"distribution": "lognormal", "mean": "3 mm", "deviation": "1 mm"}, lognormal(0.003, 0.001)),
    ],
)
def test_diameters_follow_their_distribution_within_its_bounds(scree, keys, curve, by):
    final = scree.run(scattered({"type": "sphere", "diameter": {**keys, "min": "2 mm", "max": "6 mm", "by": by}})).final
    final.sort(order="diameter")
    weights = final["mass"] if by == "mass" else np.ones(len(final))
    expected = (curve.cdf(final["diameter"]) - curve.cdf(0.002)) / (curve.cdf(0.006) - curve.cdf(0.002))
    assert 0.002 < final["diameter"][0] and final["diameter"][-1] < 0.006
    assert np.cumsum(weights) / weights.sum() == pytest.approx(expected, abs=0.015)


def test_half_and_half_by_mass_is_eight_to_one_by_count(scree):
    classes = [{"value": "1 mm", "share": "50%"}, {"value": "2 mm", "share": "50%"}]
    radii = scree.run(scattered({"type": "sphere", "radius": {"classes": classes, "by": "mass"}}, count=900)).final[
        "bounding_radius"
    ]
    assert (
        np.sum(radii == 0.002) == pytest.approx(100, abs=2) and np.sum(radii == 0.001) + np.sum(radii == 0.002) == 900
    )

    described = scattered(BALL, mass="90 g", mix=[{"species": "p"}, {"species": "small"}], by="mass")
    described["species"]["small"] = {"material": "m", "shape": {"type": "sphere", "diameter": 0.005}}
    del described["sources"][0]["species"]
    result = scree.run(described)
    assert result.summary["species"]["small"]["count"] / result.summary["species"]["p"]["count"] == pytest.approx(
        8, rel=0.03
    )
    assert result.final["mass"].sum() == pytest.approx(0.09, abs=result.final["mass"].max() / 2)


@pytest.mark.parametrize(
    "table",
    [
        "length\n4\n4\n4\n6.5\n",
        "\ufeffBatch 7\r\n\r\nLength\r\n4\r\n6,5\r\n4\r\n4\r\n",
        "Share;Length\n25;6,5\n75;4\n0;9\n",
        "min\tmax\tcount\n4\t4\t3\n6.5\t6.5\t1\n",
    ],
)
def test_a_measured_table_gives_its_lengths(scree, table):
    (scree.folder / "lengths.csv").write_bytes(table.encode())
    described = scattered(
        {"type": "cylinder", "diameter": 0.002, "length": {"table": "lengths.csv", "units": "mm"}}, count=200
    )
    result = scree.run(described)
    lengths, counts = np.unique(result.final["length"], return_counts=True)
    assert lengths == pytest.approx([0.004, 0.0065]) and counts == pytest.approx([150, 50], abs=2)
    assert result.final["mass"] == pytest.approx(1500 * np.pi * 1e-6 * result.final["length"])
    assert scree.run(result.folder / "resolved.yaml").final_bytes == result.final_bytes


@pytest.mark.parametrize(
    "length, words",
    [
        ({"distribution": "normal", "mean": 0.004, "deviation": 0.001}, "needs a 'min', and a 'max'"),
        ({"distribution": "normal", "mean": 4, "deviation": 1, "min": "2 mm", "max": "6 mm"}, "almost none"),
        ({"min": 0.002, "max": 0.004}, "one of 'distribution', 'classes' and 'table'"),
        ({"table": "odd.csv"}, "odd.csv:1: the column 'percent' is none of"),
        ({"table": "negative.csv"}, "negative.csv:3: 'length' must be above 0"),
        ({"table": "plain.csv"}, "1,000 times as long"),
    ],
)
def test_a_faulty_distribution_is_refused(scree, length, words):
    for name, text in (("odd", "length,percent\n4,100\n"), ("negative", "length\n4\n-4\n"), ("plain", "length\n4\n")):
        scree.write(text, f"{name}.csv")
    assert words in scree.refuse(scattered({"type": "cylinder", "diameter": 0.002, "length": length}))


@pytest.mark.long
def test_layers_land_in_turn_and_reach_their_levels(scree):
    described = poured(
        {"type": "sphere", "diameter": 0.005}, 1, diameter=0.03, contact={"overlap": "2%"}, outputs=["bed"]
    )
    described["species"]["q"], described["time"] = described["species"]["p"], {"until": "poured"}
    described["sources"] = [
        {"type": "pour", "layers": [{"species": "p", "count": 60}, {"species": "q", "level": 0.04}]}
    ]
    result = scree.run(described)
    heights = result.final["z"]
    assert result.summary["species"]["p"]["count"] == 60 and np.quantile(heights[:60], 0.9) < np.quantile(
        heights[60:], 0.1
    )
    assert result.summary["bed"]["height"] == pytest.approx(0.04, abs=0.002)


@pytest.mark.long
def test_a_drum_is_filled_to_its_share(scree):
    drum = {"type": "drum", "diameter": 0.06, "length": 0.02}
    described = scene(
        {"type": "sphere", "diameter": 0.004},
        boundaries=[drum],
        contact={"overlap": "3%"},
        sources=[{"type": "pour", "species": "p", "fill": "50%"}],
        time={"until": "poured"},
    )
    # The centroid of a half disc.
    assert scree.run(described).final["z"].mean() == pytest.approx(-4 * 0.03 / (3 * np.pi), abs=0.0006)


def least_gap(result, box=None):
    radii, places = result.final["bounding_radius"], result.position % box if box else result.position
    distances, others = cKDTree(places, boxsize=box).query(places, 16)
    return np.min(distances[:, 1:] - radii[:, None] - radii[others[:, 1:]])


def test_a_periodic_packing_has_its_voidage_and_no_overlap(scree):
    sizes = {"distribution": "uniform", "min": 0.005, "max": 0.009}
    result = scree.run(at_start({"type": "sphere", "diameter": sizes}, {"type": "pack", "voidage": 0.38}, CELL))
    assert (
        1 - result.final["mass"].sum() / 1500 / 0.06**3 == pytest.approx(0.38, abs=0.001)
        and least_gap(result, 0.06) >= 0
    )


def test_a_packing_keeps_within_a_shape_and_a_container(scree):
    small, torus = {"type": "sphere", "diameter": 0.004}, {"type": "torus", "diameter": 0.06, "thickness": 0.02}
    result = scree.run(at_start(small, {"type": "pack", "voidage": 0.5, "within": torus, "translate": [0, 0, 1]}))
    x, y, z = result.position.T
    assert np.hypot(np.hypot(x, y) - 0.02, z - 1).max() <= 0.008 and least_gap(result) >= 0
    assert result.final["mass"].sum() / 1500 == pytest.approx(0.5 * 2 * np.pi**2 * 0.02 * 0.01**2, rel=0.003)

    hopper = {"type": "hopper", "diameter": 0.06, "orifice": 0.02, "angle": "45 deg", "height": 0.05}
    result = scree.run(at_start(small, {"type": "pack", "voidage": 0.5, "level": 0.02}, hopper))
    x, y, z = result.position.T
    assert np.min(0.01 + z - np.hypot(x, y)) / 2**0.5 > 0.00198 and result.summary["max_overlap"] == 0
    assert result.final["mass"].sum() / 1500 == pytest.approx(0.5 * np.pi / 3 * (0.03**3 - 0.01**3), rel=0.005)


@pytest.mark.parametrize(
    "shape, voidage",
    [
        ({"type": "cylinder", "diameter": 0.01, "length": 0.015}, 0.55),
        pytest.param({"type": "ring", "diameter": 0.01, "bore": 0.006, "length": 0.01}, 0.7, marks=pytest.mark.long),
    ],
)
def test_pellets_are_packed_with_no_overlap(scree, shape, voidage):
    result = scree.run(
        at_start(shape, {"type": "pack", "voidage": voidage}, {"type": "tube", "diameter": 0.06, "height": 0.06})
    )
    assert result.summary["max_overlap"] == 0
    assert 1 - result.final["mass"].sum() / 1500 / (np.pi / 4 * 0.06**3) == pytest.approx(voidage, abs=0.01)


def test_a_packing_that_is_too_dense_is_refused(scree):
    assert "jam before a voidage of 0.3" in scree.refuse(at_start(BALL, {"type": "pack", "voidage": 0.3}, CELL))


@pytest.mark.parametrize(
    "pattern, sides, fraction, neighbours",
    [
        ("cubic", [1, 1, 1], np.pi / 6, 6),
        ("body_centred", [4 / 3] * 3, np.pi * 3**0.5 / 8, 8),
        ("face_centred", [2, 2, 2], np.pi / 18**0.5, 12),
        ("hexagonal", [1, 3, 8 / 3], np.pi / 18**0.5, 12),
    ],
)
def test_a_lattice_fills_a_periodic_cell(scree, pattern, sides, fraction, neighbours):
    size = 0.03 * np.sqrt(sides)
    result = scree.run(at_start(BALL, {"type": "lattice", "pattern": pattern}, {**CELL, "max": size}))
    assert (
        result.final["mass"].sum() / 1500 / size.prod() == pytest.approx(fraction)
        and result.summary["max_overlap"] < 1e-12
    )
    places = result.position % size
    assert set(cKDTree(places, boxsize=size).query_ball_point(places, 0.0101, return_length=True)) == {neighbours + 1}


def test_a_lattice_that_does_not_fit_its_cell_leaves_a_gap_and_no_overlap(scree):
    result = scree.run(at_start(BALL, {"type": "lattice", "pattern": "face_centred"}, {**CELL, "max": [0.05] * 3}))
    assert least_gap(result, 0.05) > -1e-12 and len(result.final) > 100


@pytest.mark.parametrize(
    "source, words",
    [
        ({"type": "pour"}, "needs one of 'count', 'mass', 'level', 'fill' and 'duration'"),
        ({"type": "pour", "count": 5, "mass": 1}, "needs one of"),
        ({"type": "pour", "duration": 1}, "needs a 'rate'"),
        ({"type": "pour", "level": 40}, "over the container's height"),
        ({"type": "pour", "mass": "1 ug"}, "that makes 0 particles"),
        ({"type": "pour", "layers": [{"species": "p", "count": 1}]}, "with 'layers'"),
        ({"type": "lattice", "spacing": 0.009}, "at least 0.01 m"),
        ({"type": "lattice", "count": 100000}, "particles fit on the lattice"),
    ],
)
def test_an_amount_that_cannot_be_is_refused(scree, source, words):
    assert words in scree.refuse(at_start(BALL, source, {"type": "tube", "diameter": 0.045, "height": 0.1}))


def test_a_pour_follows_a_container_that_moves(scree):
    described = poured(BALL, 10, time={"duration": 0.6})
    described["sources"][0]["rate"], described["boundaries"][0]["motion"] = 25, {"velocity": [0.1, 0, 0]}
    end = scree.run(described)
    assert len(end.final) == 10 and np.abs(end.position[:, 0] - 0.06).max() < 0.013 and not end.stderr
    assert "ended before its source 'pour' had finished" in scree.run(described, "--set", "time.duration=0.1").stderr


@pytest.mark.parametrize(
    "boundaries, words",
    [
        (
            [{"type": "drum", "diameter": 0.1, "length": 0.03, "motion": {"froude": 0.3}}],
            "while a boundary tumbles the bed",
        ),
        (
            [
                {"type": "hopper", "diameter": 0.03, "orifice": 0.03, "height": 0.1},
                {"type": "outlet", "point": [0, 0, -0.01]},
            ],
            "short of its level",
        ),
    ],
)
def test_a_level_that_cannot_be_met_fails_the_run(scree, boundaries, words):
    described = poured(
        BALL,
        1,
        boundaries=boundaries,
        sources=[{"type": "pour", "species": "p", "level": 0.02}],
        time={"until": "poured"},
    )
    assert words in scree.run(described, status=1).stderr


@pytest.mark.parametrize(
    "heading", ["Length (mm);Share (%)", "length [mm];count", "LENGTH_MM;share", "length / mm;share"]
)
def test_a_heading_gives_a_tables_unit(scree, heading):
    scree.write(f"{heading}\n4,5;100\n", "lengths.csv")
    shape = {"type": "cylinder", "diameter": 0.002, "length": {"table": "lengths.csv"}}
    assert scree.run(scattered(shape, count=1)).final["mass"] == pytest.approx(1500 * np.pi * 1e-6 * 0.0045)
    assert "but the scene's 'units' says cm" in scree.refuse(
        scattered(shape), "--set", "species.p.shape.length.units=cm"
    )

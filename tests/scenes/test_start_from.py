"""A new scene that begins in another run's final state."""
import numpy as np
import pytest
from pytest import approx

from resuming import CHUTE, SCENES, SLAB
from runner import G, SHAPES, Result, material, poured, scene


def following(described, earlier, **keys):
    kept = {key: value for key, value in described.items() if key not in ("sources", "time", "stages", "outputs")}
    return {**kept, "start_from": earlier.folder.name, "time": {"steps": 0}, **keys}


@pytest.mark.parametrize("name", ["hard", "chute"])
def test_it_begins_where_the_other_ended(scree, name):
    first = scree.run({**SCENES[name], "outputs": []})
    second = scree.run(following(SCENES[name], first))
    assert second.final_bytes == first.final_bytes and second.summary["time"] == 0
    for boundary, now in second.summary["boundaries"].items():
        assert now.get("turn") == first.summary["boundaries"][boundary].get("turn")
        assert now.get("shift") == first.summary["boundaries"][boundary].get("shift")


@pytest.mark.parametrize("shape", ["sphere", "box"])
def test_friction_goes_on_holding(scree, shape):
    """The spring that holds a body on a slope is history. Without it, the body would start by sliding."""
    stuff = material(friction=0.8, youngs_modulus=1e6, rolling_friction=0.6)
    slope = scene(SHAPES[shape], [{"position": [0, 0, 0.005 if shape == "sphere" else 0.003]}], stuff,
                  gravity=[2, 0, -G], boundaries=["plane"], time={"duration": 1},
                  contact={"law": ["hertz_mindlin", "rolling_spring"]})
    first = scree.run(slope)
    second = scree.run(following(slope, first, time={"steps": 50}, outputs=[{"type": "log", "every": 1e-9}]))
    assert second.log["plane.force_x"] == approx(2 * first.final["mass"][0], rel=0.02)
    (first.folder / "final.csv").rename(scree.folder / "t.csv")
    bare = scree.run({**slope, "sources": [{"type": "file", "path": "t.csv"}], "time": {"steps": 0}})
    assert abs(bare.summary["boundaries"]["plane"]["force"][0]) < 0.2 * first.final["mass"][0]


def test_a_bed_stays_at_rest_keeps_its_stiffness_and_takes_more(scree):
    bed = poured(SHAPES["sphere"], 20, diameter=0.025, contact={"overlap": 0.02})
    first = scree.run({**bed, "time": {"steps": 5}})
    assert scree.call("run", first.folder, "--resume", "--set", "time.until=settled").returncode == 0
    first = Result(first.folder)
    still = scree.run(following(bed, first, time={"duration": 0.02}))
    assert np.abs(still.position - first.position).max() < 1e-5
    more = scree.run(following(bed, first, sources=[{"type": "pour", "species": "p", "count": 5}],
                               time={"until": "poured"}))
    assert more.final["id"].tolist() == list(range(25))
    first.folder.rename(scree.folder / "gone")
    assert scree.run(more.folder / "resolved.yaml").final_bytes == more.final_bytes


def test_bonds_come_along_and_broken_ones_stay_broken(scree):
    first = scree.run({**SLAB, "outputs": ["bonds"]})
    bond = {key: value for key, value in SLAB["bonds"][0].items() if key != "during"}
    later = following(SLAB, first, boundaries=SLAB["boundaries"][:2], bonds=[bond], outputs=["bonds"])
    second = scree.run(later)
    assert 0 < first.summary["bonds"]["intact"] == second.summary["bonds"]["made"] < first.summary["bonds"]["made"]
    assert second.table("bonds.csv")["rest_length"].tolist() == first.table("bonds.csv")["rest_length"].tolist()
    assert "bonds.0, of the type beam" in scree.refuse({**later, "bonds": [], "outputs": []})


def test_what_does_not_fit_is_refused(scree):
    first = scree.run({**CHUTE, "time": {"steps": 1}, "outputs": []})
    later = following(CHUTE, first)
    assert "another shape or size" in scree.refuse(later, "--set", "species.bead.shape.diameter=9 mm")
    assert "'bead'" in scree.refuse(later, "--set", "species.bead=null")
    assert "overlaps a wall" in scree.refuse(later, "--set", "boundaries.2.translate=[0, 0, 0.014]")
    assert "has moved 'fixed_particles'" in scree.refuse(later, "--set", "boundaries.1.layer.max.2=0.001")
    assert "not a checkpoint" in scree.refuse(later, "--set", "start_from=out1/final.csv")
    (first.folder / "final.h5").unlink()
    assert "checkpoint.h5" in scree.refuse(later)
    assert scree.run(later, "--set", "start_from=out1/checkpoint.h5").final_bytes == first.final_bytes

"""Whole beds. They take too long for every test run: scripts/validate runs them."""
import json
import subprocess

import pytest
import yaml
from pytest import approx

import meshes
import oracle
from runner import ROOT, SHAPES, poured, shared
from test_beds import check_settled

REACTOR = ROOT / "configs/reactor_fill.yaml"


def report(end, **figures):
    print(
        {
            **{key: end.summary[key] for key in ("time", "steps", "seconds", "max_overlap")},
            **end.summary.get("bed", {}),
            **figures,
        }
    )


def test_the_reactor_fill(scree):
    end = scree.run(REACTOR)
    check_settled(end, 1000)
    judged = json.loads(subprocess.check_output([shared("bench/bed.py"), "judge", "ring", end.folder / "final.csv"]))
    report(end, judged=judged)
    assert judged["escaped"] == 0 and judged["max_overlap_pct"] <= 0.6
    assert end.summary["bed"]["voidage"] == approx(judged["voidage"], abs=0.003)


def test_a_deep_bed_of_rigid_rings_does_not_sink(scree):
    end = scree.run(REACTOR, "--set", "contact.solver=hard", "--set", "time.duration=4.5")
    energy = end.log["potential_energy"][end.log["time"] >= 3.5]
    sunk = (energy[0] - energy[-1]) / (end.final["mass"].sum() * 9.81)
    report(end, sunk=sunk)
    assert abs(sunk) < 1e-6 and end.summary["max_overlap"] <= 1e-5


@pytest.mark.parametrize("name", ["lobed", "perforated", "stl"])
def test_the_reactor_fill_with_other_pellets(scree, tmp_path, name):
    exact = SHAPES.get(name, SHAPES["ring"])
    described = yaml.safe_load(REACTOR.read_text())
    described["species"]["ring"]["shape"] = (
        {"type": "mesh", "path": meshes.save(tmp_path / "ring.stl", meshes.ring(10, 6, 10, 96)), "units": "mm"}
        if name == "stl"
        else exact
    )
    end = scree.run(described)
    overlap = oracle.deepest_overlap(exact, end, 0.08)
    report(end, overlap_pct=overlap)
    check_settled(end, 1000)
    assert overlap <= 0.6


@pytest.mark.parametrize("mesh", ["horseshoe", "suzanne"])
def test_tori_and_meshes_come_to_rest(scree, mesh):
    settings = ["--set", f"species.mesh.shape.path={shared('data/meshes/suzanne.ply')}"] if mesh == "suzanne" else []
    end = scree.run(ROOT / "configs/tori_and_horseshoes.yaml", *settings)
    report(end, top=end.position[:, 2].max())
    check_settled(end, 50)
    assert end.summary["peak_overlap"] < 0.5  # the tube of a torus


@pytest.mark.parametrize("shape, count, diameter", [("sphere", 5000, 0.2), ("ring", 600, 0.08)])
def test_threads_give_the_same_bits(scree, shape, count, diameter):
    ends = [
        scree.run(poured(SHAPES[shape], count, diameter, time={"duration": 0.6}), "--threads", threads)
        for threads in (1, 2, 5)
    ]
    assert len({end.final_bytes for end in ends}) == 1

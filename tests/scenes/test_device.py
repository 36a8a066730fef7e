"""A device gives what the CPU gives, and repeats its own bits."""
import shutil

import numpy as np
import pytest
from pytest import approx

import oracle
import resuming
from devices import BASIC, THREADED, UNOPTIMISED, on_pocl
from runner import SHAPES, STILL, TEST_PLUGINS, Result, cases, material, poured
from test_beds import check_settled
from test_cohesion import BRIDGE, ROUGH, SCREENED, STUFF

BEAD = {"material": "m", "shape": resuming.BEAD}
CUBE = {"min": STILL, "max": [0.04] * 3}
STICKY = {"m": {**STUFF, "youngs_modulus": 2e6}}
BEAM = {"gap": 0.001, "youngs_modulus": 1e6, "normal_strength": 3e4, "shear_strength": 3e4}


def mix(names, **keys):
    return {"mix": [{"species": name} for name in names], "by": "number", **keys}


def species(*names):
    return {name: {"material": "m", "shape": SHAPES[name]} for name in names}


PELLETS = [name for name in SHAPES if name != "ellipsoid"]
# With the steps that the CPU takes first, so that there are contacts with a history.
KINDS = {
    "heat, fields and moving fixed spheres": (6000, {
        **resuming.CHUTE, "integrator": "half_step", "outputs": [],
        "fields": [{"type": "viscous_drag", "viscosity": 0.01}, {"type": "centrifugal", "spin": [0, 0, 2]}]}),
    "multi-spheres in a drum with lifters": (2500, {
        "materials": STICKY, "species": {"bead": BEAD, **species("multi_sphere")}, "integrator": "endpoint_euler",
        "contact": {"law": [{"type": "hooke", "stiffness": 2e3}, "rolling_constant", "twisting", BRIDGE]},
        "boundaries": resuming.drum("soft")["boundaries"],
        "sources": [{"type": "pack", "voidage": 0.8, **mix(["bead", "multi_sphere"])}]}),
    "charged spheres through a hopper onto a turntable": (2000, {
        "materials": STICKY, "species": {"bead": BEAD},
        "contact": {"law": ["hertz_mindlin", "dmt", ROUGH, SCREENED, "linear_cohesion"]},
        "boundaries": [{"type": "hopper", "diameter": 0.05, "height": 0.05, "orifice": 0.03, "angle": "45 deg"},
                       {"type": "plane", "point": [0, 0, -0.012], "motion": {"spin": [0, 0, 5]}}],
        "sources": [{"type": "lattice", "species": "bead",
                     "region": {"min": [-0.016, -0.016, 0.01], "max": [0.016, 0.016, 0.045]}}]}),
    "three kinds of bond, and JKR": (1200, {
        "materials": STICKY, "species": {"a": BEAD, "b": BEAD}, "contact": {"law": "jkr"},
        "boundaries": [{"type": "box", **CUBE}],
        "sources": [{"type": "pack", "voidage": 0.55, **mix("ab")}],
        "bonds": [{"type": "beam", "species": ["a", "a"], **BEAM},
                  {"type": "plastic_beam", "species": ["a", "b"], "yield_strength": 1e3, **BEAM},
                  {"type": "creeping_beam", "species": ["b", "b"], "viscosity": 1e5, **BEAM}]}),
    "sintering": (50, {
        "materials": {"m": {"density": 1e9, "surface_energy": 1.1, "boundary_diffusion": 1e-12}}, "gravity": STILL,
        "species": {"bead": BEAD}, "contact": {"law": {"type": "sintering", "gap": "5%"}},
        "boundaries": [{"type": "periodic", **CUBE}],
        "sources": [{"type": "pack", "species": "bead", "voidage": 0.5}]}),
    "a boulder among grains": (600, {
        "materials": {"m": material(youngs_modulus=1e6)},
        "species": {"grain": {"material": "m", "shape": {"type": "sphere", "diameter": 0.002}},
                    "boulder": {"material": "m", "shape": {"type": "sphere", "diameter": 0.03}}},
        "boundaries": [{"type": "box", **CUBE}],
        "sources": [{"type": "list", "species": "boulder",
                     "particles": [{"position": [0.02, 0.02, 0.0215], "velocity": [0, 0, -0.3]}]},
                    {"type": "lattice", "species": "grain", "region": {"min": STILL, "max": [0.04, 0.04, 0.0065]}}]}),
    "every shape, in a drum with an obstacle": (4000, {
        "materials": {"m": material(youngs_modulus=5e6)}, "species": species(*PELLETS), "contact": {"detector": "sdf"},
        "boundaries": [{**resuming.drum("soft")["boundaries"][0], "length": 0.04},
                       {"type": "obstacle", "shape": SHAPES["compound"], "translate": [0.005, 0, -0.015]}],
        "sources": [{"type": "pack", "voidage": 0.88, **mix(PELLETS)}]}),
}
SMALL = ["three kinds of bond, and JKR", "sintering", "a boulder among grains"]


def go_on(runner, folder, steps):
    done = runner.call("run", folder, "--resume", "--plugin-dir", TEST_PLUGINS, "--set", f"time.steps={steps}")
    assert done.returncode == 0 and "resuming" in done.stderr, done.stderr
    return Result(folder)


def assert_alike(seen, expected):
    assert seen.summary["steps"] == expected.summary["steps"] and len(seen.final) == len(expected.final)
    for name in expected.final.dtype.names:
        scale = np.nan_to_num(np.abs(expected.final[name])).max()
        assert seen.final[name] == approx(expected.final[name], rel=0, abs=1e-9 * scale, nan_ok=True), name
    for name, boundary in expected.summary.get("boundaries", {}).items():
        assert seen.summary["boundaries"][name]["force"] == approx(boundary["force"], rel=1e-9, abs=1e-12)


def copy_of(result, name):
    return shutil.copytree(result.folder, result.folder.parent / name)


@pytest.mark.parametrize("kind", cases(KINDS, lambda kind: kind.startswith(("multi", "charged"))))
def test_it_matches_the_cpu_for_100_steps_and_each_resumes_the_other(scree, kind):
    device, (lead, described) = on_pocl(scree.folder, THREADED | (UNOPTIMISED if kind in SMALL else {})), KINDS[kind]
    start = scree.run({**described, "time": {"steps": lead}, "outputs": ["contacts"]})
    assert len(start.rows("contacts.csv")) > 10
    cpu, there = (go_on(runner, copy_of(start, name), lead + 100) for runner, name in ((scree, "a"), (device, "b")))
    assert np.abs(cpu.velocity - start.velocity).max() > 1e-6 * np.abs(cpu.velocity).max()
    assert_alike(there, cpu)
    assert len(there.rows("contacts.csv")) == len(cpu.rows("contacts.csv"))
    assert_alike(go_on(scree, there.folder, lead + 110), go_on(scree, cpu.folder, lead + 110))


def test_where_only_arithmetic_acts_every_file_is_the_cpus(scree):
    """It has stages, bonds that break, and a free plunger."""
    device = on_pocl(scree.folder, THREADED | UNOPTIMISED)
    described = {**resuming.SLAB, "stages": [*resuming.SLAB["stages"][:2], {"name": "press", "duration": 0.04}]}
    cpu = scree.run(described)
    device.runs = 1
    assert cpu.summary["bonds"]["broken"] > 10
    resuming.assert_same_results(device.run(described).folder, cpu.folder)


def test_it_repeats_its_bits_whatever_the_threads_the_skin_and_the_stops(tmp_path):
    device = on_pocl(tmp_path, THREADED)
    described = {**KINDS["heat, fields and moving fixed spheres"][1], "time": {"steps": 6000}, "outputs": ["log"]}
    whole = device.run(described)
    assert whole.summary["particles"] > 0 and len(whole.rows("outflow.csv")) > 1
    device.environment["POCL_MAX_PTHREAD_COUNT"] = "5"
    part = device.run({**described, "time": {"steps": 4000}}, "--set", "contact.skin=3%")
    assert go_on(device, part.folder, 6000).final_bytes == whole.final_bytes


def test_it_pours_a_sound_bed_of_rings(scree):
    device = on_pocl(scree.folder, BASIC)
    end = device.run(poured(SHAPES["ring"], 60, outputs=["bed"]))
    check_settled(end, 60)
    assert oracle.deepest_overlap(SHAPES["ring"], end, 0.035) < 0.6
    # Benyahia and O'Neill's correlation for cylinders, with the bores added.
    between = 0.373 + 1.703 / (3.5 / 1.145 + 0.611) ** 2
    assert end.summary["bed"]["voidage"] == approx(1 - 0.64 * (1 - between), abs=0.04)
    scree.runs = 1
    assert scree.run(poured(SHAPES["ring"], 60)).final_bytes == end.final_bytes
    # A bed that dozes is handed over too.
    start = scree.run(poured(SHAPES["ring"], 60, time={"steps": end.summary["steps"] // 2}))
    steps = start.summary["steps"] + 100
    assert_alike(go_on(device, copy_of(start, "b"), steps), go_on(scree, copy_of(start, "a"), steps))

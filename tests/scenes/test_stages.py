import json

import numpy as np
import pytest
import yaml
from scipy.spatial.distance import pdist

from equipment import BALL, SOLVERS, D, one_ball
from runner import G, ROOT, Result, material, poured, scene


def gated(**keys):
    """A sphere rests on a gate, which opens over an outlet."""
    boundaries = [{"type": "plane", "name": "gate", "during": "rest"}, {"type": "outlet", "point": [0, 0, -0.1]}]
    stages = [{"name": "rest", "until": "settled"}, {"name": "fall", "duration": 0.1}]
    return one_ball([0, 0, D / 2], boundaries, None, stuff=material(), **{"stages": stages, **keys})


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_boundary_acts_only_in_its_stages_and_each_stage_has_results(scree, solver):
    result = scree.run(gated(contact={"solver": solver}, outputs=[{"type": "log", "during": "fall", "every": 0.02}]))
    stages, rested = result.summary["stages"], result.table("stages/rest/final.csv")
    assert stages["fall"]["start"] == stages["rest"]["duration"] > 0 and stages["fall"]["duration"] == pytest.approx(
        0.1
    )
    assert stages["rest"]["steps"] + stages["fall"]["steps"] == result.summary["steps"]
    assert result.final["z"] - rested["z"] == pytest.approx(-G * 0.1**2 / 2, rel=1e-6)
    assert result.table("stages/fall/log.csv")["time"] == pytest.approx(np.arange(6) * 0.02, abs=result.summary["step"])
    assert (result.folder / "stages/fall/final.csv").read_bytes() == result.final_bytes


def test_a_staged_run_repeats_from_its_resolved_scene_and_can_be_overwritten(scree):
    first = scree.run(gated(outputs=[{"type": "log", "during": ["rest", "fall"]}]))
    second = scree.run(first.folder / "resolved.yaml")
    for name in ("final.csv", "stages/rest/log.csv", "stages/fall/log.csv"):
        assert (first.folder / name).read_bytes() == (second.folder / name).read_bytes()
    assert (
        scree.call("run", scree.write(one_ball([0, 0, 1], [], 0.001)), "--out", first.folder, "--overwrite").returncode
        == 0
    )
    assert not (first.folder / "stages").exists()


def test_sources_begin_with_their_stages(scree):
    sources = [
        {"type": "list", "species": "p", "particles": [{"position": [0, 0, 1]}], "during": ["b", "c"]},
        {
            "type": "pour",
            "species": "p",
            "count": 1,
            "start": 0.02,
            "during": "c",
            "region": {"min": [1, 0, 1], "max": [1, 0, 1]},
        },
    ]
    stages = [{"name": name, "duration": 0.1, "step": 1e-4} for name in "abc"]
    result = scree.run(scene(BALL, stuff=material(youngs_modulus=1e5), sources=sources, stages=stages))
    assert [result.summary["stages"][name]["particles"] for name in "abc"] == [0, 1, 3]
    assert result.velocity[:, 2] == pytest.approx(-G * np.array([0.2, 0.1, 0.08]), abs=G * 1.1e-4)


def test_fixed_particles_come_and_go(scree):
    layer = {
        "type": "fixed_particles",
        "species": "p",
        "layer": {"min": [0, 0, 0], "max": [0.02, 0.02, 0]},
        "during": ["a", "c"],
    }
    stages = [{"name": "a", "duration": 0.05}, {"name": "b", "duration": 0.07}, {"name": "c", "steps": 1}]
    result = scree.run(one_ball([0.01, 0.01, D / 2**0.5], [layer], None, stuff=material(), stages=stages))
    assert [(result.folder / f"stages/{name}/fixed.csv").exists() for name in "abc"] == [True, False, True]
    assert result.velocity[0, 2] == pytest.approx(-G * 0.07, rel=0.01) and len(result.table("fixed.csv")) == 4


def test_a_wall_that_appears_inside_a_particle_stops_the_run(scree):
    described = gated()
    described["boundaries"].append({"type": "plane", "point": [0, 0, 0.004], "during": "fall"})
    assert "that this stage brings in overlaps the particle" in scree.run(described, status=1).stderr


def test_an_outlet_logs_its_flow_and_the_time_that_each_particle_took(scree):
    spout = {"min": [-0.05, -0.05, 0.2], "max": [0.05, 0.05, 0.2]}
    described = scene(
        BALL,
        stuff=material(youngs_modulus=1e5),
        boundaries=[{"type": "outlet", "point": [0, 0, 0]}],
        sources=[{"type": "pour", "species": "p", "mass_rate": "80 g/s", "duration": 0.5, "region": spout}],
        time={"until": "settled"},
        outputs=["residence"],
    )
    result = scree.run(described)
    mass, step = result.summary["species"]["p"]["mass"], result.summary["step"]
    taken, flow = result.summary["outflow"]["outlet"], result.table("outflow.csv")
    assert taken["count"] == round(0.04 / mass) == flow["count"][-1] and result.summary["escaped"] == 0
    assert taken["mass_rate"] == pytest.approx(0.08, rel=0.002)
    assert np.sum(flow["mass_rate"] * flow["time"][0]) == pytest.approx(taken["count"] * mass)
    assert result.table("residence.csv")["residence_time"] == pytest.approx(np.sqrt(0.4 / G), abs=step)
    assert result.summary["residence"]["mean"] == pytest.approx(np.sqrt(0.4 / G), abs=step)


def test_a_stored_run_is_analysed_with_its_walls_where_they_were(scree):
    lift = {"type": "plane", "motion": {"velocity": [0, 0, 0.05], "during": "rise"}}
    stages = [{"name": "rest", "until": "settled"}, {"name": "rise", "duration": 0.2}]
    result = scree.run(one_ball([0, 0, D / 2], [lift], None, stuff=material(), stages=stages, outputs=["trajectory"]))
    done = scree.call("analyse", result.folder, "--add", "{type: contacts, every: 0.02}")
    assert done.returncode == 0, done.stderr
    contacts, start = result.table("contacts.csv"), result.summary["stages"]["rise"]["start"]
    assert (
        contacts["z"] == pytest.approx(0.05 * np.maximum(contacts["time"] - start, 0), abs=1e-4) and len(contacts) > 10
    )
    assert Result(result.folder).summary["stages"] == result.summary["stages"]


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"time": {"duration": 1}}, "give 'time' or 'stages', not both"),
        ({"stages": [{"name": "rest"}]}, "a stage needs one of"),
        ({"stages": [{"name": "rest", "steps": 1}, {"name": "Rest", "steps": 1}]}, "two stages are named"),
        ({"stages": [{"name": "../rest", "steps": 1}]}, "also names a folder"),
        ({"outputs": [{"type": "log", "during": "fal"}]}, "did you mean 'fall'"),
        ({"outputs": [{"type": "summary", "during": "fall"}]}, "takes no 'during'"),
        ({"outputs": [{"type": "log", "during": "fall"}, {"type": "log", "during": ["rest", "fall"]}]}, "listed twice"),
    ],
)
def test_stages_that_make_no_sense_are_refused(scree, changes, words):
    assert words in scree.refuse(gated(**changes))


def test_included_files_fill_in_what_the_scene_leaves_out(scree):
    (scree.folder / "plant").mkdir()
    (scree.folder / "plant/floor.csv").write_text("x,y,z\n0,0,0\n")
    peg = {"type": "fixed_particles", "species": "p", "path": "floor.csv"}
    scree.write(
        {"include": "materials", "species": {"p": {"material": "steel", "shape": BALL}}, "boundaries": [peg]},
        "plant/rig.yaml",
    )
    described = {
        "include": ["plant/rig.yaml", "materials"],
        "materials": {"steel": {"density": 8000, "youngs_modulus": None}},
        "pairs": [{"materials": ["steel", "dosta_m1"], "friction": 0.7}],
        "sources": [{"type": "list", "species": "p", "particles": [{"position": [0, 0, 0.02]}]}],
        "time": {"steps": 1},
    }
    result = scree.run(described, "--set", "materials.steel.friction=0.1")
    resolved = yaml.safe_load((result.folder / "resolved.yaml").read_text())
    steel = resolved["materials"]["steel"]
    assert (steel["density"], steel["friction"], steel["restitution"]) == (8000, 0.1, 0.6) and float(
        steel["youngs_modulus"]
    ) < 1e10
    assert resolved["pairs"][0] == {"materials": ["steel", "dosta_m1"], "friction": 0.7, "restitution": 0.4}
    assert "include" not in resolved and scree.run(result.folder / "resolved.yaml").final_bytes == result.final_bytes


@pytest.mark.parametrize(
    "files, words",
    [
        ({"a.yaml": "material: {}"}, "a.yaml:1: an included file cannot hold 'material'; did you mean 'materials'"),
        ({"a.yaml": "materials: {x: {}}", "b.yaml": "materials: {x: {density: 1}}"}, "must not give it differently"),
        ({"a.yaml": "include: nothing.yaml"}, "cannot find"),
        ({"a.yaml": "include: metals"}, "the library has no"),
    ],
)
def test_a_faulty_include_is_refused(scree, files, words):
    assert words in scree.refuse({**gated(), "include": [scree.write(text, name) for name, text in files.items()]})


@pytest.mark.long
@pytest.mark.parametrize("name", ["drum", "blade_mixer", "double_cone", "silo", "calibration"])
def test_the_equipment_configs_run_each_stage(scree, name):
    path = ROOT / f"configs/{name}.yaml"
    stages = [{"name": stage["name"], "steps": 20} for stage in yaml.safe_load(path.read_text())["stages"]]
    summary = scree.run(path, "--set", f"stages={json.dumps(stages)}").summary
    assert list(summary["stages"]) == [stage["name"] for stage in stages] and summary["particles"] > 0


def test_stages_do_not_change_a_compound_motion(scree):
    motion = [{"spin": [np.pi, 0, 0], "velocity": [0.01, 0, 0]}, {"spin": [0, 0, np.pi], "centre": [0, 0, 0]}]
    tool = {"type": "obstacle", "shape": BALL, "translate": [0.1, 0, 0], "motion": motion}
    stages = [{"name": name, "duration": 0.5} for name in "ab"]
    end = scree.run(one_ball([0, 0, 1], [tool], None, stages=stages)).summary["boundaries"]["obstacle"]
    assert end["shift"] == pytest.approx([-0.21, 0, 0]) and np.abs(end["turn"]) == pytest.approx([0, 0, 1, 0])


def in_two_stages(second, first_ends):
    sources = [{"type": "pour", "species": "p", "count": 40, "during": "a"}, {"species": "p", "during": "b", **second}]
    described = poured(
        BALL, 1, 5.3 * D, sources=sources, stages=[{"name": "a", **first_ends}, {"name": "b", "until": "poured"}]
    )
    del described["time"]
    return described


@pytest.mark.long
def test_a_pour_to_a_level_waits_for_earlier_particles_to_land(scree):
    end = scree.run(in_two_stages({"type": "pour", "level": 4 * D}, {"until": "poured"}))
    assert 2 * end.position[:, 2].mean() == pytest.approx(4 * D, abs=0.3 * D)


def test_a_packing_in_a_later_stage_keeps_clear_of_the_bed_as_it_is_then(scree):
    end = scree.run(in_two_stages({"type": "pack", "voidage": 0.7, "level": 8 * D}, {"duration": 0.5}))
    assert len(end.final) > 30 and pdist(end.position).min() > 0.99 * D

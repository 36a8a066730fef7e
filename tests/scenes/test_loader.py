"""Broken plugin files, the versions that a scene requires, and the record of what made a result."""
import csv
import os

import h5py
import pytest

from authoring import changed, compile_plugin, template
from runner import SHAPES, TEMPLATE_PLUGINS, TEST_PLUGINS, scene

DROP = scene(SHAPES["sphere"], [{"position": [0, 0, 0.006]}], boundaries=["plane"], time={"steps": 5})
OWN_LAW = {**DROP, "contact": {"law": "my_plugin"}}
LAW = template("law")
EXPORT = "SCREE_EXPORT(&LAW.plugin);"


def built(text):
    return lambda path: compile_plugin(text, path)


def with_table(abi, revision):
    return built(changed(LAW, EXPORT, f"const scree_module_table scree_module = {{{abi}, {revision}, NULL}};"))


def at_start(code):
    return built("#include <stdlib.h>\n" + LAW + f"__attribute__((constructor)) static void start(void) {{ {code} }}")


BROKEN = {
    "text": (lambda path: path.write_text("not a plugin\n" * 20), "invalid ELF header"),
    "empty": (lambda path: path.touch(), "file too short"),
    "folder": (lambda path: path.mkdir(), "Is a directory"),
    "dangling": (lambda path: path.symlink_to("absent"), "No such file"),
    "cut_short": (lambda path: path.write_bytes((TEMPLATE_PLUGINS / "template_law.so").read_bytes()[:3000]),
                  "cut short"),
    "other_library": (built("int answer = 42;"), "lacks the symbol scree_module"),
    "open_symbol": (built(changed(LAW, "static void mix(", "double absent(double, double);\nstatic void mix(",
                                  "scree_damping_ratio", "absent")), "undefined symbol: absent"),
    "wrong_abi": (with_table(99, 0), "built for ABI 99, but this Scree has ABI 4"),
    "later_sdk": (with_table("SCREE_ABI", 99), "revision 99"),
    "no_plugins": (with_table("SCREE_ABI", 0), "lists no plugins"),
    "aborts": (at_start("abort();"), "crashes as it loads"),
    "exits": (at_start("_Exit(0);"), "ends the process"),
    "no_callback": (built(changed(LAW, ".bounds = bounds,", "")), "the law 'my_plugin': it lacks `bounds`"),
    "no_room": (built(changed(LAW, ", sizeof(settings)}", "}")), "'stiffness' lies outside"),
    "bad_stiffness": (built(changed(LAW, '= "stiffness"', '= "k"')), "no parameter or property"),
    "wrong_type": (built(changed(LAW, "double stiffness;", "float stiffness;")), "must be of the type `double`"),
    "twice": (built(changed(LAW, EXPORT, "SCREE_EXPORT(&LAW.plugin, &LAW.plugin);")), "two of the law"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named_and_stops_only_scenes_that_need_it(scree, name):
    make, cause = BROKEN[name]
    (scree.folder / "mine").mkdir()
    make(scree.folder / "mine/broken.so")
    assert scree.run(DROP, "--plugin-dir", "mine").stderr == ""
    listed, tested = scree.call("plugins", "--plugin-dir", "mine"), scree.call("plugin", "test", "mine/broken.so")
    assert (listed.returncode, tested.returncode) == (0, 2)
    for message in scree.refuse(OWN_LAW, "--plugin-dir", "mine"), listed.stderr, tested.stderr:
        assert "mine/broken.so: " in message and cause in message


def test_a_name_in_two_files_stops_only_scenes_that_use_it(scree):
    for name in "one", "two":
        compile_plugin(LAW, scree.folder / f"mine/{name}.so")
    scree.run(DROP, "--plugin-dir", "mine")
    clash = "the law 'my_plugin' is in mine/one.so, and also in mine/two.so"
    assert clash in scree.refuse(OWN_LAW, "--plugin-dir", "mine")
    assert clash in scree.call("plugins", "--plugin-dir", "mine").stderr
    assert scree.call("plugin", "test", "mine/two.so", "--plugin-dir", "mine").returncode == 0


def test_auto_does_not_pass_over_a_detector_whose_name_is_shared(scree):
    compile_plugin(template("detector").replace("my_plugin", "sdf"), scree.folder / "mine/sdf.so")
    scree.run(DROP, "--plugin-dir", "mine")
    rings = scene(SHAPES["ring"], [{"position": [0, 0, 0.01]}], boundaries=["plane"], time={"steps": 1})
    assert "also in mine/sdf.so" in scree.refuse(rings, "--plugin-dir", "mine")


def test_one_folder_named_twice_is_no_clash(scree):
    (scree.folder / "link").symlink_to(TEMPLATE_PLUGINS)
    scree.run(OWN_LAW, "--plugin-dir", TEMPLATE_PLUGINS, "--plugin-dir", "link")


def test_a_descriptor_that_ends_early_has_zero_for_the_rest(scree):
    text = changed(template("solver"), "{sizeof SOLVER,", "{offsetof(scree_solver, takes_loads),")
    compile_plugin(text, scree.folder / "mine/old.so")
    compile_plugin(template("field"), scree.folder / "mine/field.so")
    old = {**DROP, "contact": {"solver": "my_plugin", "law": {"type": "hooke", "stiffness": 1e4}}}
    scree.run(old, "--plugin-dir", "mine")
    dragged = {**old, "fields": [{"type": "my_plugin", "viscosity": 1}]}
    assert "cannot honour a field" in scree.refuse(dragged, "--plugin-dir", "mine")


@pytest.mark.parametrize("solver", ["hard", "hybrid"])
def test_impulses_stand_only_for_a_plain_law(scree, solver):
    compile_plugin(changed(LAW, ".is_plain = true,", ""), scree.folder / "mine/sticky.so")
    scree.run(OWN_LAW, "--plugin-dir", TEMPLATE_PLUGINS, "--set", f"contact.solver={solver}")
    assert "cannot honour the law" in scree.refuse(OWN_LAW, "--plugin-dir", "mine", "--set", f"contact.solver={solver}")


def test_a_missing_folder_in_the_variable_is_only_a_problem_for_what_is_not_found(scree):
    settings = {"env": {**os.environ, "SCREE_PLUGIN_PATH": "absent"}}
    assert scree.call("check", scree.write(DROP), **settings).returncode == 0
    message = scree.call("check", scree.write(OWN_LAW), **settings).stderr
    assert "--plugin-dir" in message and "not loaded: absent: cannot read" in message


def test_plugins_load_only_from_named_folders(scree):
    (scree.folder / "shapes.so").write_bytes((TEST_PLUGINS / "distance_only.so").read_bytes())
    assert "plain_ring" not in scree.call("plugins", env={**os.environ, "SCREE_PLUGIN_PATH": ":"}).stdout
    assert "plain_ring" in scree.call("plugins", env={**os.environ, "SCREE_PLUGIN_PATH": str(TEST_PLUGINS)}).stdout


@pytest.fixture(scope="module")
def versioned(tmp_path_factory):
    return compile_plugin(changed(LAW, '"0.1.0"', '"1.10.2"'), tmp_path_factory.mktemp("versioned") / "law.so").parent


@pytest.mark.parametrize("wanted, refusal", [
    ("my_plugin: 1.9", None),
    ("my_plugin: 1.10", None),
    ("law/my_plugin: '==1.10.2.0'", None),
    ("my_plugin: '>= 1.2, < 2', scree: 0.1, shape/box: 0", None),
    ("my_plugin: 1.11", "requires my_plugin 1.11 or later, but"),
    ("my_plugin: '>=1, <1.10'", "law.so has 1.10.2"),
    ("my_plugin: '!=1.10.2'", "law.so has 1.10.2"),
    ("scree: 99", "this installation has"),
    ("my_plugin: '1,2'", "a version such as"),
    ("my_plugin: latest", "a version such as"),
    ("my_plugin: ", "a version such as"),
    ("my_plugn: 1", "did you mean 'my_plugin'"),
    ("jkr_of_mine: 1", "not installed; give its folder"),
    ("box: 0.1", "ambiguous"),
])
def test_requires(scree, versioned, wanted, refusal):
    text = f"requires: {{{wanted}}}\n" + (scree.folder / scree.write(OWN_LAW)).read_text()
    if refusal:
        message = scree.refuse(text + "key_of_a_later_version: 1\n", "--plugin-dir", versioned)
        assert message.startswith("scene.yaml:1: ") and refusal in message
    else:
        first = scree.run(text, "--plugin-dir", versioned)
        assert scree.run(first.folder / "resolved.yaml", "--plugin-dir", versioned).final_bytes == first.final_bytes


def test_results_record_the_plugins_that_made_them(scree, versioned):
    result = scree.run({**OWN_LAW, "outputs": ["trajectory"]}, "--plugin-dir", versioned)
    own = scree.call("--version").stdout.split()[1]
    used = {"shape": ["sphere"], "detector": ["sphere"], "solver": ["soft"], "integrator": ["verlet"],
            "boundary": ["plane"], "source": ["list"], "output": ["final", "outflow", "summary", "trajectory"]}
    expected = {kind: dict.fromkeys(names, own) for kind, names in used.items()} | {"law": {"my_plugin": "1.10.2"}}
    assert (result.summary["version"], result.summary["plugins"]) == (own, expected)

    credits = {f"scree {own}"} | {f"{kind}/{name} {version}" for kind, group in expected.items()
                                  for name, version in group.items()}
    done = scree.call("compare", scree.write({"scene": "scene.yaml"}, "study.yaml"), "--plugin-dir", versioned)
    assert done.returncode == 0, done.stderr
    table = scree.folder / "runs/study/compare.csv"
    with h5py.File(result.folder / "trajectory.vtkhdf") as frames, open(table) as file:
        lines = [frames.attrs["made_by"].decode(), next(csv.DictReader(file))["made_by"],
                 (result.folder / "resolved.yaml").read_text().splitlines()[0].removeprefix("# Made by ")]
    assert [set(line.split(", ")) for line in lines] == [credits] * 3

"""Scenes and tables: what is accepted, and how the rest is refused."""

from random import Random

import pytest
from pytest import approx

from runner import PROGRAM, ROOT, SHAPES, scene

SCENE = """\
materials:
  alumina: {density: 1500, restitution: 0.3, friction: 0.3}
species:
  ring:
    material: alumina
    shape: {type: ring, diameter: 10 mm, bore: 6 mm, length: 10 mm}
boundaries:
  - {type: tube, diameter: 80 mm, height: 400 mm}
sources:
  - {type: pour, species: ring, count: 5}
time: {steps: 20}
"""


@pytest.mark.parametrize(
    "right, wrong, line, cause",
    [
        ("density", "densty", 2, "did you mean 'density'"),
        ("density: 1500, ", "", 2, "needs 'density'"),
        (", friction: 0.3", "", 2, "needs 'friction'"),
        ("friction: 0.3", "friction: 0.3, friction: 0.4", 2, "repeated"),
        ("friction: 0.3", "friction: 0,3", 2, "decimal comma"),
        ("friction: 0.3", "friction: 30 deg", 2, "pure number"),
        ("restitution: 0.3", "restitution: 1.3", 2, "from 0 to 1"),
        ("density: 1500", "density: 1e308 g/cm3", 2, "too large"),
        ("density: 1500", "density: *heavy", 2, "no anchor"),
        ("time:", "checkpoint: off\ntime:", 11, "or never"),
        ("density: 1500", "density: .nan", 2, "not a number"),
        ("material: alumina", "material: alumnia", 5, "did you mean 'alumina'"),
        ("type: ring", "type: rign", 6, "did you mean 'ring'"),
        ("bore: 6 mm", "bore: 3-5 mm", 6, "one number and one unit"),
        ("bore: 6 mm", "bore: 6 kg", 6, "cannot be converted to m"),
        ("bore: 6 mm", "bore: 6 mmm", 6, "unknown unit"),
        ("bore: 6 mm", "bore: 12 mm", 6, "under the diameter"),
        ("bore: 6 mm", "bore: 6 mm, radius: 5 mm", 6, "not both"),
        ("diameter: 10 mm, bore: 6 mm, length: 10 mm", "diameter: 10, bore: 6, length: 10", 6, "in metres"),
        ("height: 400 mm", "height: -1", 8, "above 0"),
        ("count: 5", "count: 2.5", 10, "whole number"),
        ("count: 5", "count: 1.000", 10, "ambiguous"),
        ("count: 5", "count: 5, rate: 1e6", 10, "rate"),
        ("{steps: 20}", "{steps: 20, duration: 1}", 11, "not both"),
        ("{steps: 20}", "{step: 1e-6}", 11, "needs one of"),
        ("{steps: 20}", "{steps: 20, step: 1 ms}", 11, "stability limit"),
        ("time:", "\ttime:", 11, "not valid YAML"),
        ("time:", "contact: {detector: sphere}\ntime:", 11, "a ring is not one"),
        ("time:", "contact: {law: [hooke, hertz_mindlin]}\ntime:", 11, "earlier law"),
        ("time:", "outputs: [log, log]\ntime:", 11, "twice"),
        ("time:", "---\ntime:", 12, "second YAML document"),
    ],
)
def test_bad_input_names_the_line_and_the_cause(scree, right, wrong, line, cause):
    message = scree.refuse(SCENE.replace(right, wrong))
    assert message.startswith(f"scene.yaml:{line}: ") and cause in message


@pytest.mark.parametrize(
    "usual, other",
    [
        ("\n", "\r\n"),
        ("materials:", "\ufeffmaterials:"),
        ("1500", "1.5 g/cm3"),
        ("1500", "1.5e3"),
        ("diameter: 80 mm", "radius: 40mm"),
        ("friction: 0.3", "<<: {friction: 30%}"),
        ("time:", "outputs:\npairs: []\ntime:"),
        ("alumina", "оксид"),
    ],
)
def test_other_spellings_give_the_same_run(scree, usual, other):
    expected, seen = scree.run(SCENE), scree.run(SCENE.replace(usual, other))
    assert seen.position == approx(expected.position, rel=1e-12) and seen.final["mass"] == approx(
        expected.final["mass"], rel=1e-12
    )


def test_utf_16_and_paths_in_any_language(scree):
    folder = scree.folder / "床 é"
    folder.mkdir()
    (folder / "таблица 1.csv").write_text("x,y,z,species\n0,0,0.1,кольцо\n")
    text = SCENE.replace("{type: pour, species: ring, count: 5}", "{type: file, path: таблица 1.csv}")
    (folder / "сцена.yaml").write_text(text.replace("  ring:", "  кольцо:"), encoding="utf-16")
    assert scree.call("run", "床 é/сцена.yaml", "--out", "結果").returncode == 0
    assert scree.call("run", "結果", "--resume", "--set", "time.steps=30").returncode == 0
    assert ",кольцо," in (scree.folder / "結果/final.csv").read_text()


@pytest.mark.parametrize("seed", range(12))
def test_any_mixture_of_habits_gives_the_same_table(scree, seed):
    random = Random(seed)
    names = ["x", "y", "z", "vx", "length"]
    rows = [[k + random.random(), *(random.uniform(-1, 1) for _ in range(3)), random.uniform(0.005, 0.02)]
            for k in range(4)]
    order, separator = random.sample(range(5), 5), random.choice(",;\t")
    mark, dress = random.choice(".,") if separator != "," else ".", random.choice(["{}", '"{}"', " {} "])
    lines = [[random.choice([str.upper, str.title, str])(names[k]) for k in order]]
    for row in rows:
        lines += [[""] * random.randrange(6)] * random.randrange(2)
        lines.append([random.choice(["{!r}", "{:.17e}", "{:.17E}"]).format(row[k]).replace(".", mark) for k in order])
    title = random.choice([[], ["Bed 7, second try; as measured"], ["Bed", ""]])
    text = random.choice(["\n", "\r\n", "\r"]).join(title + [separator.join(map(dress.format, line)) for line in lines])
    end = scree.run(from_table(scree, random.choice(["", "\ufeff"]) + text))
    assert end.columns(*names).tolist() == rows


def test_spin_in_hertz_is_not_taken_for_radians(scree):
    def spinning(rate):
        return scene(SHAPES["sphere"], [{"position": [0, 0, 0], "spin": [0, 0, rate]}], time={"steps": 0})

    assert scree.run(spinning("30 rpm")).spin[0, 2] == approx(3.14159265) and "rad/s" in scree.refuse(spinning("1 Hz"))


def test_set_overrides_any_key(scree):
    end = scree.run(
        SCENE,
        "--set",
        "sources.0.count=3",
        "--set",
        "time.duration=1 ms",
        "--set",
        "contact.law=hooke",
        "--set",
        "contact.law.stiffness=1e4",
        "--set",
        "species.ring.shape.radius=4 mm",
    )
    assert (end.summary["particles"], end.summary["time"]) == (3, 0.001)
    assert end.summary["species"]["ring"]["volume"] == approx(3.14159265 * 7e-8)
    assert "nothing uses" in scree.refuse(SCENE, "--set", "materials.alumnia.friction=0.5")
    assert scree.refuse(SCENE, "--set", "sources.1.count=3").startswith("--set sources.1.count=3: ")


def test_a_stiffness_that_cannot_be_estimated_is_asked_for(scree):
    assert "youngs_modulus" in scree.refuse(
        scene(SHAPES["sphere"], [{"position": [0, 0, 0]}], gravity=[0, 0, 0], time={"steps": 1})
    )


def from_table(scree, text, species="p"):
    (scree.folder / "t.csv").write_text(text, newline="")
    return scene(SHAPES["cylinder"], sources=[{"type": "file", "path": "t.csv", "species": species}], time={"steps": 0})


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z,length\n0.5,1,2,0.02\n3,4,5,\n",
        "x,,y,z,length\r0.5,a note,1,2,0.02\r3,,4,5,\r",
        "\ufeffX;Y;Z;Length\r\n0,5;1;2;0,02\r\n3;4;5;\r\n;;;\r\n",
        "My bed\n\nlength\tz\ty\tx\n2e-2\t2\t1\t.5\n\n0.01\t5\t4\t3",
        '"x", "y", "z", "length",\n"0.5", 1, 2, 0.02,\n3, 4, 5, 0.01,\n',
    ],
)
def test_tables_as_people_save_them(scree, text):
    end = scree.run(from_table(scree, text))
    assert end.columns("x", "y", "z", "length").tolist() == [[0.5, 1, 2, 0.02], [3, 4, 5, 0.01]]
    assert end.final["mass"][0] == approx(2 * end.final["mass"][1])


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("x,y\n1,2\n", 1, "x, y and z"),
        ("x,y,z,lenght\n1,2,3,4\n", 1, "lenght"),
        ("x,y,z,qw\n1,2,3,1\n", 1, "qx"),
        ("x,y,z\n", 1, "no rows"),
        ("x,y,z\n1,2,3\n1,2\n", 3, "empty"),
        ("x,y,z\n1,5,2,3\n", 2, "4 values"),
        ("x;y;z\n1,5;1.234;0\n", 2, "ambiguous"),
        ("x,y,z,length\n1,2,3,-1\n", 2, "above 0"),
        ("x,y,z,species\n1,2,3,a\n4,5,6,b\n", 3, "both"),
        ("x,y,z\n1,2,nan\n", 2, "number"),
    ],
)
def test_bad_tables(scree, text, line, cause):
    message = scree.refuse(from_table(scree, text))
    assert message.startswith(f"t.csv:{line}: ") and cause in message


@pytest.mark.parametrize("config", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.name)
def test_every_config_checks(scree, config):
    done = scree.call("check", config)
    assert done.returncode == 0 and all(
        word in done.stdout for word in ("detector", "time step", "steps", "memory")
    ), done.stderr
    assert not list(scree.folder.iterdir())


def test_plugins_lists_parameters_with_units_and_defaults(scree):
    assert "perforated" in scree.call("plugins").stdout
    assert (
        "N/m" in scree.call("plugins", "hooke").stdout
        and "default 0.3" in scree.call("plugins", "hertz_mindlin").stdout
    )
    done = scree.call("plugins", "hoke")
    assert done.returncode == 2 and "hooke" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["rnu"],
        ["run"],
        ["run", "absent.yaml"],
        ["run", "."],
        ["run", PROGRAM],
        ["check", "a", "b"],
        ["run", "a", "--threads", "0"],
        ["run", "a", "--fast"],
        ["check", "a", "--out", "b"],
    ],
)
def test_bad_commands(scree, arguments):
    done = scree.call(*arguments)
    assert done.returncode == 2 and done.stderr and not done.stdout and not list(scree.folder.iterdir())

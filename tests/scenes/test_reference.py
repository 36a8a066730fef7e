"""What is generated from the declarations, and what must keep up with the command line."""
import json
import re
import subprocess

import jsonschema
import pytest
import yaml

from authoring import KINDS
from runner import BUILD, PROGRAM, ROOT, SHAPES, TEMPLATE_PLUGINS, plain, poured

SCHEMA = json.loads((BUILD / "share/scree/scene.schema.json").read_text())


def test_the_reference_page_is_up_to_date(scree):
    assert (ROOT / "docs/reference.md").read_text() == scree.call("plugins", "--markdown").stdout, \
        "run: build/bin/scree plugins --markdown > docs/reference.md"


def test_the_schema_takes_real_scenes(scree):
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    valid = jsonschema.Draft7Validator(SCHEMA)
    for file in (ROOT / "configs").glob("*.yaml"):
        valid.validate(yaml.safe_load(file.read_text()))
    for shape in [*SHAPES.values(), {"type": "sphere", "radius": "5 mm"}]:
        valid.validate(plain(poured(shape, 1)))
    result = scree.run(poured(SHAPES["compound"], 1, time={"steps": 1}, outputs=["log"], contact={"law": ["hooke"]}))
    valid.validate(yaml.safe_load((result.folder / "resolved.yaml").read_text()))


def test_the_schema_takes_in_other_plugins(scree):
    wider = json.loads(scree.call("plugins", "--schema", "--plugin-dir", TEMPLATE_PLUGINS).stdout)
    for kind in KINDS:
        described = yaml.safe_load((ROOT / "sdk/templates" / kind / "scene.yaml").read_text())
        jsonschema.Draft7Validator(wider).validate(described)
        assert not jsonschema.Draft7Validator(SCHEMA).is_valid(described)


@pytest.mark.parametrize("changes", [
    {"gravty": [0, 0, 1]},
    {"gravity": [0, 1]},
    {"materials": {"m": {"density": 1500, "restitution": 2, "friction": 0.3}}},
    {"species": {"p": {"material": "m", "shape": {"type": "ring", "diameter": 0.01, "length": 0.01}}}},
    {"species": {"p": {"material": "m", "shape": {"type": "sphere", "diameter": "wide"}}}},
    {"boundaries": ["tube"]},
    {"contact": {"law": {"type": "hooke", "stifness": 1}}},
    {"outputs": [{"type": "bed", "every": 1}]},
])
def test_the_schema_refuses_what_the_program_does(scree, changes):
    described = poured(SHAPES["sphere"], 1, **changes)
    scree.refuse(described)
    assert not jsonschema.Draft7Validator(SCHEMA).is_valid(plain(described))


def complete(*words, folder=None):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _scree; printf "%s\\n" "${COMPREPLY[@]}"'
    return set(subprocess.check_output(["bash", "-c", script, ROOT / "packaging/scree.bash", PROGRAM, *words],
                                       text=True, cwd=folder).splitlines())


def test_the_man_page_and_completion_follow_the_usage(scree):
    usage = scree.call("--help").stdout
    page = subprocess.run(["man", "--warnings", "-l", BUILD / "packaging/scree.1"], capture_output=True, text=True)
    assert not page.stderr and set(re.findall(r"--[a-z-]+", usage)) <= set(re.findall(r"--[a-z-]+", page.stdout))
    for command, rest in re.findall(r"^(?:Usage:)? +scree ([a-z ]+) (.*)", usage, re.M):
        *before, last = command.split()
        assert command in page.stdout and last in complete(*before, "")
        assert set(re.findall(r"--[a-z-]+", rest)) <= complete(*command.split(), "--")
    assert complete("plugin", "new", "") == set(KINDS) and complete("plugins", "hoo") == {"hooke"}
    for name in "a bed.yaml", "a note.txt":
        (scree.folder / name).touch()
    assert complete("run", "a", folder=scree.folder) == {"a bed.yaml"}


@pytest.mark.parametrize("arguments, words", [
    (["lwa", "mine"], "did you mean 'law'"),
    (["law", "my-law"], "letters, digits and _"),
    (["law", "../mine"], "letters, digits and _"),
    (["law", "test"], "reserved"),
    (["law", "hooke"], "already"),
    (["law", "taken"], "File exists"),
    (["law"], "a kind and a name"),
])
def test_plugin_new_refuses(scree, arguments, words):
    (scree.folder / "taken").mkdir()
    done = scree.call("plugin", "new", *arguments)
    assert done.returncode == 2 and words in done.stderr and [p.name for p in scree.folder.rglob("*")] == ["taken"]

"""Input past a stated limit is refused by name, with 2 GB of memory and a few seconds of processor time."""
import resource
import struct

import pytest

from runner import SHAPES, STILL, material, poured, scene

pytestmark = pytest.mark.long  # the sanitizers need far more address space
BALL = SHAPES["sphere"]


def capped(scree, described, command="check"):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return scree.call(command, scree.write(described), preexec_fn=cap)


def refusal(scree, described):
    done = capped(scree, described)
    assert done.returncode == 2, done.stderr
    return done.stderr


def laughs(first):
    return f"a0: &a0 {first}\n" + "".join(f"a{k + 1}: &a{k + 1} [{f'*a{k}, ' * 10}]\n" for k in range(12))


YAML = {
    "nesting": (lambda: "[" * 10**6, "nested over 32 deep"),
    "nested aliases": (lambda: "a0: &a0 [x]\n" + "".join(f"a{k + 1}: &a{k + 1} [*a{k}]\n" for k in range(99)),
                       "nested over 32 deep"),
    "aliases": (lambda: laughs("x"), "4000000 values"),
    "long aliases": (lambda: laughs("x" * 10**6), "64 MB"),
    "an alias of itself": (lambda: "a: &a [*a]", "no anchor"),
    "size": (lambda: ("#" * 99 + "\n") * 650000, "at most 64 MB"),
    "values": (lambda: "[" + "1," * 4100000 + "]", "4000000 values"),
    "keys": (lambda: "".join(f"k{k}: 1\n" for k in range(10**5)), "at most 2000 keys"),
}


@pytest.mark.parametrize("name", YAML)
def test_yaml(scree, name):
    make, cause = YAML[name]
    message = refusal(scree, make())
    assert message.startswith("scene.yaml:") and cause in message


WIDE = {"min": STILL, "max": [100, 100, 100]}


@pytest.mark.parametrize("keys, cause", [
    ({"sources": [{"type": "pour", "species": "p", "count": 10**12}]}, "to 2e+08"),
    ({"sources": [{"type": "pour", "species": "p", "count": 150000000}] * 2}, "at most 200000000"),
    ({"sources": [{"type": "pour", "species": "p", "count": 10**8}]}, "GB of memory"),
    ({"sources": [{"type": "pour", "species": "p", "mass": 1e12}]}, "particles"),
    ({"sources": [{"type": "lattice", "species": "p", "region": WIDE}], "boundaries": []}, "sites"),
    ({"sources": [{"type": "pack", "species": "p", "voidage": 0.5, "region": WIDE}], "boundaries": []}, "20000000"),
    ({"outputs": [{"type": "continuum", "cell": 1e-6}]}, "cells"),
    ({"outputs": [{"type": "voxels", "size": 1e-7}]}, "voxels"),
    ({"species": {"p": {"material": "m", "shape": {**SHAPES["mesh"], "cell": 1e-7}}}}, "nodes"),
    ({"boundaries": ["plane"] * 1001}, "at most 1000"),
])
def test_counts_and_grids(scree, keys, cause):
    assert cause in refusal(scree, {**poured(BALL, 5), **keys})


@pytest.mark.parametrize("name, start, size, cause", [
    ("t.csv", b"x,y,z\n", 21 * 10**9, "at most 20 GB"),
    ("t.csv", b"x,y,z\n", 3 * 10**9, "not UTF-8"),
    ("t.csv", b"x,y,z\n" + b"1" * 10**5, None, "a line can have at most"),
    ("t.csv", b"x,y,z\n0,0," + b"0" * 300 + b"1", None, "a value can have at most"),
    ("m.stl", bytes(80) + struct.pack("<I", 6000000), 84 + 50 * 6000000, "at most 5000000 triangles"),
    ("m.stl", bytes(80) + struct.pack("<I", 4000000000), 184, "m.stl"),
], ids=range(6))
def test_files(scree, name, start, size, cause):
    with open(scree.folder / name, "wb") as file:
        file.write(start)
        file.truncate(size)  # a hole, which takes no room
    reads = {"sources": [{"type": "file", "path": name, "species": "p"}]} if name == "t.csv" else {
        "boundaries": [{"type": "mesh", "path": name}]}
    assert cause in refusal(scree, {**poured(BALL, 5), **reads})
    (scree.folder / name).unlink()


@pytest.mark.parametrize("far", [[1e6, 1e6, 1e6], [-1e30, -1e30, -1e30]])
def test_one_particle_far_away_costs_the_rest_nothing(scree, far):
    """All pairs of so many would take far longer than the cap allows."""
    (scree.folder / "t.csv").write_text("x,y,z\n" + ",".join(map(str, far)))
    block = {"type": "lattice", "species": "p", "region": {"min": STILL, "max": [0.55] * 3}}
    described = scene(BALL, stuff=material(youngs_modulus=1e6), gravity=STILL, time={"steps": 1}, checkpoint="never",
                      sources=[block, {"type": "file", "path": "t.csv", "species": "p"}])
    done = capped(scree, described, "run")
    assert done.returncode == 0 and f"{55**3 + 1} particles" in done.stderr, done.stderr


@pytest.mark.parametrize("size", [1e-120, 1e120])
def test_a_shape_whose_volume_no_number_holds(scree, size):
    described = scene({"type": "box", "size": size}, [{"position": STILL}], time={"steps": 1})
    assert "from 1e-12 to 1e9 m" in scree.refuse(described)

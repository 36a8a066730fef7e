"""Runs the built program on scenes given as dictionaries, and reads what it wrote."""
import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.spatial.transform import Rotation

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SCREE_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin" / "scree"
TEST_PLUGINS = BUILD / "test_plugins"
TEMPLATE_PLUGINS = BUILD / "templates"
BUILT_IN = BUILD / "lib/scree/built-in"
G = 9.81
STILL = [0, 0, 0]
INTEGRATORS = ["verlet", "half_step", "endpoint_euler"]
LAWS = ["hertz_mindlin", "hooke"]
SHAPES = {
    "sphere": {"type": "sphere", "diameter": 0.01},
    "cylinder": {"type": "cylinder", "diameter": 0.01, "length": 0.01},
    "ring": {"type": "ring", "diameter": 0.01, "bore": 0.006, "length": 0.01},
    "lobed": {"type": "lobed", "lobes": 3, "diameter": 0.01, "lobe_diameter": 0.005, "length": 0.012},
    "perforated": {"type": "perforated", "holes": 4, "diameter": 0.01, "bore": 0.0028, "length": 0.008},
    "torus": {"type": "torus", "diameter": 0.012, "thickness": 0.004},
    "mesh": {"type": "mesh", "path": str(ROOT / "configs/meshes/horseshoe.obj"), "scale": 0.005},
    "box": {"type": "box", "size": [0.01, 0.008, 0.006]},
    "polyhedron": {
        "type": "polyhedron",
        "vertices": 0.001
        * np.array([[6, 0, 1], [-5, 2, 0], [1, 5, 1], [0, -5, 2], [1, 1, 6], [0, -1, -5], [4, 4, -3], [-3, -4, -3]]),
    },
    "capsule": {"type": "capsule", "diameter": 0.007, "length": 0.014},
    "ellipsoid": {"type": "superquadric", "size": [0.013, 0.01, 0.007]},
    "superquadric": {"type": "superquadric", "size": [0.01, 0.009, 0.007], "blockiness": 5},
    "multi_sphere": {
        "type": "multi_sphere",
        "spheres": [
            {"diameter": 0.008},
            {"diameter": 0.006, "position": [0.005, 0, 0]},
            {"diameter": 0.005, "position": [0, 0.005, 0.001]},
        ],
    },
    "compound": {
        "type": "compound",
        "parts": [
            {"shape": {"type": "box", "size": [0.011, 0.005, 0.004]}},
            {"shape": {"type": "cylinder", "diameter": 0.004, "length": 0.008}, "position": [0.003, 0, 0.004]},
        ],
    },
}


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}")
    return path


def cases(values, is_full):
    """For `parametrize`; those for which `is_full` holds are left to scripts/validate."""
    return [pytest.param(*(value if isinstance(value, tuple) else [value]), marks=[pytest.mark.full] * is_full(value))
            for value in values]


def plain(value):
    """The same data with no NumPy or path types in it."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, np.ndarray)):
        return [plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else str(value) if isinstance(value, Path) else value


def quaternion(turn):
    return np.roll(turn.as_quat(), 1, axis=-1)


def material(**changes):
    return {"density": 1500, "restitution": 0.3, "friction": 0.3, **changes}


def scene(shape, particles=None, stuff=None, **keys):
    """One species, p, of the material m."""
    sources = {"sources": [{"type": "list", "species": "p", "particles": particles}]} if particles else {}
    return {
        "materials": {"m": stuff or material()},
        "species": {"p": {"material": "m", "shape": shape}},
        **sources,
        **keys,
    }


def poured(shape, count, diameter=0.035, **keys):
    return scene(
        shape,
        **{
            "boundaries": [{"type": "tube", "diameter": diameter, "height": 0.4}],
            "sources": [{"type": "pour", "species": "p", "count": count}],
            "time": {"until": "settled"},
            **keys,
        },
    )


class Result:
    def __init__(self, folder):
        self.folder = folder
        self.summary = json.loads((folder / "summary.json").read_text())
        self.final = self.table("final.csv")

    def table(self, name):
        return np.atleast_1d(np.genfromtxt(self.folder / name, delimiter=",", names=True, deletechars=""))

    def rows(self, name):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(file))

    def columns(self, *names):
        return np.column_stack([self.final[name] for name in names])

    position = property(lambda self: self.columns("x", "y", "z"))
    velocity = property(lambda self: self.columns("vx", "vy", "vz"))
    spin = property(lambda self: self.columns("wx", "wy", "wz"))
    turn = property(lambda self: Rotation.from_quat(self.columns("qx", "qy", "qz", "qw")))
    log = property(lambda self: self.table("log.csv"))
    final_bytes = property(lambda self: (self.folder / "final.csv").read_bytes())


def launcher(ranks):
    """The words before a command that is to run on so many ranks of this machine."""
    if not (BUILD / "lib/scree/ranks.so").exists() or not shutil.which("mpirun"):
        pytest.skip("needs a build with MPI, and Open MPI's mpirun")
    settings = {"pml": "ob1", "btl": "self,vader", "oob_tcp_if_include": "lo", "mpi_yield_when_idle": "1",
                "odls_base_sigkill_timeout": "0"}
    return ["mpirun", "--quiet", "--oversubscribe", "--bind-to", "none", *["--allow-run-as-root"] * (os.geteuid() == 0),
            *(word for name, value in settings.items() for word in ("--mca", name, value)), "-n", str(ranks)]


class Runner:
    skips_refusals = False

    def __init__(self, folder, device=None, environment=None, ranks=None):
        self.folder = folder
        self.runs, self.ranks = 0, ranks
        self.device, self.environment = ["--device", device] if device else [], {**os.environ, **(environment or {})}

    def call(self, *arguments, **options):
        words = [*map(str, arguments), *(self.device if arguments[:1] == ("run",) else [])]
        before = launcher(self.ranks) if self.ranks and arguments[:1] in [("run",), ("compare",)] else []
        return subprocess.run([*before, PROGRAM, *words], cwd=self.folder, capture_output=True, text=True, check=False,
                              **{"env": self.environment, **options} if self.device else options)

    def write(self, described, name="scene.yaml"):
        text = described if isinstance(described, str) else yaml.safe_dump(plain(described), sort_keys=False)
        (self.folder / name).write_text(text)
        return name

    def run(self, described, *options, status=0):
        self.runs += 1
        name = described if isinstance(described, Path) else self.write(described)
        done = self.call("run", name, "--out", f"out{self.runs}", "--plugin-dir", TEST_PLUGINS, "--quiet", *options)
        if self.skips_refusals and (self.device and " cannot run on " in done.stderr
                                    or self.ranks and " cannot run across ranks" in done.stderr):
            pytest.skip(done.stderr)
        assert done.returncode == status, done.stderr
        result = Result(self.folder / f"out{self.runs}")
        result.stderr = done.stderr
        return result

    def refuse(self, described, *options):
        done = self.call("run", self.write(described), "--out", "refused", *options)
        assert done.returncode == 2, done.stderr
        assert not (self.folder / "refused").exists()
        return done.stderr

"""libscree through ctypes. The structs follow scree/scree.h."""
import ctypes as c
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

Vector = c.c_double * 3


class Error(c.Structure):
    _fields_ = [("message", c.c_char * 1024), ("located", c.c_bool)]


class Options(c.Structure):
    _fields_ = [("size", c.c_size_t), ("settings", c.POINTER(c.c_char_p)), ("plugin_folders", c.POINTER(c.c_char_p)),
                ("threads", c.c_int), ("acceleration", c.c_double), ("speed", c.c_double), ("rate", c.c_double),
                ("profiles", c.c_bool), ("device", c.c_char_p)]


class State(c.Structure):
    """Its first members. The library owns it, so the rest can be left out."""
    _fields_ = [("status", c.c_char_p), ("is_over", c.c_bool), ("is_feeding", c.c_bool), ("time", c.c_double),
                ("step", c.c_double), ("expected_time", c.c_double), ("steps", c.c_long), ("total_steps", c.c_long),
                ("particles", c.c_size_t), ("escaped", c.c_size_t)]


class Particle(c.Structure):
    _fields_ = [("id", c.c_int64), ("species", c.c_int64), ("position", Vector), ("velocity", Vector), ("spin", Vector),
                ("orientation", c.c_double * 4), ("mass", c.c_double), ("volume", c.c_double), ("radius", c.c_double)]


def load() -> c.CDLL:
    """The library beside the `scree` that is on PATH."""
    program = shutil.which("scree")
    if not program:
        raise RuntimeError("there is no scree on PATH")
    library = c.CDLL(str(Path(program).resolve().parents[1] / "lib" / "libscree.so.0"))
    handle, error = c.c_void_p, c.POINTER(Error)
    for name, result, arguments in [
        ("open", handle, [c.c_char_p, c.POINTER(Options), error]),
        ("keep_results", c.c_bool, [handle, c.c_char_p, c.c_bool, error]),
        ("resume", c.c_bool, [handle, c.c_char_p, error]),
        ("checkpoint", c.c_bool, [handle, error]),
        ("step_to", c.c_bool, [handle, c.c_double, error]),
        ("get_state", c.POINTER(State), [handle]),
        ("get_particles", c.c_bool, [handle, c.POINTER(Particle), c.c_size_t, error]),
        ("add_forces", c.c_bool, [handle, c.c_size_t, c.POINTER(c.c_int64), *[c.POINTER(Vector)] * 2, error]),
        ("clear_forces", None, [handle]),
        ("finish", c.c_bool, [handle, error]),
        ("close", None, [handle]),
    ]:
        function = getattr(library, "scree_" + name)
        function.restype, function.argtypes = result, arguments
    return library


def texts(items: Sequence[str]) -> "c.Array[c.c_char_p]":
    return (c.c_char_p * (len(items) + 1))(*map(os.fsencode, items))


def vectors(items: Iterable[Sequence[float]]) -> "c.Array[c.Array[c.c_double]]":
    made = [Vector(x, y, z) for x, y, z in items]
    return (Vector * len(made))(*made)


class Simulation:
    """Use it in a `with` block. `acceleration`, `speed` and `rate` bound the forces that will be added."""

    def __init__(self, scene: str, settings: Sequence[str] = (), plugin_folders: Sequence[str] = (), threads: int = 0,
                 acceleration: float = 0, speed: float = 0, rate: float = 0, device: str = "cpu") -> None:
        self._library, self._error = load(), Error()
        options = Options(c.sizeof(Options), texts(settings), texts(plugin_folders), threads, acceleration, speed, rate,
                          False, os.fsencode(device))
        self._handle = self._library.scree_open(os.fsencode(scene), options, self._error)
        self._require(self._handle is not None)

    def _require(self, ok: bool) -> None:
        if not ok:
            raise RuntimeError(os.fsdecode(self._error.message))

    def _call(self, name: str, *arguments: object) -> None:
        self._require(getattr(self._library, "scree_" + name)(self._open_handle(), *arguments, self._error))

    def _open_handle(self) -> int:
        if self._handle is None:
            raise RuntimeError("the simulation is closed")
        return int(self._handle)

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._call("finish")
        finally:
            self._library.scree_close(self._handle)
            self._handle = None

    @property
    def state(self) -> State:
        return State.from_buffer_copy(self._library.scree_get_state(self._open_handle()).contents)

    def keep_results(self, folder: str, overwrite: bool = False) -> None:
        self._call("keep_results", os.fsencode(folder), overwrite)

    def resume(self, folder: str) -> None:
        self._call("resume", os.fsencode(folder))

    def checkpoint(self) -> None:
        self._call("checkpoint")

    def step_to(self, time: float) -> None:
        self._call("step_to", time)

    def particles(self) -> list[Particle]:
        found = (Particle * self.state.particles)()
        self._call("get_particles", found, len(found))
        return list(found)

    def set_forces(self, forces: dict[int, Sequence[float]], torques: dict[int, Sequence[float]] | None = None) -> None:
        """By id, in place of any that were set before."""
        torques = torques or {}
        ids = sorted(forces.keys() | torques.keys())
        loads = [vectors(given.get(key, (0, 0, 0)) for key in ids) for given in (forces, torques)]
        self._library.scree_clear_forces(self._open_handle())
        self._call("add_forces", len(ids), (c.c_int64 * len(ids))(*ids), *loads)

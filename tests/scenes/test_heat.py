"""Conduction, and the quantities that particles carry."""
import h5py
import numpy as np
import pytest
from pytest import approx
from scipy.linalg import expm

from runner import ROOT, SHAPES, STILL, G, material, poured, scene

E, K, CAPACITY, RADIUS, OVERLAP = 1e7, 50, 10, 0.005, 1e-5
MASS = 1500 * 4 / 3 * np.pi * RADIUS**3
SOLID = material(youngs_modulus=E, conductivity=K, heat_capacity=CAPACITY)
LAWS = {"law": ["hertz_mindlin", "conduction"]}


def chain(count, hot, cold, duration):
    """Spheres are pressed between two rigid walls, which conduct without limit. Every contact has the same load."""
    at_wall = OVERLAP / 2
    places = RADIUS - at_wall + (2 * RADIUS - OVERLAP) * np.arange(count)
    walls = [
        {"type": "plane", "name": "hot", "normal": [1, 0, 0], **hot},
        {"type": "plane", "name": "cold", "normal": [-1, 0, 0], "point": [places[-1] + RADIUS - at_wall, 0, 0], **cold},
    ]
    return scene(
        SHAPES["sphere"],
        [{"position": [x, 0, 0]} for x in places],
        SOLID,
        gravity=STILL,
        contact=LAWS,
        boundaries=walls,
        time={"duration": duration},
        outputs=["carried", "trajectory"],
    )


CONDUCTANCE = 2 * K * np.sqrt(RADIUS / 2 * OVERLAP)


def test_a_chain_warms_as_the_sum_of_its_modes(scree):
    """A wall's side has no resistance, so it is as a mirror image, and mode n of N decays at 4 sin²(n pi / 2N)."""
    count, rate = 6, CONDUCTANCE / (MASS * CAPACITY)
    end = scree.run(chain(count, {"temperature": "120 degC"}, {"temperature": 293.15}, 2 / rate))
    x, n = (np.arange(count) + 0.5) / count, np.arange(1, count + 1)[:, None]
    modes = np.sin(n * np.pi * x)
    weights = modes @ (1 - x) / (modes**2).sum(1)
    expected = 100 * (1 - x - (weights * np.exp(-2 * 4 * np.sin(n[:, 0] * np.pi / (2 * count)) ** 2)) @ modes)
    print(np.abs(end.final["temperature"] - 293.15 - expected).max())
    assert end.final["temperature"] - 293.15 == approx(expected, abs=0.01)
    with h5py.File(end.folder / "trajectory.vtkhdf") as file:
        assert file["VTKHDF/PointData/temperature"][-count:].tolist() == end.final["temperature"].tolist()


def test_a_steady_chain_passes_the_flux_of_its_contacts_in_series(scree):
    end = scree.run(chain(3, {"temperature": 400}, {"temperature": 300}, 12 * MASS * CAPACITY / CONDUCTANCE))
    assert end.summary["carried"]["temperature"]["flux"] == approx(
        {"hot": 100 * CONDUCTANCE / 3, "cold": -100 * CONDUCTANCE / 3}, rel=1e-3
    )
    assert end.table("carried.csv")["p.temperature"][[0, -1]] == approx([293.15, 350], rel=1e-4)


def test_a_table_gives_temperatures_and_a_wall_with_none_passes_no_heat(scree):
    described = chain(2, {}, {}, 0.3)
    rows = [
        f"{each['position'][0]!r};0;0;{value}".replace(".", ",")
        for each, value in zip(described["sources"][0]["particles"], (400, 300))
    ]
    (scree.folder / "two.csv").write_text("\n".join(["x;y;z;Temperature", *rows]))
    end = scree.run({**described, "sources": [{"type": "file", "species": "p", "path": "two.csv"}]})
    exchange = CONDUCTANCE / (MASS * CAPACITY) * np.array([[-1, 1], [1, -1]])
    assert end.final["temperature"] == approx(expm(0.3 * exchange) @ [400, 300], abs=0.01)
    assert scree.call("analyse", end.folder, "--add", "report").returncode == 0


@pytest.mark.parametrize("floor", ["plane", "sphere"])
def test_the_area_of_contact_follows_the_real_modulus_and_not_the_softened_one(scree, floor):
    (scree.folder / "one.csv").write_text(f"x,y,z\n0,0,{-RADIUS}\n")
    below = {"type": "plane"} if floor == "plane" else {"type": "fixed_particles", "species": "p", "path": "one.csv"}
    steel = material(conductivity=K / 4, heat_capacity=1, real_modulus=2e11)
    described = scene(
        SHAPES["sphere"],
        [{"position": [0, 0, RADIUS]}],
        material(conductivity=K, heat_capacity=1e6, real_modulus=7e10),
        boundaries=[{**below, "name": "floor", "material": "steel", "temperature": 393.15}],
        contact=LAWS,
        time={"duration": 0.1},
        outputs=["carried"],
    )
    described["materials"]["steel"] = steel
    radius = np.cbrt(0.75 * MASS * G * RADIUS / (1 + (floor == "sphere")) * 0.91 * (1 / 7e10 + 1 / 2e11))
    assert scree.run(described).summary["carried"]["temperature"]["flux"]["floor"] == approx(
        100 * 4 * radius / (1 / K + 4 / K), rel=1e-3
    )


@pytest.mark.parametrize("shape, count", [pytest.param("sphere", 300, marks=pytest.mark.long), ("cylinder", 30)])
def test_a_poured_bed_keeps_its_heat_and_its_bits(scree, shape, count):
    described = poured(
        SHAPES[shape], count, 0.1 if shape == "sphere" else 0.04, stuff=SOLID, contact=LAWS, time={"duration": 0.3}
    )
    described["species"]["q"] = {**described["species"]["p"], "temperature": 393.15}
    described["sources"] = [
        {
            "type": "pour",
            "count": count,
            "drop": 0,
            "by": "number",
            "mix": [{"species": name, "share": 0.5} for name in "pq"],
        }
    ]
    one, two = (scree.run(described, "--threads", n, "--set", f"contact.skin={0.1 * n}") for n in (1, 2))
    assert one.final_bytes == two.final_bytes
    warmer = one.final["temperature"] - 293.15
    assert warmer.sum() == approx(100 * one.summary["species"]["q"]["count"], rel=1e-10)
    assert 0 <= warmer.min() and warmer.max() <= 100 and np.sum((warmer > 1) & (warmer < 99)) > count / 5


def test_an_agglomerate_gives_its_temperature_to_its_spheres(scree):
    described = {**chain(1, {}, {}, 0), "boundaries": []}
    whole = {"spheres": [{"species": "p", "position": STILL}], "bonds": []}
    described["species"].update(warm={"agglomerate": whole, "temperature": 500}, plain={"agglomerate": whole})
    described["sources"] = [
        {"type": "list", "species": name, "particles": [{"position": [x, 0, 0]}]}
        for x, name in enumerate(("warm", "plain"))
    ]
    assert scree.run(described).final["temperature"].tolist() == [500, 293.15]


def test_the_step_allows_for_a_small_capacity(scree):
    described = chain(3, {"temperature": 400}, {"temperature": 300}, 1e-5)
    end = scree.run(described, "--set", "materials.m.heat_capacity=1e-5")
    assert end.final["temperature"] == approx([400 - 100 / 6, 350, 300 + 100 / 6], abs=0.1)


def test_the_core_names_no_heat():
    for path in (ROOT / "framework").rglob("*.[ch]"):
        assert not any(word in path.read_text().lower() for word in ("heat", "temperature", "conductivity")), path


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"contact": {"law": ["conduction", "hertz_mindlin"]}}, "list 'hertz_mindlin' first"),
        ({"contact": {}}, "once contact.law lists 'conduction'"),
        ({"contact": {**LAWS, "solver": "hard"}}, "cannot honour a law that carries 'temperature'"),
        ({"materials": {"m": material(conductivity=1, heat_capacity=1)}}, "needs 'real_modulus'"),
        ({"materials": {"m": material(conductivity=1, youngs_modulus=E)}}, "needs 'heat_capacity'"),
        ({"boundaries": [{"type": "plane", "temperature": "-300 degC"}]}, "must be above 0"),
        ({"contact": {}, "boundaries": []}, "no law in the scene"),
    ],
)
def test_heat_that_cannot_be_honoured_is_refused(scree, keys, words):
    assert words in scree.refuse({**chain(2, {"temperature": 400}, {}, 1), **keys})

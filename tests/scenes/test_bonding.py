"""Which spheres are bonded, agglomerates, and what is written of them."""
import json
import os
import subprocess

import h5py
import numpy as np
import pytest
import yaml
from pytest import approx
from scipy.spatial.distance import pdist

from bonded import AREA, BEAM, E, LENGTH, MASS, bonded, grid, hook
from runner import SHAPES, STILL, material, poured

BLOCK = [{"position": at} for at in grid(3, 3, 3)]
TRIPOD = {
    "spheres": [
        {"species": "p", "position": STILL},
        {"species": "p", "position": [LENGTH, 0, 0]},
        {"species": "p", "position": [0, LENGTH, 0], "diameter": 0.008},
    ],
    "bonds": [{**BEAM, "gap": 0.01, "damping_ratio": 0.2, "youngs_modulus": 1e7}],
}
BY_PAIRS = {key: value for key, value in BEAM.items() if key != "gap"}


def with_tripod(whole=None, **keys):
    described = poured(SHAPES["sphere"], 1, 0.06, stuff=material(youngs_modulus=1e7), time={"steps": 0})
    described["species"]["tripod"] = {"agglomerate": {**TRIPOD, **(whole or {})}}
    return {**described, "sources": [{"type": "pour", "species": "tripod", "count": 12}], **keys}


def test_bonds_go_by_gap_and_species_and_the_first_entry_that_fits(scree):
    described = bonded(
        BLOCK[:18],
        outputs=["bonds"],
        bonds=[{**BEAM, "species": ["q", "p"]}, {**BEAM, "min_gap": 0.006, "gap": 0.007}, BEAM],
    )
    described["species"]["q"] = described["species"]["p"]
    described["sources"].append({"type": "list", "species": "q", "particles": BLOCK[18:]})
    bonds = scree.run(described).table("bonds.csv")
    assert np.unique(np.round((bonds["rest_length"] / LENGTH) ** 2), return_counts=True)[1].tolist() == [54, 72]
    assert [*zip(bonds["first"], bonds["second"])] == sorted({*zip(bonds["first"], bonds["second"])})
    assert scree.run({**described, "bonds": described["bonds"][:1]}).summary["bonds"]["made"] == 9


def test_a_poured_bed_is_bonded_in_a_later_stage_and_lifted_whole(scree):
    described = poured(
        SHAPES["sphere"],
        12,
        0.025,
        stuff=material(youngs_modulus=1e6),
        outputs=["fragments", "bonds"],
        bonds=[{**BEAM, "youngs_modulus": 1e9, "damping_ratio": 0.1, "during": "set"}],
        stages=[{"name": "fill", "duration": 0.6}, {"name": "set", "duration": 0.01}],
    )
    del described["time"]
    end = scree.run(described)
    before = end.table("stages/fill/final.csv")
    places = np.column_stack([before[axis] for axis in "xyz"])
    assert end.summary["bonds"]["made"] == np.sum(pdist(places) < 0.0121) and end.summary["fragments"]["count"] == 1
    assert pdist(end.position) == approx(pdist(places), abs=2e-6) and end.table("bond_log.csv")["intact"][0] == 0
    assert scree.run(end.folder / "resolved.yaml").final_bytes == end.final_bytes


def test_a_ring_across_periodic_faces_carries_a_wave_at_the_chains_frequency(scree):
    count = 8
    wave = [
        {"position": [LENGTH * (k + 0.3), 0, 0], "velocity": [0.5 + 1e-3 * np.sin(2 * np.pi * k / count), 0, 0]}
        for k in range(count)
    ]
    frequency = 2 * np.sqrt(E * AREA / LENGTH / MASS) * np.sin(np.pi / count)
    cell = [{"type": "periodic", "axes": ["x"], "min": [0, -1, -1], "max": [count * LENGTH, 1, 1]}]
    end = scree.run(
        bonded(
            wave,
            boundaries=cell,
            time={"duration": 101 * np.pi / frequency, "step": 1e-6},
            outputs=["fragments", "trajectory"],
        )
    )
    assert end.velocity[:, 0] - 0.5 == approx([0.5 - each["velocity"][0] for each in wave], abs=1e-5)
    assert end.summary["bonds"] == {"made": count, "broken": 0} and end.summary["fragments"]["count"] == 1
    with h5py.File(end.folder / "trajectory.vtkhdf") as file:
        assert file["VTKHDF/CellData/bond_wraps"][-count:].sum() == 1


def test_spheres_that_are_listed_outside_the_cell_are_bonded_to_their_images(scree):
    cell = [{"type": "periodic", "axes": ["x"], "min": [5.5 * LENGTH, -1, -1], "max": [17.5 * LENGTH, 1, 1]}]
    end = scree.run(bonded([{"position": at} for at in grid(12, 2, 2)], boundaries=cell))
    assert end.summary["bonds"]["made"] == 12 * 8


def test_agglomerates_are_poured_whole_and_apart(scree):
    end, other = (
        scree.run(
            with_tripod(time={"duration": 0.5}, outputs=["fragments"]),
            "--threads",
            n,
            "--set",
            f"contact.skin={0.1 * n}",
        )
        for n in (1, 2)
    )
    assert end.final_bytes == other.final_bytes and end.summary["bonds"] == {"made": 36, "broken": 0}
    assert end.table("fragments.csv")["mass"] == approx(np.full(12, MASS * (2 + 0.8**3)))
    assert (
        end.summary["species"]["tripod"]["mass"] == approx(MASS * (2 + 0.8**3))
        and end.summary["peak_overlap"] < 0.001
    )
    for places in end.position.reshape(12, 3, 3):
        assert pdist(places) == approx(LENGTH * np.sqrt([1, 1, 2]), rel=0.005)


def test_an_agglomerate_is_placed_by_its_centre_of_mass_and_moves_as_one(scree):
    thrown = {"position": [1, 2, 3], "velocity": [1, 0, 0], "spin": [0, 0, 10], "orientation": [1, 0, 0, 1]}
    end = scree.run(with_tripod(boundaries=[], sources=[{"type": "list", "species": "tripod", "particles": [thrown]}]))
    assert np.average(end.position, 0, end.final["mass"]) == approx([1, 2, 3])
    assert end.position[1] - end.position[0] == approx([0, LENGTH, 0])
    assert end.velocity == approx([1, 0, 0] + np.cross([0, 0, 10], end.position - [1, 2, 3]))


def test_an_agglomerate_that_leaves_by_an_outlet_has_not_broken(scree):
    one = [
        {"type": "list", "species": "tripod", "particles": [{"position": [0, 0, 0.02], "orientation": [2, 1, 1, 0]}]}
    ]
    end = scree.run(
        with_tripod(
            boundaries=[{"type": "outlet", "point": STILL}], sources=one, time={"duration": 0.1}, outputs=["bonds"]
        )
    )
    assert end.summary["particles"] == end.summary["bonds"]["broken"] == end.summary["bonds"]["intact"] == 0


def test_a_saved_agglomerate_keeps_its_shape_and_its_bonds_and_can_be_saved_again(scree):
    """It lies across a periodic face, and a loose sphere flies past."""
    cell = [{"type": "periodic", "min": [0.01, -0.1, -0.1], "max": [0.2, 0.1, 0.1]}]
    name = "my: pellet"
    first = scree.run(
        bonded(
            BLOCK + [{"position": [0.1, 0, 0]}],
            boundaries=cell,
            outputs=[{"type": "agglomerate", "name": name}],
            bonds=[BEAM, {**BEAM, "type": "plastic_beam", "yield_strength": 1e6, "gap": 0.007}],
        )
    )
    assert "heaviest of 2 pieces" in first.stderr
    again = scree.run(
        {
            "include": "out1/agglomerate.yaml",
            "time": {"steps": 0},
            "outputs": [{"type": "agglomerate", "name": name}],
            "sources": [{"type": "list", "species": name, "particles": [{"position": STILL}]}],
        }
    )
    assert again.position == approx(grid(3, 3, 3) - LENGTH)
    for saved in (first, again):
        bonds = yaml.safe_load((saved.folder / "agglomerate.yaml").read_text())["species"][name]["agglomerate"]["bonds"]
        assert [(entry["type"], len(entry["pairs"])) for entry in bonds] == [("beam", 54), ("plastic_beam", 72)]


def saved_and_listed(first, **keys):
    sources = [{"type": "list", "species": "agglomerate", "particles": [{"position": STILL}]}]
    return {
        "include": first.folder / "agglomerate.yaml",
        "gravity": STILL,
        "time": {"steps": 0},
        "sources": sources,
        **keys,
    }


def test_a_saved_agglomerate_still_holds_against_its_contacts(scree):
    pressed = bonded(
        [{"position": STILL}, {"position": [0.0098, 0, 0]}],
        {"damping_ratio": 1},
        time={"duration": 0.01},
        outputs=["agglomerate", "bonds"],
    )
    first = scree.run(pressed)
    again = scree.run(saved_and_listed(first, time={"duration": 0.01}, outputs=["bonds"]))
    assert first.table("bonds.csv")["tension"][0] > 1 and pdist(again.position) == approx(
        pdist(first.position), abs=1e-8
    )


def test_an_endless_body_is_cut_open_when_it_is_saved(scree):
    cell = [{"type": "periodic", "min": STILL, "max": [3 * LENGTH] * 3}]
    first = scree.run(bonded(BLOCK, boundaries=cell, outputs=["agglomerate"]))
    bonds = scree.run(saved_and_listed(first, outputs=["bonds"])).table("bonds.csv")
    assert (
        bonds["rest_length"] == approx(np.full(len(bonds), LENGTH))
        and f"{81 - len(bonds)} bonds joined it" in first.stderr
    )


def test_two_saved_agglomerates_mix_by_the_volume_of_their_spheres(scree):
    for name, places in (("cube", grid(2, 2, 2)), ("rod", grid(4, 1, 1))):
        scree.run(bonded([{"position": at} for at in places], outputs=[{"type": "agglomerate", "name": name}]))
    source = {
        "type": "lattice",
        "mix": [{"species": name, "share": 0.5} for name in ("cube", "rod")],
        "by": "volume",
        "count": 90,
        "region": {"min": STILL, "max": [0.3] * 3},
    }
    end = scree.run(
        {
            "include": ["out1/agglomerate.yaml", "out2/agglomerate.yaml"],
            "sources": [source],
            "time": {"steps": 0},
            "outputs": ["fragments"],
        }
    )
    assert np.sum(end.table("fragments.csv")["particles"] == 4) == approx(60, abs=2)


def pulled(scree, **keys):
    """Two hooks pull a chain of three apart. The last of its four bonds is the weakest."""
    hooks = [
        hook(scree),
        hook(scree, name="puller", translate=[4 * LENGTH, 0, 0], motion={"velocity": [0.001, 0, 0]}, species="q"),
    ]
    damped = {**BEAM, "damping_ratio": 0.1}
    described = bonded(
        [{"position": at} for at in grid(4, 1, 1)[1:]],
        boundaries=hooks,
        time={"duration": 0.1},
        bonds=[{**damped, "species": ["p", "q"], "normal_strength": 1e5}, damped],
    )
    described["species"]["q"] = described["species"]["p"]
    return {**described, **keys}


def test_force_against_displacement_and_the_work(scree):
    end = scree.run(pulled(scree, outputs=["force_displacement", "bonds", "fragments"]))
    figures, stretch = end.summary["force_displacement"]["puller"], 4 * LENGTH * 1e5 / E
    assert figures == approx(
        {"peak_force": 1e5 * AREA, "displacement_at_peak": stretch, "work": 1e5 * AREA * stretch / 2}, rel=0.005
    )
    row = [
        row for row in end.rows("force_displacement.csv") if row["boundary"] == "puller" and float(row["time"]) > 0.03
    ][0]
    assert float(row["force"]) == approx(E * AREA / (4 * LENGTH) * float(row["displacement"]), rel=0.005)
    (event,) = end.table("breakages.csv")
    assert (event["first"], event["second"], event["x"]) == (-2, 2, approx(3.5 * LENGTH, rel=0.002))
    assert end.summary["bonds"]["released_energy"] == approx(figures["work"] / 4, rel=0.005)
    assert end.summary["bonds"]["lost_energy"] == approx(3 * figures["work"] / 4, rel=0.03)


READ_LINES = """
import json, sys
from vtkmodules.vtkIOHDF import vtkHDFReader
reader = vtkHDFReader()
reader.SetFileName(sys.argv[1])
frames = []
for time in (0.04, 0.1):
    reader.UpdateTimeStep(time + 1e-4)
    data = reader.GetOutput()
    value = lambda name, cell: data.GetCellData().GetArray(name).GetValue(cell)
    frames.append([[data.GetCell(cell).GetLength2() ** 0.5, value("bond_tension", cell), value("bond_strain", cell)]
                   for cell in range(data.GetNumberOfVerts(), data.GetNumberOfCells())])
print(json.dumps(frames))
"""


@pytest.mark.skipif("VTK_PYTHON" not in os.environ, reason="set VTK_PYTHON to a Python that has VTK 9.3 or later")
def test_vtk_reads_the_bonds_as_lines(scree):
    path = scree.run(pulled(scree, outputs=[{"type": "trajectory", "every": 0.02}])).folder / "trajectory.vtkhdf"
    done = subprocess.run(
        [os.environ["VTK_PYTHON"], "-c", READ_LINES, path], capture_output=True, text=True, check=True
    )
    taut, slack = map(np.array, json.loads(done.stdout))
    strain = 0.04 * 0.001 / (4 * LENGTH)
    assert taut == approx(np.tile([LENGTH, E * AREA * strain, strain], (4, 1)), rel=0.005) and not done.stderr
    assert slack == approx(np.tile([LENGTH, 0, 0], (3, 1)), abs=1e-4)


def test_a_stage_ends_on_its_count_of_broken_bonds(scree):
    described = pulled(
        scree,
        stages=[
            {"name": "pull", "duration": 1, "broken_bonds": 1},
            {"name": "on", "duration": 0.01, "broken_bonds": 1},
        ],
    )
    del described["time"]
    described["stages"][0]["duration"] = 1000
    end = scree.run({**described, "outputs": ["force_displacement", "log"]})
    stages = end.summary["stages"]
    assert (
        end.summary["force_displacement"]["puller"]["peak_force"] == approx(1e5 * AREA, rel=0.005) and len(end.log) > 10
    )
    assert stages["pull"]["duration"] == approx(4 * LENGTH * 1e5 / E / 0.001, rel=0.002) and stages["on"][
        "duration"
    ] == approx(0.01)


def test_fragments_are_counted_and_sized(scree):
    pieces = np.vstack([grid(2, 2, 2), grid(3, 1, 1) + 0.1, [[0.2, 0, 0]]])
    end = scree.run(bonded([{"position": at} for at in pieces], outputs=["fragments"]))
    assert end.table("fragments.csv")["diameter"] == approx(0.01 * np.cbrt([8, 3, 1]))
    assert end.table("fragments.csv")["x"] == approx([LENGTH / 2, 0.1 + LENGTH, 0.2])
    assert end.summary["fragments"] == approx(
        {"count": 3, "largest_share": 8 / 12, "median_diameter": 0.02, "loose_share": 1 / 12}
    )
    done = scree.call("analyse", end.folder, "--add", "fragments")
    assert done.returncode == 2 and "a stored run lacks" in done.stderr


def test_a_block_that_shatters_gives_the_same_bits_on_any_threads(scree):
    falling = [{"position": at + [0, 0, 0.0051 + 0.01 * at[0]], "velocity": [0, 0, -3]} for at in grid(9, 9, 5)]
    described = bonded(
        falling,
        {"gap": 0.007, "normal_strength": 2e5, "damping_ratio": 0.05},
        boundaries=["plane"],
        time={"steps": 600},
        outputs=["bonds"],
    )
    one, two = (scree.run(described, "--threads", n, "--set", f"contact.skin={0.01 * n**3}") for n in (1, 2))
    assert one.summary["bonds"]["broken"] > 100
    for name in ("final.csv", "bonds.csv", "breakages.csv", "bond_log.csv"):
        assert (one.folder / name).read_bytes() == (two.folder / name).read_bytes()


@pytest.mark.parametrize(
    "described, words",
    [
        (bonded(BLOCK, materials={"m": material()}), "give 'youngs_modulus' for the contacts too"),
        (bonded(BLOCK, {"gap": 0.35}), "over 10 diameters"),
        (bonded(BLOCK, {"radius": 0.5}), "would join a sphere of 0.01 m"),
        (bonded(BLOCK, {"gap": 0.007}, time={"steps": 1, "step": 5e-5}), "stability limit"),
        (with_tripod({"bonds": [{**BY_PAIRS, "pairs": [[0, 1, 12]]}]}), "length at rest"),
        (bonded(BLOCK, {"min_gap": 0.003}), "no less than 'min_gap'"),
        (bonded(BLOCK, time={"broken_bonds": 1}), "in case the bonds never break"),
        (bonded(BLOCK, time={"steps": 1, "broken_bonds": 1}, bonds=[]), "the scene has no bonds"),
        (bonded(BLOCK, outputs=["fragments"], bonds=[]), "the scene has no bonds"),
        (bonded(BLOCK, outputs=[{"type": "agglomerate", "name": "p"}]), "names a species already"),
        (with_tripod({"spheres": []}), "at least one sphere"),
        (
            with_tripod({"spheres": [{"species": "tripod", "position": STILL}]}),
            "made of spheres, and 'tripod' is not one",
        ),
        (with_tripod({"bonds": [{**BY_PAIRS, "pairs": [[0, 3]]}]}), "counted from 0 to 2"),
        (with_tripod({"bonds": [{**BY_PAIRS, "pairs": [0, 1]}]}), "counted from 0 to 2"),
        (with_tripod({"bonds": [{**BY_PAIRS, "pairs": [[0, 1], [1, 0]]}]}), "joined twice"),
        (with_tripod({"bonds": [{**BEAM, "pairs": [[0, 1]]}]}), "give none of"),
        (with_tripod(contact={"solver": "hard"}), "cannot honour bonds"),
    ],
)
def test_what_cannot_be_bonded_is_refused(scree, described, words):
    assert words in scree.refuse(described)

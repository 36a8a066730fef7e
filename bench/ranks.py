#!/usr/bin/python3
"""Measures runs across ranks, and prints one JSON line for each row. The last row is a model, and not a measurement.

It needs ../shared/bench, a build with MPI, and Open MPI's mpirun. Run nothing else meanwhile.
"""
import json
import math
import os
import statistics
import subprocess
import time
from pathlib import Path

from speed import SCREE, Row, column, print_rows, run as profiled

# Of the model's network: about those of InfiniBand EDR under MPI.
LATENCY, BANDWIDTH = 2e-6, 10e9
MATERIAL = "materials: {m: {density: 2500, youngs_modulus: 1e6, restitution: 0.5, friction: 0.5}}\n"
GRAINS = "species: {p: {material: m, shape: {type: sphere, diameter: {distribution: uniform, min: 4 mm, max: 6 mm}}}}\n"


def launcher(ranks: int) -> list[str]:
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return ["mpirun", "--oversubscribe", *as_root, "-n", str(ranks)] if ranks > 1 else []


def command(scene: Path, ranks: int, threads: int, *settings: str) -> list[str]:
    return [*launcher(ranks), str(SCREE), "run", str(scene), "--out", "out", "--overwrite", "--quiet",
            "--threads", str(threads), *(word for setting in settings for word in ("--set", setting))]


def run(scene: Path, ranks: int, threads: int, *settings: str) -> Row:
    """The summary, with the time of the whole command."""
    began = time.perf_counter()
    subprocess.run(command(scene, ranks, threads, *settings), check=True)
    return {**json.loads(Path("out/summary.json").read_text()), "whole": time.perf_counter() - began}


def collapse() -> Row:
    scene, tables, runs = column(32, 4000), set(), []
    for ranks in (1, 2, 2, 1):
        runs.append(run(scene, ranks, 2 // ranks))
        tables.add(Path("out/final.csv").read_bytes())
    threads, shared = [runs[k]["whole"] for k in (0, 3)], [runs[k]["whole"] for k in (1, 2)]
    return {"share_of_threads_speed": sum(threads) / sum(shared), "two_threads": threads, "two_ranks": shared,
            "is_same": len(tables) == 1, **runs[1]["ranks"]}


def drum() -> Row:
    Path("drum.yaml").write_text(
        MATERIAL + GRAINS + "contact: {overlap: 0.02}\n"
        "boundaries: [{type: drum, diameter: 0.2, length: 0.08, motion: {spin: [0, 5, 0], during: turn}}]\n"
        "sources: [{type: pour, species: p, fill: 0.5, during: fill}]\n"
        "stages: [{name: fill, until: poured}, {name: turn, revolutions: 2}]\n")
    done = run(Path("drum.yaml"), 4, 1)
    return {"particles": done["particles"], **done["ranks"]}


def heaps_of(parent: int, is_launcher: bool) -> dict[int, int]:
    """The memory that no file backs, of a process or of the ranks that it has started."""
    children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    return {int(pid): 1024 * int(Path(f"/proc/{pid}/status").read_text().split("RssAnon:")[1].split()[0])
            for pid in (children if is_launcher else [str(parent)])}


def memory() -> Row:
    """The peaks from the first record on, through the trajectory, the checkpoint and the final outputs."""
    scene, found = column(125, 20), {}
    for ranks in (1, 8):
        Path("out/log.csv").unlink(missing_ok=True)
        peaks: dict[int, int] = {}
        outputs = "outputs=[{type: log, every: 1.5e-4}, {type: trajectory, every: 1.5e-4}]"
        with subprocess.Popen(command(scene, ranks, 1, outputs)) as process:
            while process.poll() is None:
                time.sleep(0.02)
                try:
                    if len(Path("out/log.csv").read_text().splitlines()) > 1:
                        for pid, held in heaps_of(process.pid, ranks > 1).items():
                            peaks[pid] = max(held, peaks.get(pid, 0))
                except (OSError, IndexError):  # it has not begun, or has just ended
                    pass
        found[f"megabytes_on_{ranks}"] = [round(held / 1e6) for _, held in sorted(peaks.items())]
    return found


def ghosts_of(own: float, depth: float) -> float:
    """In a shell around a cube of so many particles, whose depth is in particles."""
    return float((own ** (1 / 3) + 2 * depth) ** 3 - own)


def costs(steps: int = 400, records: int = 10) -> tuple[float, dict[str, float]]:
    """The seconds of a rank's step for one of its spheres, and of a record for one of the scene's."""
    scene, per_record, per_step = column(32, steps), {}, []
    for name in ("log", "trajectory"):
        done = profiled(scene, f"outputs=[{{type: {name}, every: {1.5e-5 * steps / records}}}]", threads=1,
                        launcher=launcher(2))
        count, recording = done.summary["particles"], done.phases["outputs"][0]
        per_record[name] = recording / (records + 1) / count
        per_step.append((done.in_loop() - recording) / steps / (count / 2))
    return statistics.mean(per_step), per_record


def model(total: float = 5e7) -> Row:
    Path("cell.yaml").write_text(
        MATERIAL + GRAINS + "gravity: [0, 0, 0]\ntime: {steps: 0}\ncheckpoint: never\n"
        "boundaries: [{type: periodic, axes: [x, y, z], min: [0, 0, 0], max: [0.2, 0.2, 0.2]}]\n"
        "sources: [{type: pack, species: p, voidage: 0.4}]\n")
    count = run(Path("cell.yaml"), 1, 2)["particles"]
    Path("out/final.csv").rename("cell.csv")
    packed = "sources=[{type: file, path: cell.csv, species: p}]"
    counted = {ranks: run(Path("cell.yaml"), ranks, 1, packed, "time.steps=20")["ranks"] for ranks in (8, 27, 64)}
    depths = [((one["ghosts"] + count / ranks) ** (1 / 3) - (count / ranks) ** (1 / 3)) / 2
              for ranks, one in counted.items()]
    per_step, per_record = costs()
    width, neighbours = counted[64]["ghost_bytes"] / counted[64]["ghosts"], counted[64]["neighbours"]
    rows = {}
    for ranks in (1, 10, 100, 1000):
        ghosts = ghosts_of(total / ranks, statistics.mean(depths)) if ranks > 1 else 0
        # A ghost's pairs are worked out twice, so it is charged as half a particle. A step has two broadcasts,
        # and a sum that goes up a tree and down again.
        work = per_step * (total / ranks + ghosts / 2) * (1.1 if ranks > 1 else 1)
        messages = ghosts * width / BANDWIDTH + (ranks > 1) * LATENCY * (neighbours + 4 * math.log2(ranks))
        rows[ranks] = {"ghosts": round(ghosts), "bytes": round(ghosts * width), "work": work, "messages": messages,
                       "efficiency": per_step * total / ranks / (work + messages),
                       "steps_a_record": {name: cost * total / (work + messages) for name, cost in per_record.items()}}
    return {"measured": {"particles": count, "ranks": counted, "depths": depths, "ns_a_particle_step": 1e9 * per_step,
                         "ns_a_particle_record": {name: 1e9 * cost for name, cost in per_record.items()}},
            "modelled": rows}


if __name__ == "__main__":
    print_rows([collapse, drum, memory, model], __doc__)

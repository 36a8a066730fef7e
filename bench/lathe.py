"""Writes a surface of revolution as binary STL."""
import itertools
import math
import struct
from pathlib import Path


def write_turned(path: Path, outline: list[tuple[float, float]], sides: int, axis: str) -> int:
    """Turns an outline of radii and heights about the axis "y" or "z". Returns the number of triangles."""
    angles = [2 * math.pi * (k % sides) / sides for k in range(sides + 1)]
    records = []
    for edge, turn in itertools.product(itertools.pairwise(outline), itertools.pairwise(angles)):
        points = ((r * math.cos(angle), r * math.sin(angle), height) for r, height in edge for angle in turn)
        a, b, c, d = ((x, y, z) if axis == "z" else (x, z, y) for x, y, z in points)
        records += [struct.pack("<12x9f2x", *a, *b, *d)] * (edge[0][0] > 0)
        records += [struct.pack("<12x9f2x", *a, *d, *c)] * (edge[1][0] > 0)
    path.write_bytes(bytes(80) + struct.pack("<I", len(records)) + b"".join(records))
    return len(records)

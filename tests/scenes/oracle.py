"""A slow judge of overlap in a tube of extruded pellets. It shares no code or method with the detectors.

Each pellet is a set of circles: it lies inside any of the solid ones, and outside all of the holes. Points along every
circle, densest on the rims, are tested against the other pellet. Overlaps are in percent of the diameter.
"""
import numpy as np
from scipy.spatial import cKDTree


def around(count, radius):
    return [(radius * np.cos(a), radius * np.sin(a)) for a in 2 * np.pi * np.arange(count) / count]


def circles(shape):
    radius = shape["diameter"] / 2
    if shape["type"] == "lobed":
        lobe = shape["lobe_diameter"] / 2
        return [(*centre, lobe) for centre in around(shape["lobes"], radius - lobe)], []
    if shape["type"] == "perforated":
        pitch = (radius + shape["bore"] / 2) / (1 + 2 * np.sin(np.pi / shape["holes"]))
        return [(0, 0, radius)], [(*centre, shape["bore"] / 2) for centre in around(shape["holes"], pitch)]
    return [(0, 0, radius)], [(0, 0, shape["bore"] / 2)] if "bore" in shape else []


def depth(shape, points):
    solids, holes = circles(shape)
    x, y, z = np.moveaxis(points, -1, 0)
    inside = np.max([r - np.hypot(x - cx, y - cy) for cx, cy, r in solids], axis=0)
    return np.min([inside, shape["length"] / 2 - np.abs(z), *(np.hypot(x - cx, y - cy) - r for cx, cy, r in holes)], 0)


def surface(shape):
    half = shape["length"] / 2
    levels = [(z, 720 if abs(z) == half else 120) for z in np.linspace(-half, half, 21)]
    points = np.array(
        [(cx + x, cy + y, z) for cx, cy, r in sum(circles(shape), []) for z, n in levels for x, y in around(n, r)]
    )
    return points[np.abs(depth(shape, points)) < 1e-9 * half]


def deepest_overlap(shape, result, tube_diameter):
    centres, turns, skin = result.position, result.turn.as_matrix(), surface(shape)
    deepest = 0
    for centre, turn in zip(centres, turns):
        x, y, z = (skin @ turn.T + centre).T
        deepest = max(deepest, np.hypot(x, y).max() - tube_diameter / 2, -z.min())
    for pair in cKDTree(centres).query_pairs(np.hypot(shape["diameter"], shape["length"])):
        for a, b in (pair, pair[::-1]):
            deepest = max(
                deepest, depth(shape, skin @ (turns[a].T @ turns[b]) + (centres[a] - centres[b]) @ turns[b]).max()
            )
    return 100 * deepest / shape["diameter"]

"""Scenes and meshes that the tests of moving equipment share."""
import numpy as np

from runner import material, scene

D = 0.01
BALL = {"type": "sphere", "diameter": D}
SOLVERS = ["soft", "hard", "hybrid"]


def quads(grid):
    """Two triangles for each cell of a grid of points."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.vstack([np.stack(corners, 2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])


def sheet(xs, ys, height=lambda x, y: 0 * x):
    x, y = np.meshgrid(np.asarray(xs, float), np.asarray(ys, float), indexing="ij")
    return quads(np.stack([x, y, height(x, y)], 2))


def revolved(outline, sides):
    """An outline of (radius, z), turned about z."""
    radius, z = np.transpose(outline)
    angle = 2 * np.pi * (np.arange(sides + 1) % sides) / sides
    return quads(
        np.stack([np.outer(radius, np.cos(angle)), np.outer(radius, np.sin(angle)), np.outer(z, angle**0)], 2)
    )


def one_ball(position, boundaries, duration, velocity=(0, 0, 0), spin=(0, 0, 0), stuff=None, **keys):
    particles = [{"position": position, "velocity": velocity, "spin": spin}]
    timing = {"time": {"duration": duration}} if duration else {}
    return scene(BALL, particles, stuff or material(youngs_modulus=1e8), boundaries=boundaries, **timing, **keys)

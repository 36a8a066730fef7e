#!/usr/bin/env python3
"""Blows water through a bed, as ../c/upflow.c does.

    upflow.py ../fluidised.yaml [RESULTS FOLDER]
"""
import math
import sys

from scree import Particle, Simulation

FLOW, DENSITY, DRAG_COEFFICIENT, EXPONENT, GRAVITY = 0.2, 1000, 0.44, 2.39, 9.81
TUBE_RADIUS, FLUID_STEP = 0.009, 1e-3


def voidage(particles: list[Particle]) -> float:
    if not particles:
        return 1
    height = 2 * sum(particle.position[2] for particle in particles) / len(particles)
    return float(1 - sum(particle.volume for particle in particles) / (math.pi * TUBE_RADIUS**2 * height))


def fluid_force(particle: Particle, open_share: float) -> list[float]:
    slip = [flow - own for flow, own in zip((0, 0, FLOW / open_share), particle.velocity)]
    area = math.pi * particle.radius**2
    drag = DENSITY * DRAG_COEFFICIENT * area * math.hypot(*slip) / 2 * open_share ** (2 - 2 * EXPONENT)
    return [drag * slip[0], drag * slip[1], drag * slip[2] + DENSITY * particle.volume * GRAVITY]


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    with Simulation(sys.argv[1], acceleration=2 * GRAVITY, speed=2 * FLOW) as simulation:
        if len(sys.argv) > 2:
            simulation.keep_results(sys.argv[2])
        steps = 0
        while not simulation.state.is_over:
            particles = simulation.particles()
            open_share = voidage(particles)
            simulation.set_forces({particle.id: fluid_force(particle, open_share) for particle in particles})
            steps += 1
            simulation.step_to(steps * FLUID_STEP)
        print(f"voidage: {voidage(simulation.particles()):.4f}")


if __name__ == "__main__":
    main()

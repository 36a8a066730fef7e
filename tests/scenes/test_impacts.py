"""Single impacts of spheres, against Hertz's theory and rigid-body mechanics."""
import csv

import numpy as np
import pytest
from pytest import approx

from runner import LAWS, STILL, material, scene, shared

ANGLES = np.radians(np.arange(5, 90, 10))


def hertz(modulus, radius, mass, speed):
    """The greatest overlap and force, and the duration."""
    overlap = (15 * mass * speed**2 / (16 * modulus * radius**0.5)) ** 0.4
    return overlap, 4 / 3 * modulus * radius**0.5 * overlap**1.5, 2.94328 * overlap / speed


class Ball:
    def __init__(self, radius, density, youngs_modulus, poisson_ratio=0.3, **stuff):
        self.radius, self.mass = radius, density * 4 / 3 * np.pi * radius**3
        self.modulus = youngs_modulus / (1 - poisson_ratio**2)
        self.stuff = dict(density=density, youngs_modulus=youngs_modulus, poisson_ratio=poisson_ratio, **stuff)
        self.shape = {"type": "sphere", "radius": radius}

    def on_wall(self, scree, speed, slides=(0,), spins=None, steps=2000, **keys):
        """Several at once, side by side. Spins are about y."""
        duration = hertz(self.modulus, self.radius, self.mass, speed)[2]
        particles = [
            {
                "position": [0, 3 * k * self.radius, self.radius],
                "velocity": [slide, 0, -speed],
                "spin": [0, 0 if spins is None else spins[k], 0],
            }
            for k, slide in enumerate(slides)
        ]
        return scree.run(
            scene(
                self.shape,
                particles,
                self.stuff,
                gravity=STILL,
                boundaries=["plane"],
                time={"duration": 2 * duration, "step": duration / steps},
                **keys
            )
        )


def pairs_scene(upper, lower, particles, time, **keys):
    """`particles` holds, for each pair, the upper ball's keys and the lower one's. They meet along z."""
    apart = 3 * max(upper.radius, lower.radius)
    return {
        "gravity": STILL,
        "time": time,
        "materials": {"a": upper.stuff, "b": lower.stuff},
        "species": {"a": {"material": "a", "shape": upper.shape}, "b": {"material": "b", "shape": lower.shape}},
        "sources": [
            {
                "type": "list",
                "species": name,
                "particles": [{"position": [0, apart * k, z], **pair[side]} for k, pair in enumerate(particles)],
            }
            for side, (name, z) in enumerate((("a", upper.radius), ("b", -lower.radius)))
        ],
        **keys,
    }


def chung_ooi(test):
    with shared("data/tables/chung_ooi_parameters.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["test"] == str(test)]
    assert rows
    return [
        Ball(
            float(row["radius_m"]),
            float(row["density_kg_m3"]),
            float(row["E_Pa"]),
            float(row["poisson"]),
            friction=float(row["friction"]),
            restitution=float(e),
        )
        for row in rows
        for e in row["restitution"].split()
    ]


def contact_figures(log):
    touching = log["time"][log["max_overlap"] > 0]
    return log["max_overlap"].max(), touching[-1] - touching[0]


def test_chung_ooi_1_two_equal_spheres(scree):
    for ball in chung_ooi(1):
        overlap, force, duration = hertz(ball.modulus / 2, ball.radius / 2, ball.mass / 2, 20)
        log = scree.run(
            pairs_scene(
                ball,
                ball,
                [({"velocity": [0, 0, -10]}, {"velocity": [0, 0, 10]})],
                {"duration": 1.2 * duration, "step": duration / 1000},
                outputs=[{"type": "log", "every": duration / 1000}],
            )
        ).log
        assert contact_figures(log) == approx((overlap, duration), rel=0.01)
        assert 2.5 * log["elastic_energy"].max() / log["max_overlap"].max() == approx(force, rel=0.01)


def test_chung_ooi_2_sphere_on_a_wall(scree):
    for ball in chung_ooi(2):
        overlap, force, duration = hertz(ball.modulus, ball.radius, ball.mass, 0.2)
        log = ball.on_wall(scree, 0.2, outputs=[{"type": "log", "every": duration / 1000}]).log
        assert contact_figures(log) == approx((overlap, duration), rel=0.01)
        assert -log["plane.force_z"].min() == approx(force, rel=0.01)


def test_chung_ooi_3_restitution(scree):
    for ball in chung_ooi(3):
        assert ball.on_wall(scree, 3.9).velocity[0, 2] / 3.9 == approx(ball.stuff["restitution"], rel=0.01)


def slides_throughout(ball, slip, speed):
    return slip > 3.5 * ball.stuff["friction"] * (1 + ball.stuff["restitution"]) * speed


@pytest.mark.parametrize("test, speed", [(4, None), (5, 5), (6, 0.2)])
def test_chung_ooi_4_to_6_sliding_on_a_wall(scree, test, speed):
    checked = 0
    for ball in chung_ooi(test):
        for angle in ANGLES:
            normal = speed or 3.9 * np.cos(angle)
            slip = normal * np.tan(angle)
            if not slides_throughout(ball, slip, normal):
                continue
            slide, spin = (0, -slip / ball.radius) if test == 6 else (slip, 0)
            end = ball.on_wall(scree, normal, [slide], [spin])
            impulse = ball.stuff["friction"] * (1 + ball.stuff["restitution"]) * normal
            assert slide - end.velocity[0, 0] == approx(impulse, rel=0.03)
            assert (end.spin[0, 1] - spin) * ball.radius == approx(2.5 * impulse, rel=0.03)
            checked += 1
    assert checked >= 2


def test_chung_ooi_7_opposite_spins_do_not_rub(scree):
    (ball,) = chung_ooi(7)
    duration, spins = hertz(ball.modulus / 2, ball.radius / 2, ball.mass / 2, 0.4)[2], 2 * np.tan(ANGLES)
    end = scree.run(
        pairs_scene(
            ball,
            ball,
            [
                ({"velocity": [0, 0, -0.2], "spin": [0, spin, 0]}, {"velocity": [0, 0, 0.2], "spin": [0, -spin, 0]})
                for spin in spins
            ],
            {"duration": 2 * duration, "step": duration / 1000},
        )
    )
    assert end.spin[:, 1] == approx(np.r_[spins, -spins], rel=1e-9)
    assert np.abs(end.velocity) == approx(np.tile([0, 0, 0.1], (2 * len(spins), 1)), abs=1e-3)


def test_chung_ooi_8_sliding_on_a_heavy_sphere(scree):
    (ball,) = chung_ooi(8)
    heavy = Ball(
        0.5,
        **{**ball.stuff, "density": 1000 * ball.stuff["density"], "youngs_modulus": 1000 * ball.stuff["youngs_modulus"]}
    )
    duration = hertz(ball.modulus, ball.radius, ball.mass, 0.2)[2]
    spins = np.array([spin for spin in 2 * np.tan(ANGLES) if slides_throughout(ball, spin * ball.radius, 0.2)])
    end = scree.run(
        pairs_scene(
            ball,
            heavy,
            [({"velocity": [0, 0, -0.2], "spin": [0, spin, 0]}, {}) for spin in spins],
            {"duration": 2 * duration, "step": duration / 2000},
        )
    )
    impulse = 0.4 * 1.5 * 0.2
    assert len(spins) and end.velocity[: len(spins), 0] == approx(impulse, rel=0.03)
    assert (spins - end.spin[: len(spins), 1]) * ball.radius == approx(2.5 * impulse, rel=0.03)


def rebound(scree, law, restitution, partner, fine):
    ball = Ball(0.005, 2500, 1e8, restitution=restitution, friction=0.3)
    time = {"duration": 2e-3, **({"step": 5e-8} if fine else {})}
    contact = {"law": {"type": "hooke", "stiffness": 1e5} if law == "hooke" else law}
    if partner is None:
        described = scene(
            ball.shape,
            [{"position": [0, 0, 0.00503], "velocity": [0, 0, -1]}],
            ball.stuff,
            gravity=STILL,
            boundaries=["plane"],
            time=time,
            contact=contact,
        )
        return scree.run(described).velocity[0, 2]
    other = Ball(0.005 * partner, **ball.stuff)
    end = scree.run(
        pairs_scene(ball, other, [({"position": [0, 0, 0.00503], "velocity": [0, 0, -1]}, {})], time, contact=contact)
    )
    return end.velocity[0, 2] - end.velocity[1, 2]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("partner", [None, 1, 10])
def test_rebound_is_the_restitution(scree, law, partner):
    for restitution in (0.1, 0.3, 0.6, 0.95):
        assert rebound(scree, law, restitution, partner, fine=True) == approx(restitution, rel=0.01)
        assert rebound(scree, law, restitution, partner, fine=False) == approx(restitution, abs=0.04)
    assert 0 <= rebound(scree, law, 0, partner, fine=False) < 0.01


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("restitution", [0.5, 1])
def test_oblique_impacts_gain_no_energy(scree, law, restitution):
    particles = [
        {"position": [0, 0.03 * k, 0.005], "velocity": [np.sin(angle), 0, -np.cos(angle)]}
        for k, angle in enumerate(ANGLES)
    ]
    end = scree.run(
        scene(
            {"type": "sphere", "radius": 0.005},
            particles,
            material(restitution=restitution, youngs_modulus=1e8),
            gravity=STILL,
            boundaries=["plane"],
            time={"duration": 3e-3, "step": 2e-7},
            contact={"law": {"type": "hooke", "stiffness": 1e5} if law == "hooke" else law},
        )
    )
    assert (end.velocity[:, 2] > 0).all()
    assert ((end.velocity**2).sum(1) + 0.4 * 0.005**2 * (end.spin**2).sum(1) <= 1 + 1e-6).all()


def test_moduli_combine(scree):
    stuff = {"density": 1, "poisson_ratio": 0.2, "restitution": 1, "friction": 0}
    soft, hard = Ball(1, youngs_modulus=400, **stuff), Ball(1, youngs_modulus=600, **stuff)
    pressed = pairs_scene(soft, hard, [({"position": [0, 0, 0.99]}, {})], {"steps": 0}, outputs=["log"])
    assert scree.run(pressed).log["elastic_energy"] == approx(8 / 15 * 250 * 0.5**0.5 * 0.01**2.5)
    pressed.update(sources=pressed["sources"][:1], boundaries=[{"type": "plane", "material": "b"}])
    assert scree.run(pressed).summary["boundaries"]["plane"]["force"] == approx([0, 0, -4 / 3 * 250 * 0.01**1.5])


def test_pairs_override_the_mixing_rules(scree):
    upper, lower = Ball(0.005, 2500, 1e8, restitution=0.9, friction=0), Ball(
        0.005, 2500, 1e8, restitution=0.4, friction=0
    )
    described = pairs_scene(upper, lower, [({"velocity": [0, 0, -1]}, {})], {"duration": 1e-3, "step": 1e-7})
    for pairs, expected in (([], 0.6), ([{"materials": ["b", "a"], "restitution": 0.2}], 0.2)):
        end = scree.run({**described, "pairs": pairs})
        assert end.velocity[0, 2] - end.velocity[1, 2] == approx(expected, rel=0.01)


def test_a_wall_material_with_no_modulus_is_rigid(scree):
    ball = Ball(1, 1, 400, poisson_ratio=0, restitution=1, friction=0)
    described = scene(
        ball.shape,
        [{"position": [0, 0, 0.99]}],
        ball.stuff,
        boundaries=[{"type": "plane", "material": "steel"}],
        time={"steps": 0},
    )
    described["materials"]["steel"] = {"restitution": 1, "friction": 0}
    assert scree.run(described).summary["boundaries"]["plane"]["force"][2] == approx(-4 / 3 * 400 * 0.01**1.5)

# How the blades' tilt from the horizontal changes the rate of mixing, and the torque on each.
scene: ../blade_mixer.yaml
variants:
  at_20_deg: {boundaries.1.rotate.angle: 20 deg, boundaries.2.rotate.angle: 20 deg}
  at_45_deg: {}
  upright: {boundaries.1.rotate.angle: 90 deg, boundaries.2.rotate.angle: 90 deg}

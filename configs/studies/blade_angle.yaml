# How the blades' tilt from the horizontal changes the rate of mixing, and the torque on each. They keep 1 mm off the floor.
scene: ../blade_mixer.yaml
variants:
  at_20_deg:
    {boundaries.1.rotate.angle: 20 deg, boundaries.1.translate: [24 mm, 0, 5.5 mm],
     boundaries.2.rotate.angle: 20 deg, boundaries.2.translate: [-24 mm, 0, 5.5 mm]}
  at_45_deg: {}
  upright:
    {boundaries.1.rotate.angle: 90 deg, boundaries.1.translate: [24 mm, 0, 11 mm],
     boundaries.2.rotate.angle: 90 deg, boundaries.2.translate: [-24 mm, 0, 11 mm]}

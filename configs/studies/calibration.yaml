# One angle can be matched by many pairs of frictions. Two tests together narrow them down: pick the pair that gives both
# your measured heap.angle_of_repose_deg and your measured dynamic_angle.mean_deg.
scene: ../calibration.yaml
variants:
  heap: {}
  drum:
    boundaries: [{type: drum, diameter: 100 mm, length: 30 mm, motion: {spin: [0, 25 rpm, 0], during: turn}}]
    sources: [{type: pour, species: bead, count: 1400}]
    stages: [{name: fill, until: settled}, {name: turn, revolutions: 1}]
    outputs: [dynamic_angle]
sweep:
  materials.bead.friction: [0.3, 0.6]
  materials.bead.rolling_friction: [0.1, 0.3]

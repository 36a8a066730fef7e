# 300 cylinders in a 60 mm tube: a fill that is small enough for the studies to repeat many times.
materials:
  alumina: {density: 1500, restitution: 0.3, friction: 0.3}
species:
  pellet:
    material: alumina
    shape: {type: cylinder, diameter: 10 mm, length: 10 mm}
boundaries:
  - {type: tube, diameter: 60 mm, height: 400 mm}
sources:
  - {type: pour, species: pellet, count: 300}
time: {until: settled}
outputs: [bed]

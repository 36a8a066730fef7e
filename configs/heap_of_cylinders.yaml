# 300 wooden cylinders fall from one place, and heap up in a 70 cm box. docs/heaps.md compares the detectors on it.
materials:
  wood: {density: 650, restitution: 0.4, friction: 0.5}
species:
  piece:
    material: wood
    shape: {type: cylinder, radius: 2 cm, length: 4 cm}
boundaries:
  - {type: box, min: [-35 cm, -35 cm, 0], max: [35 cm, 35 cm, 50 cm]}
sources:
  - {type: pour, species: piece, count: 300, rate: 30, region: {min: [-6 cm, -6 cm, 35 cm], max: [6 cm, 6 cm, 40 cm]}}
time: {until: settled}
outputs: [heap, contacts, trajectory]

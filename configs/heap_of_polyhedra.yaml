# 300 wooden polyhedra fall from one place, and heap up in a 70 cm box. docs/heaps.md compares the detectors on it.
materials:
  wood: {density: 650, restitution: 0.4, friction: 0.5}
species:
  piece:
    material: wood
    shape: # a block with six flat faces, which narrows towards its top
      type: polyhedron
      scale: 0.01
      vertices: [[-2.4, -2, -2], [2.4, -2, -2], [2.4, 2, -2], [-2.4, 2, -2],
                 [-1.4, -2, 2], [1.8, -2, 2], [1.8, 1.4, 2], [-1.4, 1.4, 2]]
boundaries:
  - {type: box, min: [-35 cm, -35 cm, 0], max: [35 cm, 35 cm, 50 cm]}
sources:
  - {type: pour, species: piece, count: 300, rate: 30, region: {min: [-6 cm, -6 cm, 35 cm], max: [6 cm, 6 cm, 40 cm]}}
time: {until: settled}
outputs: [heap, contacts, trajectory]

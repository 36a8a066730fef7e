# Wooden cubes and cylinders are dropped in turn, one a second, through the lid of a 30 cm box.
# The sizes, density and rate are from the experiment in docs/heaps.md. The rest is assumed.
materials:
  wood: {density: 650, restitution: 0.4, friction: 0.5}
species:
  cube: {material: wood, shape: {type: box, size: 4 cm}}
  cylinder: {material: wood, shape: {type: cylinder, radius: 2 cm, length: 4 cm}}
boundaries:
  - {type: box, min: [-15 cm, -15 cm, 0], max: [15 cm, 15 cm, 40 cm]} # the part above 30 cm is never touched
sources:
  - {type: pour, species: cube, count: 32, rate: 0.5, region: &lid {min: [-2 cm, -2 cm, 30 cm], max: [2 cm, 2 cm, 32 cm]}}
  - {type: pour, species: cylinder, count: 32, rate: 0.5, start: 1 s, region: *lid}
time: {until: settled}
outputs: [heap, contacts, trajectory]

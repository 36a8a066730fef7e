materials:
  m: &m {density: 1500, restitution: 0.3, friction: 0.4}
  heavy: {<<: *m, density: 2.5e3}
species:
  bead: {material: m, shape: {type: sphere, radius: 5 mm}}
  brick: {material: heavy, shape: {type: box, size: 8 mm}}
contact: {solver: {type: hybrid, crowding: 2}}
boundaries: [plane]
sources:
  - {type: list, species: bead, particles: [{position: [0, 0, 13 mm]}, {position: [20 mm, 0, 5 mm]}]}
  - {type: list, species: brick, particles: [{position: [0, 0, 4 mm]}]}
time: {until: settled}
outputs: [{type: report, every: 20 ms}, {type: continuum, every: 20 ms}, {type: coordination, every: 20 ms}]

# Changes to trial.yaml, as a study's variants make them. Those named after a kind are made for all its checks.
shape:
  boundaries: [plane]
  materials.first.youngs_modulus: null
  materials.second.youngs_modulus: null
  species.other: null
  # The checks place it by its size.
  sources: [{type: list, species: grain, particles: [{position: [0, 0, 1 km], orientation: [9, 3, 2, 1]}]}]
source:
  time: {duration: 1 s}
output: # so that there are bonds and a temperature to write
  bonds: [{type: beam, youngs_modulus: 1 MPa}]
  contact.law: [hertz_mindlin, conduction]
  materials.first.conductivity: 1
  materials.first.heat_capacity: 800
  materials.second.conductivity: 1
  materials.second.heat_capacity: 800
bricks:
  species.grain.shape: {type: box, size: [4 mm, 5 mm, 7 mm]}
detector:
  species.brick: {material: first, shape: {type: box, size: [10 mm, 8 mm, 6 mm]}}
  species.drum: {material: first, shape: {type: cylinder, diameter: 9 mm, length: 11 mm}}
  species.ring: {material: first, shape: {type: ring, diameter: 10 mm, bore: 6 mm, length: 8 mm}}
  sources:
    - {type: list, species: brick, particles: [{position: [0, 0, 4 mm]}, {position: [2 mm, 0, 52 mm]}]}
    - {type: list, species: grain, particles: [{position: [1 mm, 0, 14 mm]}, {position: [0, 2 mm, 25 mm]}]}
    - {type: list, species: drum, particles: [{position: [0, 0, 39 mm]}]}
    - {type: list, species: ring, particles: [{position: [0, 1 mm, 64 mm]}]}
flight:
  boundaries: []
  sources: [{type: list, species: grain, particles: [{position: [0, 0, 0], velocity: [0.3, 0, 0.5]}]}]
collision:
  gravity: [0, 0, 0]
  boundaries: []
  time: {duration: 0.05 s}
  sources:
    - {type: list, species: grain, particles: [{position: [0, 0, 0], velocity: [0.5, 0, 0]}]}
    - {type: list, species: other, particles: [{position: [15 mm, 3 mm, 0]}]}
rest:
  time: {duration: 0.3 s}
  sources: [{type: list, species: grain, particles: [{position: [0, 0, 6 mm]}]}]

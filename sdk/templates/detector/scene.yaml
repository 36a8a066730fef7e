# A ball is launched sliding along the floor.
requires: {detector/my_plugin: 0.1}
materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3, youngs_modulus: 100 MPa}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
boundaries: [plane]
sources:
  - type: list
    species: ball
    particles:
      - {position: [0, 0, 5 mm], velocity: [0.7, 0, 0]}
contact: {detector: my_plugin}
time: {duration: 0.2 s}

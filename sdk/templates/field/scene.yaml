# A ball sinks through glycerol that flows along x.
requires: {field/my_plugin: 0.1}
materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3, youngs_modulus: 100 MPa}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
sources:
  - type: list
    species: ball
    particles:
      - {position: [0, 0, 0]}
fields:
  - {type: my_plugin, viscosity: 1.4 Pa s, velocity: [0.02, 0, 0]}
time: {duration: 0.2 s}

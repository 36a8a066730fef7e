# A ball is thrown.
requires: {integrator/my_plugin: 0.1}
materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3, youngs_modulus: 100 MPa}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
sources:
  - type: list
    species: ball
    particles:
      - {position: [0, 0, 0], velocity: [1, 0, 2]}
integrator: my_plugin
time: {duration: 0.3 s}

# A ball is let go a little to the side of the bottom, and rolls to and fro.
requires: {boundary/my_plugin: 0.1}
materials:
  glass: {density: 2500, restitution: 0.3, friction: 0.8, youngs_modulus: 100 MPa}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
boundaries:
  - {type: my_plugin, diameter: 100 mm}
sources:
  - type: list
    species: ball
    particles:
      - {position: [3 mm, 0, 5.1 mm]}
time: {duration: 0.3 s}

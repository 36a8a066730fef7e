# Five balls are fired through empty space.
requires: {source/my_plugin: 0.1}
gravity: [0, 0, 0]
materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3, youngs_modulus: 100 MPa}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
sources:
  - {type: my_plugin, species: ball, count: 5, position: [0, 0, 0], velocity: [1, 0, 0], interval: 20 ms}
time: {duration: 0.1 s}

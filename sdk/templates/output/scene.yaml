# Two balls fall, and collide on the way.
requires: {output/my_plugin: 0.1}
materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3, youngs_modulus: 100 MPa}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
sources:
  - type: list
    species: ball
    particles:
      - {position: [0, 0, 1]}
      - {position: [2 mm, 0, 1.02], velocity: [0, 0, -1]}
time: {duration: 0.2 s}
outputs:
  - {type: my_plugin, every: 10 ms}

# Two balls, joined across a gap, are set moving apart.
requires: {bond/my_plugin: 0.1}
gravity: [0, 0, 0]
materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3, youngs_modulus: 100 MPa}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
sources:
  - type: list
    species: ball
    particles:
      - {position: [0, 0, 0], velocity: [-0.1, 0, 0]}
      - {position: [12 mm, 0, 0], velocity: [0.1, 0, 0]}
bonds:
  - {type: my_plugin, gap: 3 mm, stiffness: 100 N/m, damping_ratio: 0, strength: 1 N}
time: {duration: 20 ms}

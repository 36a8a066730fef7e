# A ball strikes the floor at 1 m/s.
requires: {law/my_plugin: 0.1}
gravity: [0, 0, 0]
materials:
  glass: {density: 2500, restitution: 0.6, friction: 0.3}
species:
  ball: {material: glass, shape: {type: sphere, diameter: 10 mm}}
boundaries: [plane]
sources:
  - type: list
    species: ball
    particles:
      - {position: [0, 0, 6 mm], velocity: [0, 0, -1]}
contact:
  law: {type: my_plugin, stiffness: 100 kN/m}
time: {duration: 5 ms, step: 1 us}

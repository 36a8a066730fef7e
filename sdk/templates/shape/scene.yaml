# Rings fill a small tube.
requires: {shape/my_plugin: 0.1}
materials:
  alumina: {density: 1500, restitution: 0.3, friction: 0.3}
species:
  ring:
    material: alumina
    shape: {type: my_plugin, diameter: 10 mm, bore: 6 mm, length: 10 mm}
boundaries:
  - {type: tube, diameter: 35 mm, height: 200 mm}
sources:
  - {type: pour, species: ring, count: 12}
time: {duration: 0.5 s}

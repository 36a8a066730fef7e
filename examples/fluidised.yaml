# Beads in a tube, for the two programs here to blow water through.
materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3}
species:
  bead: {material: glass, shape: {type: sphere, diameter: 3 mm}}
boundaries:
  - {type: tube, diameter: 18 mm, height: 200 mm}
sources:
  - {type: pour, species: bead, count: 150}
time: {duration: 1.5 s}
outputs: [log]

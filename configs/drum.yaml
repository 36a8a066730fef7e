# Two layers of beads, mixed in a drum with lifters.
materials:
  bead: {density: 2500, restitution: 0.5, friction: 0.4}
species:
  lower: {material: bead, shape: &bead {type: sphere, diameter: 4 mm}}
  upper: {material: bead, shape: *bead}
contact: {overlap: 2%} # a flow needs less stiffness than a bed that is to be measured
boundaries:
  - type: drum
    diameter: 120 mm
    length: 30 mm
    lifters: {count: 4, length: 24 mm, angle: 75 deg, gap: 12 mm}
    motion: {froude: 0.1, during: turn}
sources:
  - type: pour
    layers: [{species: lower, fill: 20%}, {species: upper, fill: 40%}]
stages:
  - {name: fill, until: poured}
  - {name: turn, revolutions: 4}
outputs:
  - {type: mixing, per_sample: 40, during: turn}
  - {type: continuum, cell: [8 mm, 30 mm, 8 mm], during: turn}
  - report

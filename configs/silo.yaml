# A flat-bottomed silo is filled over a gate, which then opens.
materials:
  bead: {density: 2500, restitution: 0.5, friction: 0.4}
species:
  bead:
    material: bead
    shape: {type: sphere, diameter: {distribution: uniform, min: 3.6 mm, max: 4.4 mm}}
contact: {overlap: 2%} # a flow needs less stiffness than a bed that is to be measured
boundaries:
  - {type: hopper, diameter: 80 mm, height: 140 mm, orifice: 28 mm}
  - {type: plane, name: gate, during: fill}
  - {type: outlet, point: [0, 0, -30 mm]}
sources:
  - {type: pour, species: bead, level: 100 mm}
stages:
  - {name: fill, until: poured} # a pour to a level ends once its last particles have landed
  - {name: discharge, duration: 3 s}
outputs:
  - {type: continuum, cell: 10 mm, from: 0.3 s, during: discharge}
  - {type: residence, during: discharge}
  - report

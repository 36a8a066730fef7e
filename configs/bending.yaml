# A beam of two materials, on two supports, is bent by two punches until it cracks.
gravity: [0, 0, 0]
materials:
  ceramic: {density: 3000, restitution: 0.5, friction: 0.3, youngs_modulus: 10 GPa}
  filler: {density: 2200, restitution: 0.5, friction: 0.3, youngs_modulus: 5 GPa}
  roller: {restitution: 0.5, friction: 0}
species:
  matrix: {material: ceramic, shape: {type: sphere, diameter: 0.5 mm}}
  grain: {material: filler, shape: {type: sphere, diameter: 0.6 mm}}
boundaries:
  - {type: obstacle, name: left_support, material: roller, shape: &bar {type: box, size: [1.5 mm, 6 mm, 2 mm]},
     translate: [-13 mm, 0, -1 mm]}
  - {type: obstacle, name: right_support, material: roller, shape: *bar, translate: [13 mm, 0, -1 mm]}
  - {type: obstacle, name: left_punch, material: roller, shape: *bar, translate: [-4.5 mm, 0, 5 mm],
     motion: &down {velocity: [0, 0, -0.1]}}
  - {type: obstacle, name: right_punch, material: roller, shape: *bar, translate: [4.5 mm, 0, 5 mm], motion: *down}
sources:
  - type: pack
    mix: [{species: matrix, share: 70%}, {species: grain, share: 30%}]
    by: volume
    voidage: 0.48
    region: {min: [-15 mm, -1.5 mm, 0], max: [15 mm, 1.5 mm, 4 mm]}
bonds: # the first entry that fits a pair joins it
  - {type: beam, species: [matrix, matrix], gap: 0.2 mm, youngs_modulus: 10 GPa, normal_strength: 60 MPa, shear_strength: 120 MPa}
  - {type: beam, gap: 0.2 mm, youngs_modulus: 5 GPa, normal_strength: 30 MPa, shear_strength: 60 MPa}
time: {duration: 2.5 ms, broken_bonds: 120}
outputs: [force_displacement, bonds, fragments, report]

# The side crush test of a catalyst ring, which is made of bonded grains.
gravity: [0, 0, 0]
materials:
  alumina: {density: 2700, restitution: 0.5, friction: 0.4, youngs_modulus: 5 GPa}
species:
  grain:
    material: alumina
    shape: {type: sphere, diameter: {distribution: uniform, min: 0.4 mm, max: 0.5 mm}}
boundaries:
  - {type: plane, name: anvil, point: [-4 mm, 0, 0], normal: [1, 0, 0]}
  - {type: plane, name: platen, point: [4 mm, 0, 0], normal: [-1, 0, 0], motion: {velocity: [-0.1, 0, 0]}}
sources:
  - {type: pack, species: grain, voidage: 0.49, within: {type: ring, diameter: 8 mm, bore: 3.5 mm, length: 5 mm}}
bonds:
  - {type: beam, gap: 0.15 mm, youngs_modulus: 5 GPa, normal_strength: 30 MPa, shear_strength: 45 MPa}
time: {duration: 2 ms}
outputs: [force_displacement, bonds, fragments, report]

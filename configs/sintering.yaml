# An endless film of alumina powder sinters for an hour. It can shrink only through its thickness.
gravity: [0, 0, 0]
materials:
  alumina:
    density: 2.5e24 # far over the real one, which plays no part in so slow a flow, and would need far too short a step
    surface_energy: 1.1
    boundary_diffusion: 2e-33
species:
  powder:
    material: alumina
    shape: {type: sphere, diameter: {distribution: uniform, min: 0.36 um, max: 0.44 um}}
contact: {law: {type: sintering, gap: 2%, sliding: 0.1}}
boundaries:
  - {type: periodic, axes: [x, y], min: [0, 0, 0], max: [5 um, 5 um, 4 um]}
sources:
  - {type: pack, species: powder, voidage: 0.41, region: {min: [0, 0, 0], max: [5 um, 5 um, 4 um]}}
time: {duration: 1 h}
outputs: [shrinkage, report]

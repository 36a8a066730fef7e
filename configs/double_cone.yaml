# A blender from a drawing in millimetres. It tumbles small and large granules, which mix only so far.
materials:
  granule: {density: 1400, restitution: 0.4, friction: 0.4}
species:
  small: {material: granule, shape: {type: sphere, diameter: 3.5 mm}}
  large: {material: granule, shape: {type: sphere, diameter: 5 mm}}
contact: {overlap: 2%} # a flow needs less stiffness than a bed that is to be measured
boundaries:
  - {type: mesh, name: blender, path: meshes/double_cone.stl, units: mm, motion: {spin: [0, 30 rpm, 0], during: tumble}}
sources:
  - type: pour
    layers: [{species: small, fill: 17%}, {species: large, fill: 35%}]
stages:
  - {name: fill, until: poured}
  - {name: tumble, revolutions: 3}
outputs:
  - {type: mixing, samples: probes, by: volume, per_sample: 40, during: tumble}
  - {type: coordination, during: tumble}
  - {type: radial_distribution, axis: [0, 1, 0]}
  - report

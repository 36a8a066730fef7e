# A vertical mixer with two blades. Each is tilted about its own length, so that it lifts the bed as it turns.
materials:
  granule: {density: 1400, restitution: 0.4, friction: 0.4}
species:
  lower: {material: granule, shape: &granule {type: sphere, diameter: 4 mm}}
  upper: {material: granule, shape: *granule}
contact: {overlap: 2%} # a flow needs less stiffness than a bed that is to be measured
boundaries:
  - {type: tube, name: bowl, diameter: 90 mm, height: 100 mm}
  - type: obstacle
    name: first_blade
    shape: &blade {type: box, size: [40 mm, 20 mm, 2 mm]}
    rotate: {axis: [-1, 0, 0], angle: 45 deg}
    translate: [24 mm, 0, 9 mm] # too near the floor for a granule to wedge under it
    motion: &turning {spin: [0, 0, 90 rpm], centre: [0, 0, 0], during: mix}
  - {type: obstacle, name: second_blade, shape: *blade, rotate: {axis: [1, 0, 0], angle: 45 deg},
     translate: [-24 mm, 0, 9 mm], motion: *turning}
  - {type: obstacle, name: shaft, shape: {type: cylinder, diameter: 10 mm, length: 90 mm}, translate: [0, 0, 45 mm],
     motion: *turning}
sources:
  - type: pour
    layers: [{species: lower, mass: 80 g}, {species: upper, mass: 80 g}]
stages:
  - {name: fill, until: poured}
  - {name: settle, duration: 0.3 s}
  - {name: mix, revolutions: 6}
outputs:
  - {type: mixing, per_sample: 40, during: mix}
  - {type: log, during: mix}
  - report

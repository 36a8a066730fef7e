# Made by scree 0.1.0, shape/box 0.1.0, shape/sphere 0.1.0, detector/gjk_epa 0.1.0, detector/sphere 0.1.0, law/conduction 0.1.0, law/hertz_mindlin 0.1.0, solver/soft 0.1.0, integrator/verlet 0.1.0, boundary/fixed_particles 0.1.0, boundary/outlet 0.1.0, boundary/periodic 0.1.0, boundary/plane 0.1.0, source/list 0.1.0, source/pour 0.1.0, output/bonds 0.1.0, output/carried 0.1.0, output/final 0.1.0, output/log 0.1.0, output/outflow 0.1.0, output/summary 0.1.0, output/trajectory 0.1.0, bond/beam 0.1.0
materials:
  m:
    density: 1500
    restitution: 0.3
    friction: 0.4
    youngs_modulus: 1 MPa
    conductivity: 50
    heat_capacity: 10
    poisson_ratio: 0.3
    real_modulus: 1000000
species:
  bead:
    material: m
    shape:
      type: sphere
      diameter:
        distribution: uniform
        min: 9 mm
        max: 10 mm
        by: number
    temperature: 300
  brick:
    material: m
    shape:
      type: box
      size: [10 mm, 8 mm, 6 mm]
      scale: 1
    temperature: 293.15
contact:
  law:
  - type: hertz_mindlin
  - type: conduction
  solver:
    type: soft
    at_rest: awake
  detector: auto
  overlap: 0.5%
boundaries:
- type: periodic
  axes: [x]
  min: [0, 0, 0]
  max: [30 mm, 1, 1]
  translate: [0, 0, 0]
  name: periodic
- type: plane
  name: floor
  temperature: 350
  motion:
    velocity: [0, 10 mm/s, 0]
  point: [0, 0, 0]
  normal: [0, 0, 1]
  translate: [0, 0, 0]
- type: fixed_particles
  species: bead
  layer:
    min: [0, 10 mm, 5 mm]
    max: [9 mm, 19 mm, 5 mm]
  translate: [0, 0, 0]
  name: fixed_particles
- type: outlet
  point: [0, 0, 60 mm]
  normal: [0, 0, -1]
  translate: [0, 0, 0]
  name: outlet
sources:
- type: list
  species: bead
  particles:
  - position: [5 mm, 0, 5 mm]
    velocity: [0, 0, 0]
    orientation: [1, 0, 0, 0]
    spin: [0, 0, 0]
  - position: [25.5 mm, 0, 5 mm]
    velocity: [0, 0, 0]
    orientation: [1, 0, 0, 0]
    spin: [0, 0, 0]
  - position: [15 mm, 0, 6 mm]
    velocity: [0, 0, 0]
    orientation: [1, 0, 0, 0]
    spin: [0, 0, 0]
  - position: [15 mm, 0, 18 mm]
    velocity: [0, 0, 0]
    orientation: [1, 0, 0, 0]
    spin: [0, 0, 0]
  - position: [15 mm, 0, 55 mm]
    velocity: [0, 0, 1]
    orientation: [1, 0, 0, 0]
    spin: [0, 0, 0]
- type: list
  species: brick
  particles:
  - position: [15 mm, -15 mm, 3 mm]
    velocity: [0, 0, 0]
    orientation: [1, 0, 0, 0]
    spin: [0, 0, 0]
  during: second
- type: pour
  species: bead
  count: 2
  rate: 20
  region:
    min: [0, -40 mm, 20 mm]
    max: [30 mm, -30 mm, 21 mm]
  start: 0
  velocity: [0, 0, 0]
bonds:
- type: beam
  gap: 1 mm
  youngs_modulus: 1 MPa
  poisson_ratio: 0.3
  damping_ratio: 0.05
  theory: timoshenko
stages:
- name: first
  duration: 20 ms
  step: 4.4816231332054362e-05
- name: second
  duration: 40 ms
  step: 4.4816231332054362e-05
outputs:
- type: log
  every: 20 ms
- type: trajectory
  every: 30 ms
- type: bonds
  every: 20 ms
- type: carried
  every: 10 ms
  during: first
gravity: [0, 0, -9.81]
seed: 1
pairs: []
fields: []
integrator:
  type: verlet
checkpoint: 5 min
guards:
  energy_growth: stop
  wall_crossing: stop
  start_overlap: 25%

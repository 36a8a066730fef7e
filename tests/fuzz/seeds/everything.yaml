# A small scene that holds every kind of state.
materials:
  m: {density: 1500, restitution: 0.3, friction: 0.4, youngs_modulus: 1 MPa, conductivity: 50, heat_capacity: 10}
species:
  bead:
    material: m
    shape: {type: sphere, diameter: {distribution: uniform, min: 9 mm, max: 10 mm}}
    temperature: 300
  brick: {material: m, shape: {type: box, size: [10 mm, 8 mm, 6 mm]}}
contact: {law: [hertz_mindlin, conduction]}
boundaries:
  - {type: periodic, axes: [x], min: [0, 0, 0], max: [30 mm, 1, 1]}
  - {type: plane, name: floor, temperature: 350, motion: {velocity: [0, 10 mm/s, 0]}}
  - {type: fixed_particles, species: bead, layer: {min: [0, 10 mm, 5 mm], max: [9 mm, 19 mm, 5 mm]}}
  - {type: outlet, point: [0, 0, 60 mm], normal: [0, 0, -1]}
sources:
  - type: list
    species: bead
    particles:
      - {position: [5 mm, 0, 5 mm]}
      - {position: [25.5 mm, 0, 5 mm]}
      - {position: [15 mm, 0, 6 mm]}
      - {position: [15 mm, 0, 18 mm]}
      - {position: [15 mm, 0, 55 mm], velocity: [0, 0, 1]}
  - {type: list, species: brick, particles: [{position: [15 mm, -15 mm, 3 mm]}], during: second}
  - {type: pour, species: bead, count: 2, rate: 20, region: {min: [0, -40 mm, 20 mm], max: [30 mm, -30 mm, 21 mm]}}
bonds: [{type: beam, gap: 1 mm, youngs_modulus: 1 MPa}]
stages:
  - {name: first, duration: 20 ms}
  - {name: second, duration: 40 ms}
outputs:
  - {type: log, every: 20 ms}
  - {type: trajectory, every: 30 ms}
  - {type: bonds, every: 20 ms}
  - {type: carried, every: 10 ms, during: first}

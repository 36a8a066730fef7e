# A cylinder of beads is lifted off the floor, and leaves a heap.
materials:
  bead: {density: 2500, restitution: 0.4, friction: 0.4, rolling_friction: 0.3}
species:
  bead:
    material: bead
    shape: {type: sphere, diameter: {distribution: uniform, min: 3.6 mm, max: 4.4 mm}}
contact:
  law: [hertz_mindlin, rolling_spring]
  overlap: 2%
boundaries:
  - {type: hopper, name: sleeve, diameter: 44 mm, orifice: 44 mm, height: 110 mm, during: [fill, lift],
     motion: {velocity: [0, 0, 50 mm/s], during: lift}}
  - {type: box, name: tray, min: [-100 mm, -100 mm, 0], max: [100 mm, 100 mm, 200 mm]}
sources:
  - {type: pour, species: bead, count: 2000}
stages:
  - {name: fill, until: settled}
  - {name: lift, duration: 1.2 s}
  - {name: rest, duration: 0.5 s}
outputs: [heap, report]

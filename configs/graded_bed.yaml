# 1.6 mm trilobes of measured lengths, around a thermowell and over inert balls. They are loaded, and then tapped.
materials:
  catalyst: {density: 1300, restitution: 0.3, friction: 0.3}
  ceramic: {density: 2300, restitution: 0.3, friction: 0.3}
species:
  trilobe:
    material: catalyst
    shape:
      type: lobed
      lobes: 3
      diameter: 1.6 mm
      lobe_diameter: 0.8 mm
      length: {table: tables/trilobe_lengths.csv, units: mm}
  ball: {material: ceramic, shape: {type: sphere, diameter: 3 mm}}
contact: {solver: hard} # its step is 25 times as long as the soft solver's
boundaries:
  - type: tube
    diameter: 25 mm
    height: 100 mm
    motion: &taps {taps: {amplitude: [0, 0, 0.3 mm], frequency: 60 Hz, interval: 0.06 s, count: 10}, during: tap}
  - {type: obstacle, name: thermowell, shape: {type: cylinder, diameter: 4 mm, length: 100 mm}, translate: [0, 0, 50 mm],
     motion: *taps}
sources:
  - {type: pour, species: ball, level: 8 mm, during: support}
  - {type: pour, species: trilobe, mass: 8 g, mass_rate: 4 g/s, drop: 10 mm, during: load}
stages:
  - {name: support, until: poured}
  - {name: load, until: settled}
  - {name: tap, until: settled}
outputs:
  - {type: bed, species: trilobe, trim: 3 mm, flow: {density: 1.2, viscosity: 1.8e-5, velocity: 0.5 m/s}, during: [load, tap]}
  - report

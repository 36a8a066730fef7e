# Cold copper shot is warmed by the wall of a turning drum.
materials:
  copper: {density: 8900, restitution: 0.5, friction: 0.4, conductivity: 400, real_modulus: 120 GPa,
           heat_capacity: 3.85} # a hundredth of the real one, so that it warms within a turn
species:
  shot: {material: copper, shape: {type: sphere, diameter: 4 mm}, temperature: 20 degC}
contact: {law: [hertz_mindlin, conduction], overlap: 2%}
boundaries:
  - {type: drum, diameter: 100 mm, length: 24 mm, material: copper, temperature: 200 degC, motion: {spin: [0, 30 rpm, 0]}}
sources:
  - {type: pour, species: shot, count: 1000}
time: {revolutions: 1}
outputs: [carried, report]

# The scene that `scree plugin test` tries a plugin in. The plugin takes its place here, and trial_changes.yaml has what
# single checks change.
materials:
  first: {density: 1500, restitution: 0.5, friction: 0.4, youngs_modulus: 10 MPa}
  second: {density: 2500, restitution: 0.4, friction: 0.3, youngs_modulus: 20 MPa}
species:
  grain: {material: first, shape: {type: sphere, diameter: 10 mm}}
  other: {material: second, shape: {type: sphere, diameter: 10 mm}}
boundaries:
  - {type: box, min: [-50 mm, -50 mm, 0], max: [50 mm, 50 mm, 100 mm]}
sources:
  - type: list
    species: grain
    particles:
      - {position: [0, 0, 20 mm], spin: [3, 20, 1]}
      - {position: [10 mm, 0, 20 mm], velocity: [-0.1, 0.05, 0]}
      - {position: [2 mm, 1 mm, 32 mm], velocity: [0, 0, -0.2]}
  - type: list
    species: other
    particles:
      - {position: [0, 10 mm, 20 mm]}
      - {position: [8 mm, 7 mm, 31 mm], velocity: [0, 0, -0.1]}
time: {duration: 0.15 s}
guards: {energy_growth: ignore, wall_crossing: ignore} # the checks can say more about such faults

# Kalinichev's experiment (Keldysh Institute preprint 18, 2026): 25 tori and 25 concave meshes in a 5 m box, on
# springs of 30 kN/m. Expect them to come to rest.
materials:
  foam: {density: 10, restitution: 0.3, friction: 0.3}
species:
  torus:
    material: foam
    shape: {type: torus, diameter: 2.5, thickness: 0.5}
  mesh:
    material: foam
    shape: {type: mesh, path: meshes/horseshoe.obj}
boundaries:
  - {type: box, min: [0, 0, 0], max: [5, 5, 20]}
sources:
  - {type: pour, species: torus, count: 25, rate: 1.5, drop: 0.5}
  - {type: pour, species: mesh, count: 25, rate: 1.5, drop: 0.5}
contact:
  law: {type: hooke, stiffness: 30 kN/m}
time: {until: settled}
outputs: [log, trajectory]

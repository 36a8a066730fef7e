# Five balls from a table. With this much friction the pyramid stands; with none, it falls.
materials:
  rubber: {density: 1100, restitution: 0.3, friction: 0.8}
species:
  ball: {material: rubber, shape: {type: sphere, diameter: 10 mm}}
boundaries: [plane]
sources:
  - {type: file, path: tables/pyramid.csv, species: ball}
time: {duration: 0.5 s}

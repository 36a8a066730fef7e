# Five contact models on one fill.
scene: ../small_fill.yaml
seeds: 3
variants:
  distance field: {contact.detector: sdf}
  GJK-EPA: {contact.detector: gjk_epa}
  hard: {contact.solver: hard}
  hybrid: {contact.solver: hybrid}
  multi-spheres:
    species.pellet.shape: {type: multi_sphere, fit: {type: cylinder, diameter: 10 mm, length: 10 mm}, count: 40}

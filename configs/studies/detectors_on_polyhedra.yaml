# Three ways to find the contacts of 300 polyhedra. With one point a pair they never rest, so all run for the same time.
scene: ../heap_of_polyhedra.yaml
seeds: 4
variants:
  common plane: {<<: &all {time.duration: 13 s, outputs: [heap]}, contact.detector: common_plane}
  plain GJK-EPA: {<<: *all, contact.detector: {type: gjk_epa, points: single}}
  GJK-EPA with types: {<<: *all, contact.detector: gjk_epa}

# Six pellets, each 10 mm across, in one tube.
scene: ../small_fill.yaml
seeds: 2
variants:
  sphere: {species.pellet.shape: {type: sphere, diameter: 10 mm}, sources.0.count: 400, time: {duration: 3 s}}
  cylinder: {}
  capsule: {species.pellet.shape: {type: capsule, diameter: 10 mm, length: 15 mm}}
  ring: {species.pellet.shape: {type: ring, diameter: 10 mm, bore: 6 mm, length: 10 mm}}
  trilobe: {species.pellet.shape: {type: lobed, lobes: 3, diameter: 10 mm, lobe_diameter: 5 mm, length: 15 mm}}
  four holes: {species.pellet.shape: {type: perforated, holes: 4, diameter: 10 mm, bore: 2.8 mm, length: 10 mm}}

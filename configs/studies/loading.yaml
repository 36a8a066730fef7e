# How the rate of loading and the height of the drop change the voidage.
scene: ../small_fill.yaml
seeds: 2
variants:
  hard: {contact.solver: hard}
sweep:
  sources.0.rate: [100, 220]
  sources.0.drop: [20 mm, 200 mm]

# How the rate of loading and the height of the drop change the voidage.
scene: ../small_fill.yaml
seeds: 2
# A rigid pellet can rock on top of the bed for half a minute.
variants:
  hard: {contact.solver: hard, time.patience: 100 s}
sweep:
  sources.0.rate: [100, 220]
  sources.0.drop: [20 mm, 200 mm]

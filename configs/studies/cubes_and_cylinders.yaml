# How much the heap in the 30 cm box varies from one drop to the next.
scene: ../cubes_and_cylinders.yaml
seeds: 6
variants:
  wood: {outputs: [heap]}

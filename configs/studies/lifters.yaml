# Which lifters, and what fill, mix fastest? Look at stages.turn.mixing.rate.
scene: ../drum.yaml
seeds: 1 # take more before you trust a small difference
variants:
  as_drawn: {}
  none: {boundaries.0.lifters.count: 0}
  eight: {boundaries.0.lifters.count: 8}
  at_45_deg: {boundaries.0.lifters.angle: 45 deg}
  at_105_deg: {boundaries.0.lifters.angle: 105 deg}
  fill_25: {sources.0.layers.0.fill: 12.5%, sources.0.layers.1.fill: 25%}
  fill_55: {sources.0.layers.0.fill: 27.5%, sources.0.layers.1.fill: 55%}

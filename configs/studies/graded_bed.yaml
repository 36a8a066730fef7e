# Fast and slow loading. Each run gives bulk density, voidage and pressure drop as loaded, and after the taps.
scene: ../graded_bed.yaml
variants:
  fast: {sources.1.mass_rate: 16 g/s, sources.1.velocity: [0, 0, -0.6]}
  slow: {sources.1.mass_rate: 2 g/s}

# Three integrators on one fill.
scene: ../small_fill.yaml
seeds: 3
sweep: {integrator: [verlet, half_step, endpoint_euler]}

# Use with `include: materials`. These are the values of published test cases, each for the experiment or the comparison
# that its source describes. Friction and restitution belong to two surfaces: calibrate them for your own.
# A real modulus needs a short step. To have Scree choose a soft one, write `glass: {youngs_modulus: null}` in the scene.
materials:
  # Chung and Ooi (2011), "Benchmark tests for verifying discrete element modelling codes at particle impact level",
  # Granular Matter 13, as the test suites of YADE, Kratos and exaDEM quote it.
  # Test 4: dense alumina on an aluminium alloy. A catalyst's porous support is far lighter.
  dense_alumina: {density: 4000, youngs_modulus: 380 GPa, poisson_ratio: 0.23, restitution: 0.98, friction: 0.092}
  # Tests 6 and 7.
  aluminium_alloy: {density: 2700, youngs_modulus: 70 GPa, poisson_ratio: 0.33, restitution: 0.5, friction: 0.4}
  # Tests 1 to 3 give no friction, and no one restitution, so a scene must add both.
  glass: {density: 2800, youngs_modulus: 48 GPa, poisson_ratio: 0.2}
  limestone: {density: 2500, youngs_modulus: 20 GPa, poisson_ratio: 0.25}
  magnesium_alloy: {density: 1800, youngs_modulus: 40 GPa, poisson_ratio: 0.35}
  cast_iron: {density: 7000, youngs_modulus: 100 GPa, poisson_ratio: 0.25}

  # Dosta et al. (2024), Computer Physics Communications 296, 109066, as MercuryDPM's drivers for that comparison of
  # codes have them: its steel, and its two model powders.
  steel: {density: 7200, youngs_modulus: 210 GPa, poisson_ratio: 0.2, restitution: 0.6, friction: 0.5}
  dosta_m1: {density: 2500, youngs_modulus: 1 GPa, poisson_ratio: 0.2, restitution: 0.5, friction: 0.3}
  dosta_m2: {density: 2000, youngs_modulus: 500 MPa, poisson_ratio: 0.2, restitution: 0.4, friction: 0.4}
pairs:
  - {materials: [dense_alumina, aluminium_alloy], restitution: 0.98, friction: 0.092}
  - {materials: [dosta_m1, dosta_m2], restitution: 0.45, friction: 0.2}
  - {materials: [dosta_m1, steel], restitution: 0.4, friction: 0.2}
  - {materials: [dosta_m2, steel], restitution: 0.4, friction: 0.2}

/* The only place where the framework names plugins. */
#ifndef DEFAULTS_H
#define DEFAULTS_H

#define DEFAULT_SOLVER "soft"
#define DEFAULT_LAW "hertz_mindlin"
#define DEFAULT_INTEGRATOR "verlet"
/* Every run writes these, after its own outputs. The summary is last because it holds the others' figures. */
#define STANDING_OUTPUTS \
    { "final", "summary" }

#endif

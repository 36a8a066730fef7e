/* The only place where the framework names plugins. */
#ifndef DEFAULTS_H
#define DEFAULTS_H

#define DEFAULT_SOLVER "soft"
#define DEFAULT_LAW "hertz_mindlin"
#define DEFAULT_INTEGRATOR "verlet"
/* Is suggested in place of one that has no device form. */
#define DEVICE_DETECTOR "sdf"
/* Stands for an agglomerate until it is placed. */
#define ENVELOPE_SHAPE "sphere"
/* Every run writes these, after its own outputs. The summary is last because it holds the others' figures. */
#define STANDING_OUTPUTS \
    { "final", "outflow", "summary" }
/* And each stage this. */
#define STAGE_OUTPUT "final"
/* What they write, which `analyse` and `compare` read back. */
#define FINAL_FILE "final.csv"
#define SUMMARY_FILE "summary.json"
#define FINDINGS_FILE "findings.json"
#define PREVIEW_OUTPUT "report"

#endif

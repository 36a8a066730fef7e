/* Shows how a run is going, on standard error: a bar on a terminal, and plain lines elsewhere. */
#ifndef PROGRESS_H
#define PROGRESS_H

#include <scree/scree.h>

typedef struct progress {
    bool on_terminal;
    double shown; /* when the last line was, in seconds of the run */
    double earlier_seconds, earlier_share, pace;
} progress;

progress progress_start(const scree_state *state);
void progress_show(progress *display, const scree_state *state);
void progress_clear(const progress *display);

#endif

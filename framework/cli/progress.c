#include "progress.h"

#include <stdio.h>
#include <unistd.h>

static const double BAR_INTERVAL = 0.1, LINE_INTERVAL = 5, PACE_INTERVAL = 1;
enum { BAR_WIDTH = 24 };

progress progress_start(const scree_state *state) {
    return (progress){.on_terminal = isatty(STDERR_FILENO),
                      .earlier_seconds = state->seconds,
                      .earlier_share = state->time / state->expected_time};
}

/* Steps get dearer as a bed grows, so the recent pace foretells more than the mean. */
static void update_pace(progress *display, double seconds, double share) {
    if (seconds - display->earlier_seconds < PACE_INTERVAL) return;
    double pace = (share - display->earlier_share) / (seconds - display->earlier_seconds);
    display->pace = display->pace > 0 ? (display->pace + pace) / 2 : pace;
    display->earlier_seconds = seconds, display->earlier_share = share;
}

void progress_show(progress *display, const scree_state *state) {
    double seconds = state->seconds;
    if (seconds - display->shown < (display->on_terminal ? BAR_INTERVAL : LINE_INTERVAL)) return;
    display->shown = seconds;
    double share = state->time / state->expected_time;
    update_pace(display, seconds, share);
    if (display->on_terminal) {
        fputs("\r[", stderr);
        for (int k = 0; k < BAR_WIDTH; k++) fputc(k + 1 <= share * BAR_WIDTH ? '#' : '.', stderr);
        fputs("] ", stderr);
    }
    fprintf(stderr, "%2.0f%%  %.3g s  %zu particles", scree_min(100 * share, 99), state->time, state->particles);
    if (share >= 1 && state->total_steps < 0) {
        fputs(state->is_feeding ? "  feeding" : "  settling", stderr);
    } else if (display->pace > 0) {
        long left = lround(scree_clamp((1 - share) / display->pace, 0, 1e9));
        fprintf(stderr, "  %s%ld:%02ld left", state->total_steps < 0 ? "about " : "", left / 60, left % 60);
    }
    fputs(display->on_terminal ? "\033[K" : "\n", stderr);
}

void progress_clear(const progress *display) {
    if (display->on_terminal && display->shown > 0) fputs("\r\033[K", stderr);
}

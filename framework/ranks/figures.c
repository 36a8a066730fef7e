/* How well the work was shared, for the summary. */
#include "state.h"

void team_report(team *crew, findings *found) {
    if (!crew) return;
    give_order(crew, (order){WEIGH});
    const workload *load = &crew->load;
    const scree_figure figures[] = {{"ranks", "count", crew->link->size},
                                    {"ranks", "work_imbalance", load->most_work / load->mean_work},
                                    {"ranks", "time_imbalance", load->most_seconds / load->mean_seconds, NULL, true},
                                    {"ranks", "busy_time", load->mean_seconds, "s", true},
                                    {"ranks", "ghosts", load->ghosts / load->steps, NULL, true},
                                    {"ranks", "ghost_bytes", load->ghost_bytes / load->steps, NULL, true},
                                    {"ranks", "neighbours", load->neighbours / load->steps, NULL, true},
                                    {"ranks", "builds", load->builds, NULL, true},
                                    {"ranks", "cuts", load->cuts, NULL, true},
                                    {"ranks", "migrants", load->migrants, NULL, true}};
    for (size_t k = 0; k < sizeof figures / sizeof *figures; k++) findings_report(found, figures[k]);
}

#include <scree/plugin.h>

SCREE_ENTRY const scree_module_table scree_module = {SCREE_ABI + 1, NULL};

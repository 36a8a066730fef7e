/* Where Scree's own files are. They are found from the program or the library, so the tree can be moved. */
#ifndef INSTALLATION_H
#define INSTALLATION_H

#include "arena.h"

#define BUILT_IN_FOLDER "lib/scree/built-in"
#define PLUGIN_FOLDER "lib/scree/plugins"
#define LINK_FILE "lib/scree/ranks.so"
#define DATA_FOLDER "share/scree"

char *installation_path(arena *memory, const char *relative);

#endif

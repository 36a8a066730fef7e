/* Descriptions of the installed plugins, all made from their declarations. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include "../scene/scene.h"

/* text.c */
void reference_list(const registry *plugins, FILE *to);
/* The keys that the host reads for this plugin, or NULL. */
const scree_param *reference_shared(const scree_plugin *plugin);
void reference_show(const registry_entry *entry, FILE *to);
/* A page for the plugins of this name, or for all if it is NULL. */
void reference_markdown(const registry *plugins, const char *name, FILE *to);

/* schema.c. A JSON Schema of a scene, for editors. */
void reference_schema(const registry *plugins, FILE *to);

#endif

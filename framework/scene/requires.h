/* The versions of Scree and of plugins that a scene says it needs. */
#ifndef REQUIRES_H
#define REQUIRES_H

#include "../loader/registry.h"
#include "node.h"

bool requires_check(const node *wanted, const registry *plugins, scree_error *error);

#endif

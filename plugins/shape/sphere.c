#include "sphere.h"

SCREE_EXPORT(&SPHERE.plugin);

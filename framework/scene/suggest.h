/* Words an error about an unknown name: the nearest right one, or else all of them. */
#ifndef SUGGEST_H
#define SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct suggestion {
    const char *typed, *nearest;
    size_t distance;
    char all[600], text[700];
} suggestion;

void suggest_consider(suggestion *hint, const char *name);
bool suggest_is_close(const suggestion *hint);
/* To follow a semicolon. */
const char *suggest_text(suggestion *hint);

#endif

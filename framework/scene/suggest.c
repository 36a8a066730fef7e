#include "suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 48 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t n = strnlen(a, LONGEST), m = strnlen(b, LONGEST), cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= n; i++)
        for (size_t j = 0; j <= m; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[n][m];
}

void suggest_consider(suggestion *hint, const char *name) {
    size_t distance = edit_distance(hint->typed, name), used = strlen(hint->all);
    if (!hint->nearest || distance < hint->distance) hint->nearest = name, hint->distance = distance;
    snprintf(hint->all + used, sizeof hint->all - used, "%s%s", used ? ", " : "", name);
}

bool suggest_is_close(const suggestion *hint) { return hint->nearest && hint->distance <= 1 + strlen(hint->typed) / 3; }

const char *suggest_text(suggestion *hint) {
    if (!hint->nearest) return "there are none";
    if (suggest_is_close(hint)) snprintf(hint->text, sizeof hint->text, "did you mean '%s'?", hint->nearest);
    else snprintf(hint->text, sizeof hint->text, "choose from: %s", hint->all);
    return hint->text;
}

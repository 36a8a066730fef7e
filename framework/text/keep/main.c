/* scree-text: reads the preprocessed files of one plugin, and writes a C file that holds the text of its device forms
 * and of what they use. The plugin's own names get a $, and those of one file its number too, so that texts can be
 * joined. With --host it keeps everything, the SDK's headers too, and leaves external names as they are. */
#include "../declarations.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct keeper {
    arena memory;
    bool is_host;
    struct alias {
        const char *name, *marked;
    } * scope; /* what the present file has declared so far */
    size_t scope_count;
    struct entry {
        declaration own;
        const char *written; /* as the header had it, to know it again in the next file */
        bool is_kept;
    } * entries;
    size_t count;
} keeper;

static const char *marked(const keeper *job, const char *name) {
    for (size_t k = job->scope_count; k-- > 0;)
        if (job->scope[k].name[0] == name[0] && strcmp(job->scope[k].name, name) == 0) return job->scope[k].marked;
    return NULL;
}

/* Each file that includes a plugin's header has its own of what is static there, and its macros may make them differ.
 */
static bool belongs_to_file(const keeper *job, const declaration *own) {
    const token_origin origin = own->text.items[0].origin;
    return origin == OWN_FILE || (origin == OWN_HEADER && !job->is_host && (own->is_static || own->kind == FORM));
}

static void bring_into_scope(keeper *job, const declaration *own) {
    const token first = own->text.items[0];
    const bool is_external = !own->is_static && own->kind != TYPE && own->kind != FUNCTION_TYPE;
    for (size_t k = 0; k < own->name_count; k++) {
        const char *name = own->names[k], *mark = name;
        if (marked(job, name)) continue;
        if (belongs_to_file(job, own) && !is_external) mark = arena_format(&job->memory, "%s$%d", name, first.unit);
        else if (first.origin != SDK_HEADER && !(job->is_host && is_external))
            mark = arena_format(&job->memory, "%s$", name);
        ARENA_APPEND(&job->memory, job->scope, job->scope_count, (struct alias){name, mark});
    }
}

static const char *joined(arena *memory, tokens text) {
    size_t length = 1;
    for (size_t k = 0; k < text.count; k++) length += strlen(text.items[k].text) + 1;
    char *line = arena_alloc(memory, length, 1), *end = line;
    for (size_t k = 0; k < text.count; k++) end = stpcpy(stpcpy(end, text.items[k].text), " ");
    return line;
}

static void take(keeper *job, declaration own) {
    const token_origin origin = own.text.items[0].origin;
    bring_into_scope(job, &own);
    if (own.kind == PROTOTYPE || (origin == SDK_HEADER && !job->is_host)) return;
    const char *written = belongs_to_file(job, &own) ? "" : joined(&job->memory, own.text);
    for (size_t k = 0; written[0] && k < job->count; k++)
        if (strcmp(job->entries[k].written, written) == 0) return;
    for (size_t k = 0; k < own.text.count; k++) {
        const char *mark = is_reference(own.text, k) ? marked(job, own.text.items[k].text) : NULL;
        if (mark) own.text.items[k].text = mark;
    }
    for (size_t k = 0; k < own.name_count; k++) own.names[k] = marked(job, own.names[k]);
    ARENA_APPEND(&job->memory, job->entries, job->count, (struct entry){own, written, job->is_host});
}

/* A variable may share a function's name, so a function counts only where it is called or is a whole argument. */
static bool may_mean(const declaration *user, size_t at, const declaration *other) {
    return other->kind != FUNCTION || user->kind == FORM || token_is(user->text, at + 1, "(") ||
           (token_is_any(user->text, at - 1, "( ,") && token_is_any(user->text, at + 1, ", )"));
}

static void keep(keeper *job, struct entry *entry) {
    const declaration *own = &entry->own;
    if (entry->is_kept) return;
    entry->is_kept = true;
    for (size_t at = 0; at < own->text.count; at++)
        for (struct entry *other = job->entries;
             strchr(own->text.items[at].text, '$') && other < job->entries + job->count; other++)
            if (declares(&other->own, own->text.items[at].text) && may_mean(own, at, &other->own)) keep(job, other);
}

static void write_line(arena *memory, const declaration *own) {
    printf("\"%s", own->is_inlined ? INLINE_MARK " " : "");
    for (const char *next = joined(memory, own->text); *next; next++)
        printf(strchr("\"\\?", *next) ? "\\%c" : "%c", *next);
    puts("\\n\"");
}

int main(int argc, char **argv) {
    keeper job = {.is_host = argc == 2 && strcmp(argv[1], "--host") == 0};
    char *text = NULL;
    if (argc > 1 + job.is_host || getdelim(&text, &(size_t){0}, 0, stdin) < 0)
        return free(text), fputs("Usage: cc -E -DSCREE_DEVICE FILE... | scree-text > text.c\n", stderr), 2;
    const declarations all = declarations_read(&job.memory, text);
    for (size_t k = 0; k < all.count; k++) {
        if (k && all.items[k].text.items->unit != all.items[k - 1].text.items->unit) job.scope_count = 0;
        take(&job, all.items[k]);
    }
    for (size_t k = 0; k < job.count; k++)
        if (job.entries[k].own.kind == FORM) keep(&job, &job.entries[k]);
    puts("__attribute__((visibility(\"hidden\"))) const char scree_module_text[] = \"\"");
    for (size_t k = 0; k < job.count; k++)
        if (job.entries[k].is_kept) write_line(&job.memory, &job.entries[k].own);
    puts(";");
    free(text), arena_release(&job.memory);
    return fflush(stdout) != 0;
}

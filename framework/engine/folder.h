/* The results folder. It keeps a list of what Scree wrote in it, so that `--overwrite` removes nothing else. */
#ifndef FOLDER_H
#define FOLDER_H

#include "../scene/scene.h"

#define RESOLVED_FILE "resolved.yaml"
#define STAGES_FOLDER "stages"

typedef struct file_names {
    char **items;
    size_t count;
} file_names;

typedef struct folder {
    scene *scene;
    const char *path;
    FILE *manifest;
    const char *scene_text; /* of resolved.yaml, once it is stored */
} folder;

bool path_exists(const char *path);
/* Makes any folder, with those above it. */
bool folder_make(arena *memory, const char *path, scree_error *error);

/* A file's name, without its folder and its ending. */
const char *folder_stem(arena *memory, const char *path);

/* Makes `path`, or if that is NULL the next free runs/<scene>-N. A refusal changes nothing on the disk. */
bool folder_open(folder *results, scene *loaded, const char *path, bool overwrite, scree_error *error);
/* Opens a folder whose `scene` and `path` are set, to add to what it holds. */
bool folder_reopen(folder *results, scree_error *error);
/* All that Scree has claimed in it, in order. */
file_names folder_written(const folder *results);
/* Fails if something has that name which Scree did not write. The name may be NULL. */
bool folder_check_free(const folder *results, const file_names *written, const char *name, scree_error *error);
const char *folder_path(const folder *results, const char *name);
const char *folder_claim(folder *results, const char *name, scree_error *error);
/* Writes resolved.yaml, and copies beside it the files that it reads. */
bool folder_store_scene(folder *results, const char *made_by, scree_error *error);
void folder_close(folder *results);
/* Closes it, and removes all that Scree wrote, with the folder. */
void folder_discard(folder *results);

#endif

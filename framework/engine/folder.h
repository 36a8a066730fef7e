/* The results folder. It keeps a list of what Scree wrote in it, so that `--overwrite` removes nothing else. */
#ifndef FOLDER_H
#define FOLDER_H

#include "../scene/scene.h"

#include <time.h>

#define RESOLVED_FILE "resolved.yaml"
#define INPUTS_FOLDER "inputs"
#define STAGES_FOLDER "stages"
#define CHECKPOINT_FILE "checkpoint.h5"
/* Each of the host's own files is written here, and then renamed. */
#define UNFINISHED_FILE ".scree-unfinished"

typedef struct file_names {
    const char **items;
    size_t count;
} file_names;

typedef struct folder {
    scene *scene;
    const char *path;
    const char *given_path; /* the same, as it was named */
    FILE *manifest;         /* locked for as long as it is open */
    bool has_no_lock;
    file_names inherited;   /* while a resume opens the outputs: what may be claimed again */
    time_t synced;          /* what has not changed since then is on the disk */
    const char *scene_text; /* of resolved.yaml, once it is stored */
} folder;

bool path_exists(const char *path);
/* Makes any folder, with those above it. */
bool folder_make(arena *memory, const char *path, scree_error *error);

/* A file's name, without its folder and its ending. */
const char *folder_stem(arena *memory, const char *path);

/* Makes `path`, or if that is NULL the next free runs/<scene>-N. A refusal changes nothing on the disk. */
bool folder_open(folder *results, scene *loaded, const char *path, bool overwrite, scree_error *error);
/* The same, but with any results left in it; if `path` is NULL, the last runs/<scene>-N that there is. */
bool folder_resume(folder *results, scene *loaded, const char *path, scree_error *error);
/* Fails if the run would need a name that something has which Scree did not write. */
bool folder_check_names(const folder *results, scree_error *error);
/* Puts on the disk all that has been claimed, and lists what of it is there. */
bool folder_sync(folder *results, arena *memory, file_names *present, scree_error *error);
/* Removes the rest, but for the checkpoint and perhaps the stored scene. It sorts `present`. */
bool folder_roll_back(folder *results, file_names present, bool keeps_scene, scree_error *error);
/* Opens a folder whose `scene` and `path` are set, to add to what it holds. */
bool folder_reopen(folder *results, scree_error *error);
/* All that Scree has claimed in it, in order. */
file_names folder_written(const folder *results);
/* Fails if something has that name which Scree did not write. The name may be NULL. */
bool folder_check_free(const folder *results, const file_names *written, const char *name, scree_error *error);
const char *folder_path(const folder *results, const char *name);
const char *folder_claim(folder *results, const char *name, scree_error *error);
void folder_close(folder *results);
/* Closes it, and removes all that Scree wrote, with the folder. */
void folder_discard(folder *results);

/* resolved.c. Writes resolved.yaml, and copies beside it those of the files it reads that are not there yet. */
bool folder_store_scene(folder *results, const char *made_by, scree_error *error);
bool digest_file(const char *path, char digest[DIGEST_SIZE]);
bool same_file(const char *a, const char *b);
bool stays_inside(const char *name);

#endif

#ifndef OPENCL_H
#define OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300

#include <CL/cl.h>
#include <scree/backend.h>

typedef struct opencl {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    struct entry {
        cl_kernel kernel;
        size_t group;      /* threads */
        long told_changes; /* it knows the allocations as of this many changes */
    } * entries;
    int entry_count;
    void **allocations;
    size_t allocation_count;
    long changes;
} opencl;

/* devices.c. NULL past the last. */
cl_device_id opencl_find(int number);
bool opencl_describe(int number, scree_device_facts *facts);
cl_device_type opencl_type(cl_device_id device);
/* The option that gives the device's compiler one kind of pointer for all memory, or NULL if none does. */
const char *opencl_language(cl_device_id device);

/* program.c */
bool opencl_build(void *self, const char *program, const char *const *entries, scree_error *error);

/* opencl.c. Returns whether the status is success. */
bool opencl_check(cl_int status, const char *action, scree_error *error);

#endif

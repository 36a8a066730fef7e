/* The back end for OpenCL. Its memory is coarse-grained shared virtual memory, so that structs there can hold pointers.
 */
#include "opencl.h"

#include <stdlib.h>

bool opencl_check(cl_int status, const char *action, scree_error *error) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES)
        return scree_fail(error,
                          "the device could not %s: it ran out of memory, or a kernel failed (OpenCL's error %d)",
                          action, status);
    return status == CL_SUCCESS || scree_fail(error, "the device could not %s (OpenCL's error %d)", action, status);
}

static bool open_device(void *self, int number, scree_error *error) {
    opencl *own = self;
    cl_int status;
    own->device = opencl_find(number);
    own->context = clCreateContext(NULL, 1, &own->device, NULL, NULL, &status);
    if (status == CL_SUCCESS) own->queue = clCreateCommandQueueWithProperties(own->context, own->device, NULL, &status);
    return opencl_check(status, "be opened", error);
}

static void *allocate(void *self, size_t bytes) {
    opencl *own = self;
    void **grown = realloc(own->allocations, (own->allocation_count + 1) * sizeof *grown);
    if (!grown) return NULL;
    void *address = clSVMAlloc(own->context, CL_MEM_READ_WRITE, bytes, 0);
    own->allocations = grown;
    if (address) grown[own->allocation_count++] = address, own->changes++;
    return address;
}

static void discard(void *self, void *address) {
    opencl *own = self;
    for (size_t k = 0; k < own->allocation_count; k++) {
        if (own->allocations[k] != address) continue;
        clFinish(own->queue); /* freeing does not wait for the kernels that use it */
        clSVMFree(own->context, address);
        own->allocations[k] = own->allocations[--own->allocation_count], own->changes++;
        return;
    }
}

static bool copy(void *self, void *to, const void *from, size_t bytes, scree_error *error) {
    return opencl_check(clEnqueueSVMMemcpy(((opencl *)self)->queue, CL_TRUE, to, from, bytes, 0, NULL, NULL),
                        "copy its memory", error);
}

static bool launch(void *self, int number, size_t count, const void *job, scree_error *error) {
    opencl *own = self;
    struct entry *entry = &own->entries[number];
    const cl_ulong items = count;
    const size_t threads = (count + entry->group - 1) / entry->group * entry->group;
    cl_int status = CL_SUCCESS;
    /* A kernel must be told of all that it reaches through pointers. */
    if (entry->told_changes != own->changes)
        status = clSetKernelExecInfo(entry->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                     own->allocation_count * sizeof *own->allocations, own->allocations);
    entry->told_changes = own->changes;
    if (status == CL_SUCCESS) status = clSetKernelArg(entry->kernel, 0, SCREE_JOB_BYTES, job);
    if (status == CL_SUCCESS) status = clSetKernelArg(entry->kernel, 1, sizeof items, &items);
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(own->queue, entry->kernel, 1, NULL, &threads, &entry->group, 0, NULL, NULL);
    return opencl_check(status, "run a kernel", error);
}

static void release(void *self) {
    opencl *own = self;
    while (own->allocation_count) discard(own, own->allocations[0]);
    for (int k = 0; k < own->entry_count; k++) clReleaseKernel(own->entries[k].kernel);
    if (own->program) clReleaseProgram(own->program);
    if (own->queue) clReleaseCommandQueue(own->queue);
    if (own->context) clReleaseContext(own->context);
    free(own->entries), free(own->allocations);
}

static const scree_backend BACKEND = {{sizeof BACKEND, SCREE_BACKEND, "opencl", SCREE_VERSION,
                                       "GPUs and other devices, through OpenCL", .self_size = sizeof(opencl),
                                       .release = release},
                                      opencl_describe,
                                      open_device,
                                      opencl_build,
                                      allocate,
                                      discard,
                                      copy,
                                      copy,
                                      launch};

SCREE_EXPORT(&BACKEND.plugin);

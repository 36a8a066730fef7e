/* Compiles the host's program, between the definitions that it counts on and a kernel for each entry. */
#include "opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Two warps. A CPU gains nothing from a group, and PoCL would keep each thread's large arrays on one stack. */
enum { GPU_GROUP = 64 };

static const char PRELUDE[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "typedef bool _Bool_; typedef char int8_t_; typedef uchar uint8_t_; typedef short int16_t_;\n"
    "typedef ushort uint16_t_; typedef int int32_t_; typedef uint uint32_t_;\n"
    "typedef long int64_t_, ptrdiff_t_, intptr_t_; typedef ulong uint64_t_, size_t_, uintptr_t_;\n"
    "#define scree_function_ static\n"
    "#define scree_inline_ static inline __attribute__((always_inline))\n"
    "#define scree_constant_ __constant\n"
    "#define scree_local_ __private\n"
    "#define scree_atomic_add_(at, value) atomic_add((volatile __global uint *)(ulong)(at), (uint)(value))\n"
    "#define scree_atomic_add_wide_(at, value) atom_add((volatile __global ulong *)(ulong)(at), (ulong)(value))\n"
    "#define scree_atomic_max_wide_(at, value) atom_max((volatile __global ulong *)(ulong)(at), (ulong)(value))\n"
    "#define memcpy_ __builtin_memcpy\n"
    "#define memset_ __builtin_memset\n"
    "#define __builtin_prefetch_(...) ((void)0)\n"
    "#define __builtin_inff_() INFINITY\n"
    "#define __builtin_huge_val_() HUGE_VAL\n"
    "#define __builtin_nanf_(text) NAN\n"
    "#define __builtin_isnan_(x) isnan((double)(x))\n"
    "#define __builtin_isinf_sign_(x) isinf((double)(x))\n"
    "#define __builtin_isfinite_(x) isfinite((double)(x))\n"
    "#define __builtin_signbit_(x) signbit((double)(x))\n"
    "#define abs_(x) ((int)abs((int)(x)))\n"
    "#define lround_(x) ((long)round((double)(x)))\n"
    "#define lrint_(x) ((long)rint((double)(x)))\n"
    "#define llround_ lround_\n"
    "#define llrint_ lrint_\n"
    "#define nearbyint_ rint_\n"
    "#define labs_(x) ((long)abs((long)(x)))\n"
    "#define frexp_(x, power) frexp((double)(x), power)\n"
    "#define modf_(x, whole) modf((double)(x), whole)\n"
    "#define scalbn_ ldexp_\n"
    "#define ldexp_(x, power) ldexp((double)(x), (int)(power))\n"
    "#define fma_(x, y, z) fma((double)(x), (double)(y), (double)(z))\n"
    "typedef struct scree_job { ulong words[8]; } scree_job;\n";
_Static_assert(SCREE_JOB_BYTES == 8 * 8, "the prelude has the size of a job");

/* OpenCL's are overloaded, so each is told the type that C gives it. */
static const char *const UNARY[] = {"acos",  "acosh",  "asin", "asinh", "atan",  "atanh",  "cbrt",  "ceil",
                                    "cos",   "cosh",   "erf",  "erfc",  "exp",   "exp2",   "expm1", "fabs",
                                    "floor", "lgamma", "log",  "log10", "log1p", "log2",   "rint",  "round",
                                    "sin",   "sinh",   "sqrt", "tan",   "tanh",  "tgamma", "trunc", NULL};
static const char *const BINARY[] = {"atan2", "copysign",  "fdim", "fmax",      "fmin", "fmod",
                                     "hypot", "nextafter", "pow",  "remainder", NULL};

static char *wrap(const char *program, const char *const *entries) {
    char *source = NULL;
    size_t length;
    FILE *to = open_memstream(&source, &length);
    if (!to) return NULL;
    fputs(PRELUDE, to);
    for (int single = 0; single < 2; single++) {
        const char *ending = single ? "f" : "", *type = single ? "float" : "double";
        for (const char *const *name = UNARY; *name; name++)
            fprintf(to, "#define %s%s_(x) %s((%s)(x))\n", *name, ending, *name, type);
        for (const char *const *name = BINARY; *name; name++)
            fprintf(to, "#define %s%s_(x, y) %s((%s)(x), (%s)(y))\n", *name, ending, *name, type, type);
    }
    fputs(program, to);
    for (; *entries; entries++)
        fprintf(to,
                "__kernel void %s(scree_job job, ulong count) { if (get_global_id(0) < count) %s_(&job, "
                "get_global_id(0)); }\n",
                *entries, *entries);
    return fclose(to) == 0 ? source : (free(source), NULL);
}

static bool explain(const opencl *own, scree_error *error) {
    size_t length = 0;
    clGetProgramBuildInfo(own->program, own->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    char *log = calloc(length + 1, 1);
    if (log) clGetProgramBuildInfo(own->program, own->device, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    scree_describe(error, "the device's compiler refused the program, in which each name ends in an added _:\n%s",
                   log ? log : "");
    free(log);
    return false;
}

static bool make_kernels(opencl *own, const char *const *entries, scree_error *error) {
    size_t count = 0;
    while (entries[count]) count++;
    if (!(own->entries = calloc(count + 1, sizeof *own->entries))) return scree_fail(error, "out of memory");
    for (struct entry *entry = own->entries; *entries; entries++, entry++, own->entry_count++) {
        cl_int status;
        entry->kernel = clCreateKernel(own->program, *entries, &status);
        if (!opencl_check(status, "make a kernel", error)) return false;
        clGetKernelWorkGroupInfo(entry->kernel, own->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof entry->group,
                                 &entry->group, NULL);
        entry->group = opencl_type(own->device) & CL_DEVICE_TYPE_CPU || !entry->group ? 1
                       : entry->group < GPU_GROUP                                     ? entry->group
                                                                                      : GPU_GROUP;
    }
    return true;
}

bool opencl_build(void *self, const char *program, const char *const *entries, scree_error *error) {
    opencl *own = self;
    char *source = wrap(program, entries), options[64];
    if (!source) return scree_fail(error, "out of memory");
    cl_int status;
    own->program = clCreateProgramWithSource(own->context, 1, (const char **)&source, NULL, &status);
    free(source);
    if (!opencl_check(status, "take the program", error)) return false;
    snprintf(options, sizeof options, "%s -w", opencl_language(own->device));
    status = clBuildProgram(own->program, 1, &own->device, options, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE) return explain(own, error);
    return opencl_check(status, "build the program", error) && make_kernels(own, entries, error);
}

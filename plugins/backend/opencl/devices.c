/* Finds the devices of all platforms, and tells whether each has what Scree needs. */
#include "opencl.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 256, NVIDIA = 0x10de };

/* What a device does not know stays zero. */
#define ASK(device, key, value) clGetDeviceInfo(device, key, sizeof(value), &(value), NULL)

cl_device_id opencl_find(int number) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0, left = (cl_uint)number;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return NULL;
    for (cl_uint k = 0; k < platform_count && k < MOST_PLATFORMS; k++) {
        cl_device_id devices[MOST_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count) != CL_SUCCESS) continue;
        if (left < count) return left < MOST_DEVICES ? devices[left] : NULL;
        left -= count;
    }
    return NULL;
}

cl_device_type opencl_type(cl_device_id device) {
    cl_device_type type = 0;
    ASK(device, CL_DEVICE_TYPE, type);
    return type;
}

/* The standard's way is the generic address space. A CPU has only one space, and on NVIDIA's devices the private one is
 * the generic one, so there the plain pointers of OpenCL C 1.2 reach everything too. */
const char *opencl_language(cl_device_id device) {
    char version[256] = "";
    cl_bool is_generic = CL_FALSE;
    cl_uint vendor = 0;
    ASK(device, CL_DEVICE_VERSION, version), ASK(device, CL_DEVICE_VENDOR_ID, vendor);
    ASK(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, is_generic);
    if (opencl_type(device) & CL_DEVICE_TYPE_CPU || vendor == NVIDIA) return "-cl-std=CL1.2";
    if (strncmp(version, "OpenCL 2.", strlen("OpenCL 2.")) == 0) return "-cl-std=CL2.0";
    return is_generic ? "-cl-std=CL3.0" : NULL;
}

static const char *find_lack(cl_device_id device) {
    cl_device_fp_config doubles = 0;
    cl_device_svm_capabilities sharing = 0;
    cl_uint bits = 0;
    cl_bool is_little = CL_FALSE;
    char extensions[1 << 15] = "";
    ASK(device, CL_DEVICE_DOUBLE_FP_CONFIG, doubles), ASK(device, CL_DEVICE_SVM_CAPABILITIES, sharing);
    ASK(device, CL_DEVICE_ADDRESS_BITS, bits), ASK(device, CL_DEVICE_ENDIAN_LITTLE, is_little);
    ASK(device, CL_DEVICE_EXTENSIONS, extensions);
    if (!doubles) return "double precision";
    if (bits != 64 || !is_little) return "little-endian addresses of 64 bits";
    if (!(sharing & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) return "shared virtual memory";
    if (!strstr(extensions, "cl_khr_int64_base_atomics") || !strstr(extensions, "cl_khr_int64_extended_atomics"))
        return "atomics of 64 bits";
    return opencl_language(device) ? NULL : "a generic address space";
}

bool opencl_describe(int number, scree_device_facts *facts) {
    cl_device_id device = opencl_find(number);
    if (!device) return false;
    cl_ulong memory = 0;
    ASK(device, CL_DEVICE_GLOBAL_MEM_SIZE, memory);
    *facts = (scree_device_facts){"", opencl_type(device) & CL_DEVICE_TYPE_GPU, memory, find_lack(device)};
    ASK(device, CL_DEVICE_NAME, facts->name);
    return true;
}

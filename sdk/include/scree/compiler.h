/* The compiler features that the other headers rely on. GCC and Clang have them all. */
#ifndef SCREE_COMPILER_H
#define SCREE_COMPILER_H

#ifdef __cplusplus
#define SCREE_BEGIN extern "C" {
#define SCREE_END }
#else
#define SCREE_BEGIN
#define SCREE_END
#endif

/* A function of one item. It is inlined into the loop that wraps it, so that the loop becomes vector code. For that,
 * keep it to arithmetic, sqrt, `?:` and the helpers of vector.h. Each loop calls it through a wrapper, so that the
 * loop's own variables cannot hide its name. */
#define SCREE_KERNEL static inline __attribute__((always_inline))

/* SCREE_DEVICE is defined while a file is read as the text that a device compiles. There each thread has one item, so a
 * block has one lane, and what handles a block is inlined so that the block stays in registers. */
#ifdef SCREE_DEVICE
#define SCREE_EITHER(on_cpu, on_device) on_device
#else
#define SCREE_EITHER(on_cpu, on_device) on_cpu
#endif
#define SCREE_LANES(count) SCREE_EITHER(count, (size_t)1)
#define SCREE_DEVICE_INLINE SCREE_EITHER(, __attribute__((always_inline)))

/* Compiles a function once per vector width, and picks at load time. Without fused multiply-add, which the SDK's
 * flags forbid, every width gives the same bits. Define SCREE_ONE_WIDTH for a quicker build of slower code. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(SCREE_ONE_WIDTH) && !defined(SCREE_DEVICE)
#define SCREE_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define SCREE_VECTORISED SCREE_DEVICE_INLINE
#endif

/* Precedes a loop whose iterations touch separate data. */
#ifdef __clang__
#define SCREE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define SCREE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Precedes a loop of at most 16 rounds, which the compiler is to write out. */
#define SCREE_UNROLLED _Pragma("GCC unroll 16")

/* Items per batched call: enough to hide the call, few enough to stay in the first-level cache. */
#define SCREE_BLOCK 64

/* One value for each item of a block: in an array of them, value k of item i is `[k][i]`. The spare cache line keeps
 * one item's values from crowding into the same few sets of the cache. */
typedef double scree_column[SCREE_EITHER(SCREE_BLOCK + 8, 1)];

#endif

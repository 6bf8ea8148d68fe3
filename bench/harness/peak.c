/* The machine's own limits, measured in plain C with one thread for each allowed processor: the
 * rate of multiply-adds, and of reading and copying data of several sizes. Each is the best of its
 * runs. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "modes.h"
#include "system.h"

enum { RUNS = 9, CHAINS = 12, STEPS = 1 << 21, MIB = 1 << 20, MAX_MIB = 256 };

typedef float Vector __attribute__((vector_size(64)));

typedef struct Share {
    double (*work)(const struct Share *share); /* returns the operations or bytes that it did */
    Vector *data;
    size_t count, repeats;
    double done;
} Share;

static _Thread_local volatile float sink; /* keeps results, and so their work, from being dropped */

/* Enough independent chains to fill two pipelines, and few enough to stay in registers. */
#define MULTIPLY_ADD(name, features, bytes)                                                        \
    __attribute__((target(features))) static double name(const Share *share)                       \
    {                                                                                              \
        (void)share;                                                                               \
        typedef float Register __attribute__((vector_size(bytes)));                                \
        Register chains[CHAINS], half = (Register){0} + 0.5f;                                      \
        for (int chain = 0; chain < CHAINS; chain++)                                               \
            chains[chain] = half * (float)chain;                                                   \
        for (int step = 0; step < STEPS; step++) {                                                 \
            _Pragma("GCC unroll 12") for (int chain = 0; chain < CHAINS; chain++) chains[chain] =  \
                chains[chain] * half + half;                                                       \
        }                                                                                          \
        for (int chain = 0; chain < CHAINS; chain++)                                               \
            for (size_t lane = 0; lane < (bytes) / sizeof(float); lane++)                          \
                sink = chains[chain][lane];                                                        \
        return 2.0 * STEPS * CHAINS * (bytes) / sizeof(float);                                     \
    }

MULTIPLY_ADD(multiply_add_sse, "sse2", 16)
MULTIPLY_ADD(multiply_add_avx2, "avx2,fma", 32)
MULTIPLY_ADD(multiply_add_avx512, "avx512f", 64)

__attribute__((target_clones("avx512f", "avx2", "default"))) static double
read_data(const Share *share)
{
    Vector even = {0}, odd = {0};
    for (size_t repeat = 0; repeat < share->repeats; repeat++) {
        for (size_t i = 0; i + 1 < share->count; i += 2) {
            even += share->data[i];
            odd += share->data[i + 1];
        }
    }
    for (size_t lane = 0; lane < sizeof even / sizeof(float); lane++)
        sink = even[lane] + odd[lane];
    return (double)share->repeats * share->count * sizeof(Vector);
}

/* With ordinary stores, as a kernel has; the addition keeps this from becoming a memcpy. */
__attribute__((target_clones("avx512f", "avx2", "default"))) static double
copy_data(const Share *share)
{
    Vector *data = share->data;
    size_t half = share->count / 2;
    for (size_t repeat = 0; repeat < share->repeats; repeat++)
        for (size_t i = 0; i < half; i++)
            data[half + i] = data[i] + (float)repeat;
    return (double)share->repeats * share->count * sizeof(Vector);
}

static void *run_share(void *argument)
{
    Share *share = argument;
    share->done = share->work(share);
    return NULL;
}

/* In billions a second. The threads divide the whole's data between them. */
static double best_rate(Share whole, size_t threads)
{
    static pthread_t ids[CPU_SETSIZE];
    static Share shares[CPU_SETSIZE];
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        double start = now_ms(), done = 0;
        for (size_t thread = 0; thread < threads; thread++) {
            shares[thread] = whole;
            shares[thread].count /= threads;
            shares[thread].data += thread * shares[thread].count;
            if (pthread_create(&ids[thread], NULL, run_share, &shares[thread]) != 0)
                die("cannot start a thread");
        }
        for (size_t thread = 0; thread < threads; thread++) {
            pthread_join(ids[thread], NULL);
            done += shares[thread].done;
        }
        best = fmax(best, done / (now_ms() - start) * 1e-6);
    }
    return best;
}

int run_peak(void)
{
    cpu_set_t allowed;
    size_t threads = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    Share share = {multiply_add_sse, .data = aligned_alloc(sizeof(Vector), (size_t)MAX_MIB * MIB)};
    if (share.data == NULL)
        die("cannot allocate %d MiB", MAX_MIB);
    memset(share.data, 0x3c, (size_t)MAX_MIB * MIB); /* an ordinary float in every word */

    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        share.work = __builtin_cpu_supports("avx512f") ? multiply_add_avx512 : multiply_add_avx2;
    printf("{\"threads\": %zu, \"gflops\": %.1f, \"memory\": [", threads,
           best_rate(share, threads));
    for (size_t mib = 1; mib <= MAX_MIB; mib *= 2) {
        share.count = mib * MIB / sizeof(Vector);
        share.repeats = 2 * MAX_MIB / mib;
        share.work = read_data;
        double read = best_rate(share, threads);
        share.work = copy_data;
        printf("%s\n {\"mib\": %zu, \"read_gb_s\": %.1f, \"copy_gb_s\": %.1f}", mib > 1 ? "," : "",
               mib, read, best_rate(share, threads));
    }
    puts("]}");
    free(share.data);
    return 0;
}

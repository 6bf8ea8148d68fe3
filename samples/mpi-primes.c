/* One job, split over MPI ranks. Each rank is an ordinary OpenCL program on cores of its own, and
 * all share one kernel cache.
 *
 *     cleat run -- mpirun -n 2 --bind-to none mpi-primes -e */
#include <err.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

static const About about = {
    .summary = "Counts primes, with a share of the numbers on each MPI rank.",
    .unit = "numbers",
    .default_size = 1 << 20,
};

/* Cleat starts one worker for each core that its process may use. Ranks that the launcher gave the
 * same cores would crowd each other, so they deal those out before their first OpenCL call. */
static void keep_to_own_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        err(EXIT_FAILURE, "sched_getaffinity");
    int lowest = 0, count = CPU_COUNT(&cores), place, sharers;
    while (!CPU_ISSET(lowest, &cores))
        lowest++;
    MPI_Comm machine, sharing;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, lowest, 0, &sharing);
    MPI_Comm_rank(sharing, &place);
    MPI_Comm_size(sharing, &sharers);
    MPI_Comm_free(&sharing);
    MPI_Comm_free(&machine);

    /* With more ranks than cores, each still gets one. */
    int first = count * place / sharers, end = count * (place + 1) / sharers;
    for (int core = lowest, nth = 0; nth < count; core++) {
        if (!CPU_ISSET(core, &cores))
            continue;
        if (nth < first || (nth > first && nth >= end))
            CPU_CLR(core, &cores);
        nth++;
    }
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        err(EXIT_FAILURE, "sched_setaffinity");
}

/* Rank 0 gathers and prints a row for each rank. */
static void print_shares(const Sample *sample, int ranks, cl_uint primes)
{
    struct Share {
        cl_uint primes, units;
        cpu_set_t cores;
    } own = {.primes = primes}, *all = sample_allocate(ranks, sizeof own);
    check(clGetDeviceInfo(sample->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof own.units, &own.units,
                          NULL),
          "clGetDeviceInfo");
    sched_getaffinity(0, sizeof own.cores, &own.cores);
    MPI_Gather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD);
    for (int rank = 0; rank < ranks; rank++) {
        sample_say(sample, "Rank %d found %u. Compute units: %u. Cores:", rank, all[rank].primes,
                   all[rank].units);
        for (int core = 0; core < CPU_SETSIZE; core++)
            if (CPU_ISSET(core, &all[rank].cores))
                sample_say(sample, " %d", core);
        sample_say(sample, "\n");
    }
    free(all);
}

static cl_uint count_by_sieve(size_t limit)
{
    bool *is_multiple = sample_allocate(limit, sizeof *is_multiple);
    cl_uint primes = 0;
    for (size_t number = 2; number < limit; number++) {
        if (is_multiple[number])
            continue;
        primes++;
        for (size_t multiple = 2 * number; multiple < limit; multiple += number)
            is_multiple[multiple] = true;
    }
    free(is_multiple);
    return primes;
}

int main(int argc, char **argv)
{
    /* Open MPI's survey of the hardware would make the first OpenCL call, too early. */
    setenv("HWLOC_COMPONENTS", "-opencl", false);
    int rank, ranks, threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading); /* OpenCL starts threads */
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank != 0 && freopen("/dev/null", "w", stdout) == NULL) /* rank 0 speaks for all */
        err(EXIT_FAILURE, "/dev/null");
    keep_to_own_cores();

    Sample sample = sample_open(&about, argc, argv);
    size_t limit = sample.options.size;
    size_t first = limit * rank / ranks, share = limit * (rank + 1) / ranks - first;
    cl_uint primes = 0, total = 0;
    cl_mem counter = sample_buffer(&sample, sizeof primes, NULL);
    cl_kernel kernel = sample_kernel(&sample, "count_primes");
    SET_ARGUMENT(kernel, 0, counter);

    while (sample_repeat(&sample)) {
        const cl_uint zero = 0;
        check(clEnqueueFillBuffer(sample.queue, counter, &zero, sizeof zero, 0, sizeof zero, 0,
                                  NULL, NULL),
              "clEnqueueFillBuffer");
        if (share > 0)
            check(clEnqueueNDRangeKernel(sample.queue, kernel, 1, &first, &share, NULL, 0, NULL,
                                         NULL),
                  "clEnqueueNDRangeKernel");
        sample_read(&sample, counter, sizeof primes, &primes);
        MPI_Allreduce(&primes, &total, 1, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
    }
    print_shares(&sample, ranks, primes);
    sample_say(&sample, "There are %u primes below %zu.\n", total, limit);
    bool correct = sample.options.verify && total == count_by_sieve(limit);

    clReleaseKernel(kernel);
    clReleaseMemObject(counter);
    int status = sample_close(&sample, correct);
    MPI_Finalize();
    return status;
}

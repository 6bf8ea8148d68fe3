/* The cores that the driver and its compiler use. This process itself never calls the driver. */
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/file.h"
#include "support/child.h"

enum { MANY_CPUS = 4096, FEWEST_THREADS = 3 /* a worker, and the compiler's two */ };

static struct {
    const char *variable;
    char value[32];
    const char *runtime;
    bool is_confined; /* to the last core, as by taskset */
    bool is_late;     /* the runtime comes after the device is listed */
} job;

static cpu_set_t all_cores;
static size_t least_set_bytes;

/* Stands in for the C library's, as Linux behaves with more CPUs than a cpu_set_t has bits. */
__attribute__((visibility("default"))) int sched_getaffinity(pid_t thread, size_t size,
                                                             cpu_set_t *set)
{
    if (size < least_set_bytes) {
        errno = EINVAL;
        return -1;
    }
    memset(set, 0, size);
    return syscall(SYS_sched_getaffinity, thread, size, set) < 0 ? -1 : 0;
}

static cpu_set_t cores_of(pid_t thread)
{
    cpu_set_t cores = {0};
    assert_true(syscall(SYS_sched_getaffinity, thread, sizeof cores, &cores) > 0);
    return cores;
}

static int find_core(int step)
{
    int core = step > 0 ? 0 : CPU_SETSIZE - 1;
    while (!CPU_ISSET(core, &all_cores))
        core += step;
    return core;
}

/* Of a process and its children, all but this one. Returns their number. */
static int assert_threads_have(pid_t process, const cpu_set_t *cores)
{
    char pattern[64];
    glob_t lists;
    int count = 0;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/children", process);
    assert_ok(glob(pattern, 0, NULL, &lists));
    for (size_t index = 0; index < lists.gl_pathc; index++) {
        pid_t thread = (pid_t)strtol(strstr(lists.gl_pathv[index], "task/") + 5, NULL, 10);
        cpu_set_t own = cores_of(thread);
        /* A worker leaves a shared core by doing without it for a moment. */
        for (int look = 0; look < 1000 && thread != getpid() && !CPU_EQUAL(&own, cores); look++) {
            usleep(2000);
            own = cores_of(thread);
        }
        assert_true(thread == getpid() || CPU_EQUAL(&own, cores));
        count += thread != getpid();
        Text children = {0};
        assert_ok(file_read(lists.gl_pathv[index], SIZE_MAX, &children));
        if (children.length > 0)
            count += assert_threads_have((pid_t)strtol(children.data, NULL, 10), cores);
        text_free(&children);
    }
    globfree(&lists);
    return count;
}

/* LLVM's runtime binds the thread at its first call. */
static void bind_to_one_place(void)
{
    void *library = dlopen(job.runtime, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(library);
    assert_true(((int (*)(void))dlsym(library, "omp_get_num_places"))() > 0);
    cpu_set_t own = cores_of(0);
    assert_true(CPU_COUNT(&own) < CPU_COUNT(&all_cores));
}

static void count_call(void *counter)
{
    ++**(atomic_int **)counter;
}

static void run_job(void)
{
    cpu_set_t given = all_cores;
    if (job.is_confined) {
        CPU_ZERO(&given);
        CPU_SET(find_core(-1), &given);
        assert_ok(sched_setaffinity(0, sizeof given, &given));
    }
    setenv("CLEAT_CACHE_DIR", "/dev/null/none", 1);
    if (job.variable != NULL)
        setenv(job.variable, job.value, 1);
    if (job.runtime != NULL && !job.is_late)
        bind_to_one_place();
    assert_ok(fixture_open(NULL));
    if (job.is_late)
        bind_to_one_place();

    cpu_set_t before = cores_of(0);
    cl_uint units = 0;
    assert_ok(
        clGetDeviceInfo(fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    assert_int_equal(units > 1, CPU_COUNT(&given) > 1);
    assert_kernels_work();
    static atomic_int calls;
    assert_ok(clEnqueueNativeKernel(fixture.queue, count_call, (void *)&(atomic_int *){&calls},
                                    sizeof(void *), 0, NULL, NULL, 0, NULL, NULL));
    await_count(&calls, 1);
    assert_true(assert_threads_have(getpid(), &given) >= FEWEST_THREADS);
    cpu_set_t after = cores_of(0);
    assert_true(CPU_EQUAL(&before, &after));
}

static void try_job(const char *runtime, const char *variable, const char *format, int core)
{
    job.runtime = runtime;
    job.variable = variable;
    snprintf(job.value, sizeof job.value, format, core);
    assert_child_succeeds(run_job);
}

static int reset(void **state)
{
    (void)state;
    memset(&job, 0, sizeof job);
    all_cores = cores_of(0);
    least_set_bytes = 0;
    return 0;
}

static void need_two_cores(void)
{
    if (CPU_COUNT(&all_cores) < 2)
        skip();
}

static void gnu_binding_leaves_all_cores(void **state)
{
    (void)state;
    need_two_cores();
    try_job("libgomp.so.1", "OMP_PROC_BIND", "true", 0);
    try_job("libgomp.so.1", "OMP_PLACES", "threads", 0);
    try_job("libgomp.so.1", "OMP_PLACES", "{%d}", find_core(-1));
    try_job("libgomp.so.1", "GOMP_CPU_AFFINITY", "%d", find_core(1));
    job.is_late = true;
    try_job("libgomp.so.1", "OMP_PROC_BIND", "true", 0);
}

static void llvm_binding_leaves_all_cores(void **state)
{
    (void)state;
    need_two_cores();
    if (sizeof(void *) == 4 || access("/usr/lib/x86_64-linux-gnu/libomp.so.5", R_OK) != 0)
        skip();
    try_job("libomp.so.5", "OMP_PLACES", "threads", 0);
    try_job("libomp.so.5", "KMP_AFFINITY", "compact,granularity=fine", 0);
}

static void a_rank_keeps_to_its_cores(void **state)
{
    (void)state;
    need_two_cores();
    job.is_confined = true;
    try_job(NULL, NULL, "", 0);
    try_job(NULL, "OMP_PROC_BIND", "true", 0);
    try_job("libgomp.so.1", "OMP_PROC_BIND", "true", 0);
}

static void a_machine_may_have_more_cpus_than_the_usual_set(void **state)
{
    (void)state;
    need_two_cores();
    least_set_bytes = MANY_CPUS / 8;
    try_job("libgomp.so.1", "OMP_PROC_BIND", "true", 0);
    job.is_confined = true;
    try_job(NULL, NULL, "", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(gnu_binding_leaves_all_cores, reset),
        cmocka_unit_test_setup(llvm_binding_leaves_all_cores, reset),
        cmocka_unit_test_setup(a_rank_keeps_to_its_cores, reset),
        cmocka_unit_test_setup(a_machine_may_have_more_cpus_than_the_usual_set, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

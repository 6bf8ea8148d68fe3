/* A context on Cleat's device that remembers its last error, and the steps that these tests share.
 * A step that goes wrong fails the running test. */
#ifndef CLEAT_TESTS_PROGRAMS_WORKBENCH_H
#define CLEAT_TESTS_PROGRAMS_WORKBENCH_H

#include "base/array.h"
#include "base/text.h"
#include "core/opencl.h"
#include "programs/unit.h"

typedef struct Workbench {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} Workbench;

extern Workbench workbench;

/* For cmocka_run_group_tests. */
int workbench_open(void **state);
int workbench_close(void **state);

/* The sentence of this thread's last error. */
const char *last_error(void);

#define assert_success(status) assert_int_equal(status, CL_SUCCESS)

/* Checks an error code, and a part of its sentence. */
#define assert_refused(status, code, cause)                                                        \
    do {                                                                                           \
        assert_int_equal(status, code);                                                            \
        assert_contains(last_error(), cause);                                                      \
    } while (0)

cl_program program_from(const char *source);
cl_program built(const char *source, const char *options);
cl_kernel kernel_of(cl_program program, const char *name);

/* The kernel holds the only reference to its program. */
cl_kernel built_kernel(const char *source, const char *options);

/* The result lasts until this thread's next call. */
const char *build_text(cl_program program, cl_program_build_info name);

cl_mem buffer_of(size_t size);

/* Runs the kernel with a buffer of `global` ints as its first argument, and returns the last of
 * them. A `local` of 0 leaves the group size to the driver. */
cl_int launch_for_int(cl_kernel kernel, size_t global, size_t local);

/* The same for one work-item of the program's kernel `k`. */
cl_int result_of(cl_program program);

#endif

/* Runs each kernel of kernels/, which checks itself, over a few shapes of work-group. */
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "builtins/launch.h"

#define OPTIONS "-cl-std=CL2.0 -I \"" KERNEL_FOLDER "\""

static const size_t shapes[][6] = {{128, 1, 1, 64, 1, 1}, {10, 7, 1, 5, 7, 1}};

static void check_kernel(cl_program program, const char *file, const char *name)
{
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        int failed_line[1] = {0};
        int memory[4096] = {0};
        int zero = 0;
        launch(program, name, shapes[shape],
               ARGUMENTS(BUFFER(failed_line), BUFFER(memory), VALUE(zero)));
        if (failed_line[0] != 0)
            fail_msg("%s:%d fails in groups of %zux%zu", file, failed_line[0], shapes[shape][3],
                     shapes[shape][4]);
    }
}

static void kernels_pass_their_checks(void **state)
{
    const char *file = *state;
    char source[64];
    char names[4096] = "";
    snprintf(source, sizeof source, "#include \"%s\"\n", file);
    bool is_relaxed = strcmp(file, "approximate.cl") == 0;
    cl_program program =
        build_program(source, is_relaxed ? OPTIONS " -cl-fast-relaxed-math" : OPTIONS);
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    assert_string_not_equal(names, "");
    for (char *name = strtok(names, ";"); name != NULL; name = strtok(NULL, ";"))
        check_kernel(program, file, name);
    clReleaseProgram(program);
}

#define FILE_TEST(file)                                                                            \
    {.name = file, .test_func = kernels_pass_their_checks, .initial_state = file}

int main(void)
{
    const struct CMUnitTest tests[] = {FILE_TEST("values.cl"), FILE_TEST("memory.cl"),
                                       FILE_TEST("groups.cl"), FILE_TEST("approximate.cl")};
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

/* The kernels of passes/inner.cl, bit for bit against the same loops on the host. */
#include <math.h>

#include "support/fixture.h"

enum { GROUPS = 60, ROW = 128 };

static float input[GROUPS];

static void expect(const char *name, void (*run_group)(float *row, int length))
{
    static float wanted[GROUPS][ROW];
    static float found[GROUPS][ROW];
    for (int group = 0; group < GROUPS; group++) {
        input[group] = (float)(group * 37 % 23) + 0.3F;
        for (int place = 0; place < ROW; place++)
            wanted[group][place] = (float)(group + place) / 8;
    }
    cl_program program = build_program("#include \"inner.cl\"",
                                       "-cl-fp32-correctly-rounded-divide-sqrt -I \"" KERNELS "\"");
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem rows = make_buffer(sizeof wanted, wanted);
    cl_mem in = make_buffer(sizeof input, input);
    set_argument(kernel, 0, rows);
    set_argument(kernel, 1, in);
    assert_ok(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, &(size_t){GROUPS},
                                     &(size_t){1}, 0, NULL, NULL));
    read_buffer(rows, sizeof found, found);
    for (int group = 0; group < GROUPS; group++)
        run_group(wanted[group], group);
    assert_memory_equal(found, wanted, sizeof wanted);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(rows);
    clReleaseMemObject(in);
}

/* On i386 only an assignment or a cast rounds to a float. */
static float quotient(float dividend, float first, float second)
{
    return (float)((float)(dividend / first) / second);
}

static void forces(float *row, int length)
{
    float energy = -0.0F;
    float push = 1;
    int near = 0;
    for (int other = 0; other < length; other++) {
        float distance = input[other] + (float)length;
        if (distance >= 40)
            continue;
        float term = quotient(1, (float)(distance * distance) + 1, distance + 3);
        energy += term;
        push = fmaf(term, distance, push);
        if (distance < 30)
            energy -= quotient(term, 7, 1);
        row[(size_t)2 * other] += term;
        row[2 * other + 1] -= distance;
        near += other;
    }
    row[125] = energy;
    row[126] = push;
    row[127] = (float)near;
}

static void chained(float *row, int length)
{
    for (size_t place = 0; place < (size_t)length; place++)
        row[2 * place + 2] =
            quotient(row[2 * place], input[place] + 1, input[place] + 2) + row[2 * place + 1];
}

static void running(float *row, int length)
{
    float sum = 0;
    for (int place = 0; place < length; place++)
        row[place] = sum += quotient(1, input[place] + 1, input[place] + 2);
}

static void stepping(float *row, int length)
{
    float sum = 0;
    int place = -length;
    for (; place < length - 5; place += 3)
        sum += quotient(1, quotient((float)place, 3, 1) + input[0], input[1]);
    row[0] = sum;
    row[1] = (float)place;
}

static void sums_keep_their_order(void **state)
{
    (void)state;
    expect("forces", forces);
    expect("stepping", stepping);
}

static void dependent_iterations_see_earlier_ones(void **state)
{
    (void)state;
    expect("chained", chained);
    expect("running", running);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_keep_their_order),
        cmocka_unit_test(dependent_iterations_see_earlier_ones),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

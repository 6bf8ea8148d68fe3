/* Kernels whose packets run in another order than that of their ids: loops down the columns of `m`
 * rows of `n` words, and transpositions in one dimension. */
#include "compiler/vectorizer/prepare/twin.h"

/* clang-format off */
TWIN(project,
    if (id.x >= n)
        return;
    cl_uint sum = (cl_uint)id.x;
    for (int i = 0; i < m; i++)
        sum += a[i * n + 1] * b[i * n + id.x];
    c[id.x] = sum;
    for (int i = 0; i < m; i++)
        b[i * n + id.x] -= a[i * n + 2] * sum;)
TWIN(ragged_columns,
    if (id.x >= n)
        return;
    cl_uint sum = 1;
    int length = id.x / 3 % (m + 1);
    for (int i = 0; i < length; i++)
        sum = sum * 3 + a[i * n + id.x];
    if (id.x % 64 >= 40)
        return;
    for (int i = 0; i < m; i++)
        b[i * n + id.x] = sum += b[i * n + id.x];)
TWIN(by_global_size,
    cl_uint sum = 0;
    for (int i = id.x; i < n * m; i += id.width)
        b[i] = sum = sum * 5 + a[i];
    if (id.x < n)
        c[id.x] = sum;)
TWIN(split_id,
    int x = id.x % n;
    int y = id.x / n;
    if (y < m)
        b[x * m + y] += (a[id.x] * 3 + (a[id.x] >> 7)) * (a[id.x] ^ (cl_uint)y) + (cl_uint)x;)
/* clang-format on */

static TwinLaunch over(size_t items, int n, int m, size_t offset)
{
    return (TwinLaunch){{items}, .words = (size_t)n * (size_t)m, n, m, false, offset};
}

static void loops_of_any_length_go_down_columns(void **state)
{
    (void)state;
    TwinLaunch launches[] = {over(5000, 4990, 37, 0), over(512, 512, 64, 0), over(300, 333, 8, 5),
                             over(1000, 21, 1, 0)};
    expect_twins_agree(&project, launches, COUNT_OF(launches));
    expect_twins_agree(&ragged_columns, launches, COUNT_OF(launches));
    expect_twins_agree(&by_global_size, launches, COUNT_OF(launches));
}

static void each_id_runs_once_in_bands_and_after_them(void **state)
{
    (void)state;
    TwinLaunch launches[] = {over(300000, 256, 1100, 0), over(70000, 48, 1500, 3),
                             over(9000, 160, 55, 0),     over(7000, 96, 75, 23),
                             over(5000, 50, 100, 0),     over(300, 3, 100, 0)};
    expect_twins_agree(&split_id, launches, COUNT_OF(launches));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_of_any_length_go_down_columns),
        cmocka_unit_test(each_id_runs_once_in_bands_and_after_them),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

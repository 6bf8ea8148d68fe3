/* Kernels whose loads and stores run through memory along different dimensions. */
#include "compiler/vectorizer/prepare/twin.h"

/* clang-format off */
TWIN(matrix,
    if (id.x < n && id.y < m)
        b[id.x * m + id.y] = a[id.y * n + id.x] * 3 + (cl_uint)id.y;)
TWIN(both_ways,
    if (id.x < n && id.y < m) {
        cl_uint sum = b[id.x * m + id.y] += a[id.y * n + id.x];
        c[id.y * n + id.x] = sum ^ b[id.x * m + id.y] >> 1;
    })
TWIN(of_longs,
    if (id.x < n && id.y < m)
        ((AT(cl_ulong))b)[id.x * m + id.y] = ((AT(cl_ulong))a)[id.y * n + id.x] + 1;)
TWIN(of_pairs,
    if (id.x < n && id.y < m) {
        int from = 2 * (id.y * n + id.x);
        int to = 2 * (id.x * m + id.y);
        cl_uint first = a[from];
        cl_uint second = a[from + 1];
        b[to] = second;
        b[to + 1] = first;
    })
TWIN(of_bytes,
    if (id.x < n && id.y < m)
        ((AT(cl_uchar))b)[id.x * m + id.y] = ((AT(cl_uchar))a)[id.y * n + id.x];)
TWIN(first_and_last,
    if (id.x < n && id.z < m)
        b[(id.x * 17 + id.y) * m + id.z] = a[(id.z * 17 + id.y) * n + id.x];)
TWIN(last_two,
    if (id.y < n && id.z < m)
        b[(id.x * n + id.y) * m + id.z] = a[(id.x * m + id.z) * n + id.y];)
TWIN_FUNCTION(through_tile,
    if (id.x < n && id.y < m)
        b[id.x * m + id.y] = a[id.y * n + id.x];)
/* clang-format on */

static void matrices_of_any_size_and_element_are_transposed(void **state)
{
    (void)state;
    static const Twin *const twins[] = {&matrix, &both_ways, &of_longs, &of_pairs, &of_bytes};
    for (size_t twin = 0; twin < COUNT_OF(twins); twin++) {
        size_t words = twins[twin] == &of_longs || twins[twin] == &of_pairs ? 2 : 1;
        TwinLaunch launches[] = {{{256, 192}, .words = words * 256 * 192, 256, 192},
                                 {{208, 160}, .words = words * 199 * 147, 199, 147},
                                 {{35, 50}, .words = words * 35 * 50, 35, 50}};
        expect_twins_agree(twins[twin], launches, COUNT_OF(launches));
    }
}

static void any_two_of_three_dimensions_are_exchanged(void **state)
{
    (void)state;
    TwinLaunch launch = {{80, 17, 50}, .words = (size_t)70 * 17 * 50, 70, 50};
    expect_twins_agree(&first_and_last, &launch, 1);
    launch = (TwinLaunch){{17, 80, 50}, .words = (size_t)17 * 70 * 50, 70, 50};
    expect_twins_agree(&last_two, &launch, 1);
}

static void a_local_tile_is_read_across(void **state)
{
    (void)state;
    Twin twin = {"local uint tile[32][33];"
                 "int tx = get_local_id(0), ty = get_local_id(1), side = get_local_size(0);"
                 "if (id.x < n && id.y < m) tile[ty][tx] = a[id.y * n + id.x];"
                 "barrier(CLK_LOCAL_MEM_FENCE);"
                 "int x = get_group_id(1) * side + tx, y = get_group_id(0) * side + ty;"
                 "if (x < m && y < n) b[y * m + x] = tile[tx][ty];",
                 through_tile};
    TwinLaunch launches[] = {{{96, 64}, {16, 16}, (size_t)90 * 55, 90, 55, false, 0},
                             {{96, 64}, {32, 32}, (size_t)90 * 55, 90, 55, false, 0},
                             {{96, 64}, {8, 8}, (size_t)96 * 64, 96, 64, false, 0}};
    expect_twins_agree(&twin, launches, COUNT_OF(launches));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_of_any_size_and_element_are_transposed),
        cmocka_unit_test(any_two_of_three_dimensions_are_exchanged),
        cmocka_unit_test(a_local_tile_is_read_across),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

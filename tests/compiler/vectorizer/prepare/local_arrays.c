/* Local arrays in which each work-item has a row, and that the compiler therefore transposes. A
 * group of `n` fills one from `a`, a column for each work-item. */
#include "compiler/vectorizer/prepare/twin.h"

enum { SIDE = 24, GROUPS = 3, SQUARE = SIDE * SIDE };

#define FILL(element)                                                                              \
    "int t = get_local_id(0), base = get_group_id(0) * 576;"                                       \
    "for (int r = 0; r < 24; r++) " element " = a[base + r * 24 + t];"                             \
    "barrier(CLK_LOCAL_MEM_FENCE);"                                                                \
    "uint sum = 0;"

/* The group's matrix, by its flat index. */
static cl_uint element(const cl_uint *a, TwinItem id, int index)
{
    return a[id.x / SIDE * SQUARE + index];
}

static void expect_right(const char *body, TwinFunction *host)
{
    TwinLaunch launch = {
        {(size_t)GROUPS * SIDE}, {SIDE}, (size_t)GROUPS * SQUARE, SIDE, 7, false, 0};
    expect_twins_agree(&(Twin){body, host}, &launch, 1);
}

/* clang-format off */
TWIN_FUNCTION(eliminate,
    if (id.x % SIDE != 0)
        return;
    cl_uint *out = &b[(ptrdiff_t)id.x * SIDE];
    for (int index = 0; index < SQUARE; index++)
        out[index] = element(a, id, index);
    for (int k = 0; k < SIDE - 1; k++)
        for (int row = k + 1; row < SIDE; row++)
            for (int column = k + 1; column < SIDE; column++)
                out[row * SIDE + column] -= out[row * SIDE + k] * out[k * SIDE + column];)
TWIN_FUNCTION(sum_into_next_row,
    b[id.x] = 0;
    for (int k = 0; id.x % SIDE > 0 && id.x % SIDE < SIDE - 1 && k < m; k++)
        for (int j = -m; j < n + m; j++)
            b[id.x] = b[id.x] * 3 + element(a, id, id.x % SIDE * SIDE + j);)
TWIN_FUNCTION(sum_row,
    b[id.x] = 0;
    for (int j = 0; j < SQUARE; j++)
        b[id.x] = b[id.x] * 3 + element(a, id, id.x % SIDE * SIDE + j % SIDE);)
TWIN_FUNCTION(sum_diagonal,
    b[id.x] = 0;
    for (int k = id.x % SIDE; k < SIDE; k++)
        for (int j = k; j < SIDE; j++)
            b[id.x] = b[id.x] * 3 + element(a, id, (j - id.x % SIDE) * SIDE + id.x % SIDE);)
TWIN_FUNCTION(follow_links,
    b[id.x] = 0;
    for (int j = 0; j < SQUARE; j++)
        b[id.x] = b[id.x] * 3 + element(a, id, id.x % SIDE * SIDE + j % SIDE);
    b[id.x] += element(a, id, (int)(element(a, id, id.x % SIDE) & 511));)
TWIN_FUNCTION(sum_neighbours,
    b[id.x] = 0;
    for (int j = 0; j < n; j++)
        b[id.x] = b[id.x] * 3 + element(a, id, (id.x % SIDE + j) * 4) *
                  element(a, id, (id.x % SIDE + j) * 4 + 3);)
/* clang-format on */

#define ELIMINATE(at)                                                                              \
    "\n#define M(r, c) " at "\n" FILL("M(r, t)") "for (int k = 0; k < 23; k++) {"                  \
                                                 "    for (int j = k + 1; t > k && j < 24; j++)"   \
                                                 "        M(t, j) -= M(t, k) * M(k, j);"           \
                                                 "    barrier(CLK_LOCAL_MEM_FENCE);"               \
                                                 "}"                                               \
                                                 "for (int r = 0; r < 24; r++)"                    \
                                                 "    b[base + r * 24 + t] = M(r, t);"

static void rows_are_updated_in_variables_and_arguments(void **state)
{
    (void)state;
    expect_right("local uint tile[24][25];" ELIMINATE("tile[r][c]"), eliminate);
    expect_right(ELIMINATE("spare[(r) * 24 + (c)]"), eliminate);
    expect_right(ELIMINATE("spare[m + (r) * 24 + (c)]"), eliminate);
}

#define TILE "local uint tile[24][24];" FILL("tile[r][t]")
#define SUM_ROW                                                                                    \
    "for (int k = 0; k < n; k++)"                                                                  \
    "    for (int j = 0; j < n; j++) sum = sum * 3 + tile[t][j];"

static void an_index_may_run_into_other_rows(void **state)
{
    (void)state;
    expect_right(TILE "for (int k = 0; t > 0 && t < 23 && k < m; k++)"
                      "    for (int j = -m; j < n + m; j += m - 6) sum = sum * 3 + tile[t][j];"
                      "b[id.x] = sum;",
                 sum_into_next_row);
}

static void a_small_overrun_harms_no_element(void **state)
{
    (void)state;
    expect_right(TILE "tile[n][t] = 0; barrier(CLK_LOCAL_MEM_FENCE);" SUM_ROW "b[id.x] = sum;",
                 sum_row);
}

static void a_wavefront_goes_along_diagonals(void **state)
{
    (void)state;
    expect_right(TILE "for (int k = 0; k < n; k++) {"
                      "    for (int j = k; t <= k && j < n; j++) sum = sum * 3 + tile[j - t][t];"
                      "    barrier(CLK_LOCAL_MEM_FENCE);"
                      "}"
                      "b[id.x] = sum;",
                 sum_diagonal);
}

static void an_element_may_index_its_own_array(void **state)
{
    (void)state;
    expect_right(TILE SUM_ROW "b[id.x] = sum + tile[0][tile[0][t] & 511];", follow_links);
}

static void vectors_become_an_array_for_each_component(void **state)
{
    (void)state;
    expect_right("local uint4 cells[144];"
                 "int t = get_local_id(0); uint sum = 0;"
                 "for (int r = 0; r < 2; r++)"
                 "    cells[r * 24 + t] = vload4(get_group_id(0) * 144 + r * 24 + t, a);"
                 "barrier(CLK_LOCAL_MEM_FENCE);"
                 "for (int j = 0; j < n; j++) sum = sum * 3 + cells[t + j].x * cells[t + j].w;"
                 "b[id.x] = sum;",
                 sum_neighbours);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_updated_in_variables_and_arguments),
        cmocka_unit_test(an_index_may_run_into_other_rows),
        cmocka_unit_test(a_small_overrun_harms_no_element),
        cmocka_unit_test(a_wavefront_goes_along_diagonals),
        cmocka_unit_test(an_element_may_index_its_own_array),
        cmocka_unit_test(vectors_become_an_array_for_each_component),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

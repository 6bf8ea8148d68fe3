/* Work-items that each walk along a row of their own: `m` rows of `n` words. */
#include "compiler/vectorizer/prepare/twin.h"

/* clang-format off */
TWIN(forwards,
    if (id.x >= m)
        return;
    for (int i = id.x * n + 1; i < id.x * n + n; i++) {
        b[i] = a[i] * 3 + b[i - 1] * 5;
        c[i] ^= c[i - 1] * b[i];
    })
TWIN(by_columns,
    if (id.x >= m)
        return;
    for (int j = 1; j < n; j++) {
        b[id.x * n + j] += b[id.x * n + j - 1] * a[id.x * n + j];
        a[id.x * n + j] ^= a[id.x * n + j - 1] >> 3;
    })
TWIN(backwards,
    if (id.x >= m)
        return;
    for (int j = n - 3; j >= 0; j--)
        b[id.x * n + j] = b[id.x * n + j] * b[id.x * n + j + 1] + b[id.x * n + j + 2] +
                          a[id.x * n + j + 1];)
TWIN(stores_ahead,
    if (id.x >= m)
        return;
    for (int j = 0; j < n - 2; j++) {
        b[id.x * n + j + 2] += b[id.x * n + j] * 7;
        b[id.x * n + j] = a[id.x * n + j] ^ b[id.x * n + j + 1];
    })
TWIN(with_branches,
    if (id.x >= m || id.x % 3 == 1)
        return;
    cl_uint sum = 1;
    for (int j = 0; j < n; j++) {
        sum = sum * 9 + a[id.x * n + j];
        if (sum & 64)
            c[id.x * n + j] = sum / (cl_uint)(j + 1);
        b[id.x * n + j] = sum;
    })
TWIN(by_pointers,
    if (id.x >= m)
        return;
    AT(cl_uint) from = &a[(long)id.x * n];
    AT(cl_uint) to = &b[(long)id.x * n + n];
    cl_uint sum = 0;
    for (int j = 0; j < n; j++)
        *--to = sum = sum * 3 + *from++;)
TWIN(in_pairs,
    if (id.x >= m)
        return;
    for (int j = 1; j < n / 2; j++) {
        b[id.x * n + 2 * j] = b[id.x * n + 2 * j - 1] * a[id.x * n + 2 * j];
        b[id.x * n + 2 * j + 1] = b[id.x * n + 2 * j - 2] + a[id.x * n + 2 * j + 1];
    })
TWIN(from_both_ends,
    if (id.x >= m)
        return;
    for (int j = 0; j < n; j++)
        b[id.x * n + j] += b[id.x * n + n - 1 - j] * a[id.x * n + j];)
TWIN(in_bytes,
    if (id.x >= m)
        return;
    AT(cl_uchar) row = (AT(cl_uchar))b;
    for (int j = 1; j < 4 * n; j++)
        row[id.x * 4 * n + j] += (cl_uchar)(row[id.x * 4 * n + j - 1] * 5);)
TWIN(in_longs,
    if (id.x >= m)
        return;
    AT(cl_ulong) row = (AT(cl_ulong))b;
    for (int j = 1; j < n / 2; j++)
        row[id.x * (n / 2) + j] += row[id.x * (n / 2) + j - 1] * 5;)
TWIN(with_tested_ends,
    if (id.x >= m)
        return;
    for (int j = 0; j < n; j++) {
        cl_uint left = j > 0 ? b[id.x * n + j - 1] : 7;
        cl_uint right = j > 1 && j < n - 2 ? a[id.x * n + j + 2] + a[id.x * n + j - 2] : 1;
        b[id.x * n + j] = left * 3 + right;
    })
TWIN(with_special_step,
    if (id.x >= m)
        return;
    for (int j = n - 1; j >= 0; j--) {
        if (j == n - 1 || j == 21)
            b[id.x * n + j] = a[id.x * n];
        else
            b[id.x * n + j] ^= b[id.x * n + j + 1] * 5;
    })
TWIN(with_clamps,
    if (id.x >= m)
        return;
    cl_uint sum = 0;
    for (int j = 0; j < n; j++) {
        int ahead = j + 3 < n - 1 ? j + 3 : n - 1;
        int behind = j - m % 16 > 0 ? j - m % 16 : 0;
        b[id.x * n + j] = sum = sum * 3 + a[id.x * n + ahead] - a[id.x * n + behind];
    })
TWIN(of_unequal_lengths,
    if (id.x >= m)
        return;
    cl_uint sum = 0;
    for (int j = 0; j < n - id.x; j++)
        b[id.x * n + j] = sum = sum * 3 + a[id.x * n + j] + b[id.x * n + j];)
TWIN(within_one_buffer,
    if (id.x >= m)
        return;
    int gap = m % 2 == 0 ? n / 2 : m % 13;
    for (int j = 1; j < n - gap; j++) {
        b[id.x * n + j + gap] = b[id.x * n + j + gap - 1] * 3 + b[id.x * n + j];
        b[id.x * n + j] ^= b[id.x * n + j - 1] + b[id.x * n + j + gap];
    })
TWIN(of_known_length,
    if (id.x >= m)
        return;
    for (int j = 1; j < 95; j++)
        b[id.x * 95 + j] = b[id.x * 95 + j - 1] * 3 + a[id.x * 95 + j];)
TWIN(by_whole_lines,
    if (id.x >= m)
        return;
    for (int j = 1; j < n; j++)
        b[id.x * 256 + j] = b[id.x * 256 + j - 1] * 3 + a[id.x * 256 + j];)
/* clang-format on */

static const Twin *const twins[] = {&forwards,     &by_columns,         &backwards,
                                    &stores_ahead, &with_branches,      &by_pointers,
                                    &in_pairs,     &from_both_ends,     &in_bytes,
                                    &in_longs,     &with_tested_ends,   &with_special_step,
                                    &with_clamps,  &of_unequal_lengths, &within_one_buffer};

static TwinLaunch rows(int length, int count, bool a_is_b)
{
    return (TwinLaunch){{80}, .words = (size_t)length * (size_t)count, length, count, a_is_b, 0};
}

static void rows_of_any_length_are_right(void **state)
{
    (void)state;
    TwinLaunch launches[] = {rows(2, 80, false),   rows(5, 70, false),    rows(16, 80, false),
                             rows(17, 66, false),  rows(18, 2, false),    rows(32, 79, false),
                             rows(47, 50, false),  rows(1024, 33, false), rows(200, 39, false),
                             rows(200, 53, false), rows(200, 64, false)};
    for (size_t twin = 0; twin < COUNT_OF(twins); twin++)
        expect_twins_agree(twins[twin], launches, COUNT_OF(launches));
}

static void order_holds_where_two_arguments_are_one_buffer(void **state)
{
    (void)state;
    TwinLaunch launch = rows(54, 70, true);
    expect_twins_agree(&by_columns, &launch, 1);
    expect_twins_agree(&stores_ahead, &launch, 1);
    expect_twins_agree(&by_pointers, &launch, 1);
}

static void a_known_length_leaves_its_rest(void **state)
{
    (void)state;
    TwinLaunch launch = rows(95, 71, false);
    expect_twins_agree(&of_known_length, &launch, 1);
}

static void rows_a_power_of_two_apart_move_whole_lines(void **state)
{
    (void)state;
    TwinLaunch launches[] = {rows(256, 71, false), rows(256, 80, false), rows(256, 33, false)};
    launches[1].n = 17;
    launches[2].n = 43;
    expect_twins_agree(&by_whole_lines, launches, COUNT_OF(launches));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_any_length_are_right),
        cmocka_unit_test(order_holds_where_two_arguments_are_one_buffer),
        cmocka_unit_test(a_known_length_leaves_its_rest),
        cmocka_unit_test(rows_a_power_of_two_apart_move_whole_lines),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

// What the back end for NVIDIA's GPUs rewrites, for tests/language/run_programs.c.
// BUILD: -cl-std=CL3.0
// BUILD: -cl-std=CL3.0 -cl-denorms-are-zero
// LAUNCH: 512/256
#include "check.h"

TEST(bytes_are_ordered_in_pairs)
{
    uchar id = get_local_id(0);
    bool agrees = true;
    for (int other = OPAQUE(0); other < 256; other++) {
        uchar4 a = (uchar4)(id, other, 255 - id, id), b = (uchar4)(other, id, other, 255 - other);
        uchar4 c = a.wzyx + b;
        uchar4 middle = max(min(a, b), min(max(a, b), c));
        uchar4 lower = select(a, b, b < a), upper = select(b, a, b < a);
        agrees &= all(middle == select(select(c, upper, upper < c), lower, c < lower));
        uchar16 wide = min((uchar16)(a, b, c, a), (uchar16)(b, a, c, b));
        agrees &= all(wide == (uchar16)(lower, lower, c, lower));
        agrees &= all(max((uchar8)(a, c), (uchar8)(b, c)) == (uchar8)(upper, c));
    }
    CHECK(agrees);
}

TEST(functions_of_three_words_keep_their_tables)
{
    volatile uint words[] = {0xF0F0F0F0, 0xCCCCCCCC, 0xAAAAAAAA};
    uint a, b, c;
#define FRESH(expression) (a = words[0], b = words[1], c = words[2], (expression))
    CHECK(FRESH(bitselect(a, b, a ^ c)) == 0xE8E8E8E8);
    CHECK(FRESH(bitselect(c, b, a)) == 0xCACACACA);
    CHECK(FRESH((a & b) | (~a & c)) == 0xCACACACA);
    CHECK(FRESH(b ^ (a | ~c)) == 0x39393939);
    CHECK(FRESH(~((a & ~b) | (b & c))) == 0x47474747);
    CHECK(FRESH(((a & b) | (c & (a | b))) ^ words[0]) == 0x18181818);
}

typedef struct Row {
    uchar3 bytes;
    double weight;
} Row;

constant Row rows[] = {{{1, 2, 3}, 0.1}, {{4, 5, 6}, 0.2}, {{7, 8, 9}, 0.3}};
constant short squares[] = {0, 1, 4, 9, 16, 25, 36, 49};

TEST(a_table_serves_a_warp_and_a_lane)
{
    int sum = 0, id = get_local_id(0);
    for (int k = 0; k < get_num_groups(0) + 6; k++)
        sum = sum * 2 + squares[k];
    CHECK(sum == 685);
    CHECK(squares[id & 7] == (id & 7) * (id & 7));
    constant Row *row = &rows[get_group_id(0) + 1];
    CHECK(row->bytes.z == 6 + 3 * get_group_id(0));
    CHECK(row->weight == (get_group_id(0) == 0 ? 0.2 : 0.3));
}

TEST(long_constants_keep_their_low_bits)
{
    CHECK(as_ulong(OPAQUE(1.0) * 0x1.23456789ABCDEp0) == 0x3FF23456789ABCDE);
    CHECK(as_ulong(fma(OPAQUE(0.0), 0.3, -0x1.0000000000001p1)) == 0xC000000000000001);
}

TEST(a_scan_keeps_its_own_slot)
{
    local int sums[256];
    int id = get_local_id(0);
    sums[id] = id + OPAQUE(1);
    for (int distance = 1; distance < get_local_size(0); distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = id >= distance ? sums[id - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (before != 0)
            sums[id] += before;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(sums[id] == (id + 1) * (id + 2) / 2 && sums[255] == 128 * 257);
}

TEST(a_slot_that_another_writes_is_read_again)
{
    local int slots[257];
    int id = get_local_id(0);
    slots[id] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    slots[id + 1] = -id;
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(slots[id] == (id == 0 ? 0 : 1 - id));
}

// LAUNCH: 32x8/16x4
TEST(a_slot_that_a_column_shares_is_read_again)
{
    local int columns[16], cells[4][17];
    int x = get_local_id(0), y = get_local_id(1);
    if (y == 2)
        columns[x] = x + OPAQUE(7);
    cells[y][x] = x * y;
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(columns[x] == x + 7);
    CHECK(cells[y][x] + cells[3 - y][x] == 3 * x);
}

// Vector loads and stores, async copies and atomics.
#include "check.h"

constant short table[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};

TEST(three_lanes_touch_only_three)
{
    global short *own = (global short *)memory + 8 * (GROUP * ITEMS + ITEM);
    vstore3(vload3(VARYING(int, 2), table + 1), 1, own);
    CHECK(all(vload8(0, own) == (short8)(0, 0, 0, 7, 8, 9, 0, 0)));
}

TEST(halves_round_each_way)
{
    ushort bits[8] __attribute__((aligned(8))) = {0};
    float3 between = VARYING(float3, 1.0001f, -1.0001f, 1e9f);
    vstorea_half3_rtp(between, 1, (half *)bits);
    vstore_half3_rtn(convert_double3(between), 0, (half *)bits);
    CHECK(all(vload8(0, bits) == (ushort8)(0x3C00, 0xBC01, 0x7BFF, 0, 0x3C01, 0xBC00, 0x7C00, 0)));
    CHECK(all(vloada_half3(1, (half *)bits) == (float3)(1 + 0x1p-10f, -1, INFINITY)));
    vstore_half_rtz(VARYING(float, 0x1.fp-24f), 0, (half *)bits);
    CHECK(vload_half(0, (half *)bits) == 0x1p-24f);
}

TEST(async_copies)
{
    local int2 tile[100];
    global int2 *own = (global int2 *)memory + 400 * GROUP;
    for (int index = ITEM; index < 300; index += ITEMS)
        own[index] = (int2)(index, -index);
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t event = async_work_group_strided_copy(tile, own, 100, 3, 0);
    wait_group_events(1, &event);
    event = async_work_group_copy(own + 300, tile, 99, 0);
    wait_group_events(1, &event);
    CHECK(all(own[398 - ITEM] == (int2)(3, -3) * (98 - ITEM)) && all(own[399] == 0));
}

TEST(legacy_atomics)
{
    local long wide;
    local uint highest;
    global int *own = memory + 8 * GROUP;
    if (ITEM == 0)
        wide = highest = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(&wide, 1L << 40);
    atomic_max(&highest, (uint)-ITEM);
    atomic_min(&own[0], -ITEM);
    atomic_add(&own[1], atomic_inc(&own[2]));
    if (atomic_cmpxchg(&own[3], 0, ITEM + 1) == 0)
        atomic_dec(&own[4]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    CHECK(wide == (long)ITEMS << 40 && highest == (ITEMS > 1 ? UINT_MAX : 0));
    CHECK(own[0] == 1 - ITEMS && own[1] == ITEMS * (ITEMS - 1) / 2 && own[4] == -1);
}

TEST(c11_atomics)
{
    local atomic_float sum;
    global atomic_double *least = (global atomic_double *)memory + GROUP;
    global atomic_int *counter = (global atomic_int *)memory + 100 + GROUP;
    global atomic_flag *flag = (global atomic_flag *)memory + 200 + GROUP;
    if (ITEM == 0)
        atomic_init(&sum, 0.5f);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&sum, 0.25f, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_min(least, -1.5 * ITEM);
    int seen = -1;
    while (!atomic_compare_exchange_weak(counter, &seen, seen + 2)) {
    }
    CHECK(work_group_reduce_add((int)!atomic_flag_test_and_set(flag)) == 1);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    CHECK(atomic_load(&sum) == 0.5f + 0.25f * ITEMS && atomic_load(least) == -1.5 * (ITEMS - 1));
    CHECK(atomic_load_explicit(counter, memory_order_acquire) == 2 * ITEMS);
}

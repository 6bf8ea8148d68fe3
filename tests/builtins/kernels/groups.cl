// Sub-group functions and work-group collectives.
#include "check.h"

#define LANE ((int)get_sub_group_local_id())
#define LANES ((int)get_sub_group_size())
#define FIRST (ITEM - LANE)

TEST(sub_groups_cover_the_group)
{
    int width = get_max_sub_group_size();
    CHECK(LANE == ITEM % width && get_sub_group_id() == ITEM / width);
    CHECK(LANES == min(width, ITEMS - FIRST));
    CHECK(get_num_sub_groups() == (ITEMS + width - 1) / width);
}

TEST(sub_group_scans)
{
    CHECK(sub_group_scan_inclusive_add((long)LANE << 33) == (long)LANE * (LANE + 1) << 32);
    CHECK(sub_group_scan_exclusive_min((uchar)(100 - LANE)) == (LANE == 0 ? 255 : 101 - LANE));
    CHECK(sub_group_scan_exclusive_max((float)LANE) == (LANE == 0 ? -INFINITY : LANE - 1));
    CHECK(sub_group_reduce_add((half)0.5f) == 0.5f * LANES);
    CHECK(sub_group_reduce_max((short)(LANE - 50)) == LANES - 51);
}

TEST(sub_group_moves)
{
    CHECK(all(sub_group_broadcast((double3)(ITEM, 1, 2), LANES - 1) ==
              (double3)(FIRST + LANES - 1, 1, 2)));
    CHECK(sub_group_shuffle((char)-LANE, LANES - 1 - LANE) == LANE + 1 - LANES);
    int up = sub_group_shuffle_up(ITEM, 2), down = sub_group_shuffle_down(ITEM, 3);
    CHECK((LANE < 2 || up == ITEM - 2) && (LANE + 3 >= LANES || down == ITEM + 3));
    if (LANES == get_max_sub_group_size()) {
        CHECK(sub_group_shuffle_xor(LANE, 5) == (LANE ^ 5));
        CHECK(sub_group_rotate(LANE, -1) == (LANE + LANES - 1) % LANES);
        CHECK(sub_group_clustered_rotate(LANE, 3, 4) == LANE / 4 * 4 + (LANE + 3) % 4);
    }
}

TEST(ballots_see_only_active_lanes)
{
    uint lanes = (1UL << LANES) - 1;
    CHECK(sub_group_any(LANE == LANES - 1) && sub_group_all(LANE) == 0);
    CHECK((get_sub_group_lt_mask() | get_sub_group_ge_mask()).x ==
          (1UL << get_max_sub_group_size()) - 1);
    if (LANE % 2 == 1) {
        uint4 ballot = sub_group_ballot(LANE != 3);
        CHECK(all(ballot == (uint4)(0xAAAAAAA2 & lanes, 0, 0, 0)));
        CHECK(!sub_group_elect() == (LANE != 1) && sub_group_broadcast_first(ITEM) == FIRST + 1);
        CHECK(sub_group_non_uniform_all(LANE & 1) && sub_group_non_uniform_all_equal(LANE % 2));
        CHECK(sub_group_ballot_exclusive_scan(ballot) == LANE / 2 - (LANE > 3));
        CHECK(sub_group_ballot_find_lsb(ballot) == 1);
        CHECK(sub_group_ballot_find_msb((uint4)-1) == get_max_sub_group_size() - 1);
    }
}

TEST(collectives_follow_each_other)
{
    for (int round = 1; round < 3 + zero; round++) {
        CHECK(work_group_reduce_add(round * ITEM) == round * ITEMS * (ITEMS - 1) / 2);
        CHECK(work_group_scan_inclusive_add((double)round) == round * (ITEM + 1));
        CHECK(work_group_broadcast(ITEM + round, get_local_size(0) - 1, 0) ==
              get_local_size(0) - 1 + round);
        CHECK(work_group_scan_exclusive_min((long)-ITEM) == (ITEM == 0 ? LONG_MAX : 1 - ITEM));
        CHECK(work_group_reduce_max(-1.0f - ITEM) == -1);
    }
    CHECK(work_group_any(ITEM == ITEMS - 1 ? -7 : 0));
    CHECK(!work_group_all(ITEM != ITEMS - 1));
}

/* Votes and ballots in a sub-group. Its lanes all fit in the first word of a ballot. */
#include "builtins/types.h"

#define DEFINE_VOTES(prefix)                                                                       \
    COLLECTIVE int prefix##any(int vote)                                                           \
    {                                                                                              \
        return __cleat_ballot(vote) != 0;                                                          \
    }                                                                                              \
    COLLECTIVE int prefix##all(int vote)                                                           \
    {                                                                                              \
        return __cleat_ballot(vote == 0) == 0;                                                     \
    }

DEFINE_VOTES(sub_group_)
DEFINE_VOTES(sub_group_non_uniform_)

HELPER uint own_bit(void)
{
    return 1U << __cleat_sub_group_lane();
}

HELPER uint lower_bits(void)
{
    return own_bit() - 1;
}

/* Those of a whole sub-group, even in a short one. */
HELPER uint all_bits(void)
{
    return ~0U >> (32 - __cleat_sub_group_width());
}

COLLECTIVE int sub_group_elect(void)
{
    return (__cleat_ballot(1) & lower_bits()) == 0;
}

COLLECTIVE uint4 sub_group_ballot(int vote)
{
    return (uint4)(__cleat_ballot(vote), 0, 0, 0);
}

BUILTIN int sub_group_inverse_ballot(uint4 ballot)
{
    return (ballot.x & own_bit()) != 0;
}

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index)
{
    return ballot.x >> index & 1;
}

#define DEFINE_COUNT(name, expression)                                                             \
    BUILTIN uint sub_group_ballot_##name(uint4 ballot)                                             \
    {                                                                                              \
        uint bits = ballot.x & all_bits();                                                         \
        return expression;                                                                         \
    }

DEFINE_COUNT(bit_count, __builtin_popcount(bits))
DEFINE_COUNT(inclusive_scan, __builtin_popcount(bits &(lower_bits() | own_bit())))
DEFINE_COUNT(exclusive_scan, __builtin_popcount(bits &lower_bits()))
DEFINE_COUNT(find_lsb, __builtin_ctzg(bits, 32))
DEFINE_COUNT(find_msb, 31 - __builtin_clzg(bits, 32))

#define DEFINE_MASK(relation, bits)                                                                \
    BUILTIN uint4 get_sub_group_##relation##_mask(void)                                            \
    {                                                                                              \
        return (uint4)((bits) & all_bits(), 0, 0, 0);                                              \
    }

DEFINE_MASK(eq, own_bit())
DEFINE_MASK(lt, lower_bits())
DEFINE_MASK(le, lower_bits() | own_bit())
DEFINE_MASK(ge, ~lower_bits())
DEFINE_MASK(gt, ~(lower_bits() | own_bit()))

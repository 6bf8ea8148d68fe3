/* A work-item's place in its work-group and its sub-group. */
#ifndef CLEAT_BUILTINS_GROUP_POSITION_H
#define CLEAT_BUILTINS_GROUP_POSITION_H

#include "builtins/types.h"

HELPER size_t linear_id_in_group(size_t x, size_t y, size_t z)
{
    return (z * __cleat_local_size(1) + y) * __cleat_local_size(0) + x;
}

HELPER size_t linear_local_id(void)
{
    return linear_id_in_group(__cleat_local_id(0), __cleat_local_id(1), __cleat_local_id(2));
}

HELPER size_t linear_local_size(void)
{
    return __cleat_local_size(0) * __cleat_local_size(1) * __cleat_local_size(2);
}

HELPER uint sub_groups_in(uint work_items)
{
    return (work_items + __cleat_sub_group_width() - 1) / __cleat_sub_group_width();
}

HELPER uint sub_group_size(void)
{
    uint width = __cleat_sub_group_width();
    if ((uint)linear_local_size() % width == 0)
        return width;
    return MIN(width, (uint)linear_local_size() - __cleat_sub_group_id() * width);
}

#endif

/* Work-item functions. */
#include "builtins/group/position.h"

#define DEFINE_QUERY(name, primitive, otherwise)                                                   \
    BUILTIN size_t name(uint axis)                                                                 \
    {                                                                                              \
        if (axis == 0)                                                                             \
            return primitive(0);                                                                   \
        if (axis == 1)                                                                             \
            return primitive(1);                                                                   \
        return axis == 2 ? primitive(2) : otherwise;                                               \
    }

DEFINE_QUERY(get_global_id, __cleat_global_id, 0)
DEFINE_QUERY(get_global_size, __cleat_global_size, 1)
DEFINE_QUERY(get_global_offset, __cleat_global_offset, 0)
DEFINE_QUERY(get_local_id, __cleat_local_id, 0)
DEFINE_QUERY(get_local_size, __cleat_local_size, 1)
DEFINE_QUERY(get_enqueued_local_size, __cleat_enqueued_local_size, 1)
DEFINE_QUERY(get_group_id, __cleat_group_id, 0)
DEFINE_QUERY(get_num_groups, __cleat_group_count, 1)

BUILTIN uint get_work_dim(void)
{
    return __cleat_work_dim();
}

BUILTIN size_t get_global_linear_id(void)
{
    size_t id = __cleat_global_id(2) - __cleat_global_offset(2);
    id = id * __cleat_global_size(1) + (__cleat_global_id(1) - __cleat_global_offset(1));
    return id * __cleat_global_size(0) + (__cleat_global_id(0) - __cleat_global_offset(0));
}

BUILTIN size_t get_local_linear_id(void)
{
    return linear_local_id();
}

BUILTIN uint get_sub_group_size(void)
{
    return sub_group_size();
}

BUILTIN uint get_max_sub_group_size(void)
{
    return __cleat_sub_group_width();
}

BUILTIN uint get_num_sub_groups(void)
{
    return sub_groups_in(linear_local_size());
}

BUILTIN uint get_enqueued_num_sub_groups(void)
{
    return sub_groups_in(__cleat_enqueued_local_size(0) * __cleat_enqueued_local_size(1) *
                         __cleat_enqueued_local_size(2));
}

BUILTIN uint get_sub_group_id(void)
{
    return __cleat_sub_group_id();
}

BUILTIN uint get_sub_group_local_id(void)
{
    return __cleat_sub_group_lane();
}

/* Fences and barriers. */
#include "builtins/types.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope)
{
    if (order == memory_order_seq_cst)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else if (order != memory_order_relaxed)
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void mem_fence(cl_mem_fence_flags flags)
{
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags)
{
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags)
{
    __atomic_thread_fence(__ATOMIC_RELEASE);
}

BUILTIN cl_mem_fence_flags get_fence(const generic void *pointer)
{
    return __cleat_is_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

/* A barrier orders memory among those that meet at it. A wider scope needs a fence on each side. */
HELPER void fence_beyond_group(memory_scope scope)
{
    if (scope == memory_scope_device || scope == memory_scope_all_svm_devices)
        __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

#define DEFINE_BARRIER(name, primitive)                                                            \
    COLLECTIVE void name(cl_mem_fence_flags flags)                                                 \
    {                                                                                              \
        primitive();                                                                               \
    }                                                                                              \
    COLLECTIVE void name(cl_mem_fence_flags flags, memory_scope scope)                             \
    {                                                                                              \
        fence_beyond_group(scope);                                                                 \
        primitive();                                                                               \
        fence_beyond_group(scope);                                                                 \
    }

DEFINE_BARRIER(work_group_barrier, __cleat_barrier)
DEFINE_BARRIER(sub_group_barrier, __cleat_sub_group_barrier)

COLLECTIVE void barrier(cl_mem_fence_flags flags)
{
    __cleat_barrier();
}

/* See async_copy.cl. */
COLLECTIVE void wait_group_events(int count, private CopyEvent *events)
{
    __cleat_barrier();
}

COLLECTIVE void wait_group_events(int count, generic CopyEvent *events)
{
    __cleat_barrier();
}

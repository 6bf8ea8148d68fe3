/* C11's atomic functions on a T in SPACE, with cl_ext_float_atomics.
 *
 * An order is served by the next stronger of relaxed and sequentially consistent, which keeps the
 * code small where it is not a constant, and every scope by the widest. */
#include "builtins/types.h"

#define Object volatile SPACE T *
#define AS_INTEGER(object) ((SPACE U *)(object))

#define WITH_ORDER(order, function, ...)                                                           \
    ((order) == memory_order_relaxed ? function(__VA_ARGS__, __ATOMIC_RELAXED)                     \
                                     : function(__VA_ARGS__, __ATOMIC_SEQ_CST))

/* The two shorter forms of NAME_explicit. `parameters` and `arguments` are in parentheses. */
#define UNPACK(...) __VA_ARGS__
#define DEFINE_SHORT_FORMS(Result, name, parameters, arguments)                                    \
    BUILTIN Result name##_explicit(UNPACK parameters, memory_order order)                          \
    {                                                                                              \
        return name##_explicit(UNPACK arguments, order, memory_scope_device);                      \
    }                                                                                              \
    BUILTIN Result name parameters                                                                 \
    {                                                                                              \
        return name##_explicit(UNPACK arguments, memory_order_seq_cst);                            \
    }

#define DEFINE_FETCH(name, Operand)                                                                \
    BUILTIN T name##_explicit(Object object, Operand operand, memory_order order,                  \
                              memory_scope scope)                                                  \
    {                                                                                              \
        return WITH_ORDER(order, __##name, (SPACE T *)object, (T)operand);                         \
    }                                                                                              \
    DEFINE_SHORT_FORMS(T, name, (Object object, Operand operand), (object, operand))

BUILTIN void atomic_init(Object object, T value)
{
    *(SPACE T *)object = value;
}

BUILTIN T atomic_load_explicit(Object object, memory_order order, memory_scope scope)
{
    return AS(T, (U)WITH_ORDER(order, __atomic_load_n, AS_INTEGER(object)));
}
DEFINE_SHORT_FORMS(T, atomic_load, (Object object), (object))

/* On x86 a releasing store is a plain one, and a sequentially consistent one is not. */
BUILTIN void atomic_store_explicit(Object object, T value, memory_order order, memory_scope scope)
{
    if (order == memory_order_release)
        __atomic_store_n(AS_INTEGER(object), AS(U, value), __ATOMIC_RELEASE);
    else
        WITH_ORDER(order, __atomic_store_n, AS_INTEGER(object), AS(U, value));
}
DEFINE_SHORT_FORMS(void, atomic_store, (Object object, T value), (object, value))

BUILTIN T atomic_exchange_explicit(Object object, T value, memory_order order, memory_scope scope)
{
    return AS(T, (U)WITH_ORDER(order, __atomic_exchange_n, AS_INTEGER(object), AS(U, value)));
}
DEFINE_SHORT_FORMS(T, atomic_exchange, (Object object, T value), (object, value))

#if IS_REAL
#define DEFINE_FETCHES(name) DEFINE_FETCH(name, T)
#else
/* An atomic_intptr_t or atomic_uintptr_t takes an operand with either sign. */
#define DEFINE_FETCHES(name) DEFINE_FETCH(name, S) DEFINE_FETCH(name, U)
DEFINE_FETCHES(atomic_fetch_and)
DEFINE_FETCHES(atomic_fetch_or)
DEFINE_FETCHES(atomic_fetch_xor)
#endif
DEFINE_FETCHES(atomic_fetch_add)
DEFINE_FETCHES(atomic_fetch_sub)
DEFINE_FETCHES(atomic_fetch_min)
DEFINE_FETCHES(atomic_fetch_max)
#undef DEFINE_FETCHES

#if BITS > 16
/* Gives the value found. The order of a failure is never the stronger one. */
static UNEXPANDED U compare_exchange(Object object, U expected, U desired, memory_order success)
{
    if (success == memory_order_relaxed)
        __atomic_compare_exchange_n(AS_INTEGER(object), &expected, desired, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
    else
        __atomic_compare_exchange_n(AS_INTEGER(object), &expected, desired, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
    return expected;
}

#define DEFINE_COMPARE_EXCHANGE(name, Space)                                                       \
    BUILTIN bool name##_explicit(Object object, Space T *expected, T desired,                      \
                                 memory_order success, memory_order failure, memory_scope scope)   \
    {                                                                                              \
        U wanted = AS(U, *expected);                                                               \
        U found = compare_exchange(object, wanted, AS(U, desired), success);                       \
        if (found != wanted)                                                                       \
            *expected = AS(T, found);                                                              \
        return found == wanted;                                                                    \
    }                                                                                              \
    BUILTIN bool name##_explicit(Object object, Space T *expected, T desired,                      \
                                 memory_order success, memory_order failure)                       \
    {                                                                                              \
        return name##_explicit(object, expected, desired, success, failure, memory_scope_device);  \
    }                                                                                              \
    BUILTIN bool name(Object object, Space T *expected, T desired)                                 \
    {                                                                                              \
        return name##_explicit(object, expected, desired, memory_order_seq_cst,                    \
                               memory_order_seq_cst);                                              \
    }
#define DEFINE_COMPARE_EXCHANGES(Space)                                                            \
    DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_strong, Space)                                 \
    DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_weak, Space)

DEFINE_COMPARE_EXCHANGES(private)
DEFINE_COMPARE_EXCHANGES(global)
DEFINE_COMPARE_EXCHANGES(local)
DEFINE_COMPARE_EXCHANGES(generic)
#endif

/* An atomic_flag is an atomic_int. */
#if IS_SIGNED && !IS_REAL && BITS == 32
BUILTIN bool atomic_flag_test_and_set_explicit(Object flag, memory_order order, memory_scope scope)
{
    return atomic_exchange_explicit(flag, 1, order, scope) != 0;
}
DEFINE_SHORT_FORMS(bool, atomic_flag_test_and_set, (Object flag), (flag))

BUILTIN void atomic_flag_clear_explicit(Object flag, memory_order order, memory_scope scope)
{
    atomic_store_explicit(flag, 0, order, scope);
}
DEFINE_SHORT_FORMS(void, atomic_flag_clear, (Object flag), (flag))
#endif

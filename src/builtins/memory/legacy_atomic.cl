/* The atomic functions of OpenCL 1.x on a T in SPACE, whose names start with PREFIX. They order no
 * other access, and reach no further than the device. */
#include "builtins/types.h"

#define Object volatile SPACE T *

#define DEFINE_FETCH(operation)                                                                    \
    BUILTIN T JOIN(PREFIX, operation)(Object object, T operand)                                    \
    {                                                                                              \
        return __scoped_atomic_fetch_##operation((SPACE T *)object, operand, __ATOMIC_RELAXED,     \
                                                 __MEMORY_SCOPE_DEVICE);                           \
    }

BUILTIN T JOIN(PREFIX, xchg)(Object object, T value)
{
    return AS(T, __scoped_atomic_exchange_n((SPACE U *)object, AS(U, value), __ATOMIC_RELAXED,
                                            __MEMORY_SCOPE_DEVICE));
}

#if !IS_REAL
DEFINE_FETCH(add)
DEFINE_FETCH(sub)
DEFINE_FETCH(min)
DEFINE_FETCH(max)
DEFINE_FETCH(and)
DEFINE_FETCH(or)
DEFINE_FETCH(xor)

BUILTIN T JOIN(PREFIX, inc)(Object object)
{
    return JOIN(PREFIX, add)(object, (T)1);
}

BUILTIN T JOIN(PREFIX, dec)(Object object)
{
    return JOIN(PREFIX, sub)(object, (T)1);
}

BUILTIN T JOIN(PREFIX, cmpxchg)(Object object, T expected, T desired)
{
    __scoped_atomic_compare_exchange_n((SPACE T *)object, &expected, desired, false,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    return expected;
}
#endif

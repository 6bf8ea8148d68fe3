// RUN(LOCAL): --emit ir --isa avx512 --width 16 --kernel count_locally -DOFFSET=shift
// RUN(DATA): --emit ir --isa avx512 --width 16 --kernel count_locally -DOFFSET=0
// RUN(COMBINED): --emit ir --isa avx512 --kernel total -DOFFSET=0 --passes none
// RUN(LOCK): --emit asm --isa avx512 --kernel locked -DOFFSET=0 --report -o /dev/null

// One thread runs a group, so local atomics need no lock. Their offsets come from the stack, or
// else straight from their data.
// LOCAL-NOT: atomicrmw
// LOCAL-COUNT-16: load volatile
// LOCAL-NOT: atomicrmw
// LOCAL: ret void
// DATA-NOT: load volatile
// DATA-COUNT-16: load i8
kernel void count_locally(global const uchar *data, local int *counts, uchar shift)
{
    atomic_inc(&counts[data[get_global_id(0)] >> OFFSET]);
}

// A packet's additions to one address become one, in the copy for a row's end as well.
// COMBINED: call i32 @llvm.vector.reduce.add.v16i32
// COMBINED-NEXT: atomicrmw {{.*}}add
// COMBINED-NOT: atomicrmw
// COMBINED: call i32 @llvm.vector.reduce.add.v16i32
// COMBINED-NEXT: atomicrmw {{.*}}add
// COMBINED-NOT: atomicrmw
kernel void total(global const int *data, global int *sum)
{
    atomic_add(sum, data[get_global_id(0)]);
}

// In a packet, the lane that holds the lock would wait for the lanes that want it.
// LOCK: locked: width 1{{$}}
// LOCK-NEXT: not vectorized: a loop may wait for another work-item
kernel void locked(global int *lock, global volatile int *count)
{
    while (atomic_cmpxchg(lock, 0, 1) != 0)
        ;
    *count += 1;
    atomic_xchg(lock, 0);
}

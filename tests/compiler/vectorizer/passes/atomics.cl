// The passes that spare locked instructions.
// RUN(FOLD): --kernel real_sum --passes fold-exchanges --print-after fold-exchanges
// RUN(DEFER): --kernel histograms --passes defer-updates --print-after defer-updates
// RUN(FENCED): --kernel fenced --print-after defer-updates
// RUN(STAGE): --kernel select_some --passes stage-appends --print-after stage-appends
// RUN(PROBE): --kernel lowest --width 4 --passes probe-atomics --print-after probe-atomics
// RUN(QUEUE): --kernel parents --width 1 --print-after queue-atomics

// FOLD-NOT: cmpxchg
// FOLD: atomicrmw fadd
// FOLD-NOT: cmpxchg
kernel void real_sum(global float *sum, global const float *x)
{
    float old;
    do
        old = *(volatile global float *)sum;
    while (atomic_cmpxchg((global int *)sum, as_int(old), as_int(old + x[get_global_id(0)])) !=
           as_int(old));
}

// The last buffer is also read.
// DEFER: atomicrmw add {{.*}} syncscope("deferred.10")
// DEFER: atomicrmw add {{.*}} syncscope("deferred.20")
// DEFER: atomicrmw add {{[^(]*}}(1) {{[^(]*}} monotonic
kernel void histograms(global int *bins, global int *count, global int *x)
{
    atomic_inc(&bins[x[get_global_id(0)]]);
    atomic_inc(count);
    atomic_inc(x);
}

// FENCED-NOT: deferred
// FENCED: ret void
kernel void fenced(global int *count, global int *done)
{
    atomic_inc(count);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(done, 1);
}

// STAGE: atomicrmw add {{.*}} syncscope("deferred.30")
// STAGE-NOT: icmp
// STAGE: call {{.*}} @__cleat_staging
kernel void select_some(global int *count, global float *out, global const float *in, int limit)
{
    float x = in[get_global_id(0)];
    if (x > 0) {
        int place = atomic_inc(count);
        if (place < limit)
            out[place] = x;
    }
}

// PROBE: [[OLD:%[0-9]+]] = load i32, ptr addrspace(1) %36
// PROBE: icmp slt i32 {{.*}}, [[OLD]]
// PROBE: atomicrmw min
kernel void lowest(global int *least, global const int *x) { atomic_min(least, x[get_global_id(0)]); }

// QUEUE: atomicrmw min {{.*}} syncscope("deferred.40")
kernel void parents(global int *least, global const int *x)
{
    atomic_min(&least[x[get_global_id(0)]], get_global_id(0));
}

// What is known of aliasing in kernels with barriers and atomics.
// RUN(SCOPES): --isa avx2 --kernel tiled --local-size 64 --print-after alias-scopes
// RUN(KEPT): --isa avx2 --kernel tiled --local-size 64 --print-after optimize-vector
// RUN(RESTRICT): --isa avx2 --kernel promised --generic --print-after alias-scopes
// RUN(LOCKED): --isa avx2 --kernel locked --width 1 --print-after optimize-scalar

// SCOPES: store float {{.*}} addrspace(3) {{.*}} !alias.scope
// SCOPES: call {{.*}} @__cleat_barrier()
// SCOPES-NOT: !noalias
// SCOPES: {{^$}}
// The sum stays in a register until the inner loop ends.
// KEPT: @__cleat_barrier()
// KEPT: phi float
// KEPT-NOT: store
// KEPT: br i1
// KEPT: store float
kernel void tiled(global float *sums, global const float *in, int rounds)
{
    local float tile[64];
    int id = get_local_id(0);
    tile[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < rounds; other++)
        sums[get_global_id(0)] += tile[other] * tile[id];
}

// RESTRICT: "cleat-restrict"
// RESTRICT: load float{{.*}} !alias.scope [[IN:![0-9]+]]
// RESTRICT-NOT: !alias.scope [[IN]]
// RESTRICT: ret void
kernel void promised(global float *restrict out, global const float *restrict in)
{
    float value = in[get_global_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = value;
}

// What a lock guards is read again each time that it is taken.
// LOCKED: cmpxchg
// LOCKED: load i32
// LOCKED: store i32
// LOCKED: atomicrmw {{.*}}xchg
kernel void locked(global int *lock, global int *total, int tries)
{
    for (int attempt = 0; attempt < tries; attempt++) {
        if (atomic_cmpxchg(lock, 0, 1) == 0) {
            *total += attempt;
            atomic_xchg(lock, 0);
        }
    }
}

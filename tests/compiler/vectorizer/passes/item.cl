// The passes from the kernel to the function of one work-item.
// RUN(INLINE): --isa avx2 --kernel calls --print-after inline
// RUN(ROUNDING): --isa avx2 --kernel calls --print-after pin-rounding
// RUN(UNFUSED): --isa sse4.2 --kernel calls --print-after pin-rounding
// RUN(CROSS): --isa avx2 --kernel distance --print-after cross-objects
// RUN(SETTLED): --isa avx2 --kernel pinned --print-after settle-volatile
// RUN(NOWRAP): --isa avx2 --kernel index --passes infer-no-wrap --print-after infer-no-wrap
// RUN(WRAPS): --isa avx2 --kernel index --passes none --print-after infer-no-wrap
// RUN(SYNC): --isa avx2 --kernel swap --local-size 64 --print-after cooperation
// RUN(ITEM): --isa avx2 --kernel index --print-after item
// RUN(APART): --isa avx2 --kernel index --passes separate-buffers --print-after separate-buffers
// RUN(ALIASED): --isa avx2 --kernel index --passes none --print-after separate-buffers
// FAIL(UNKNOWN): --kernel index --print-after item,itme

float line(float x, float y) { return x * y + 3; }

// INLINE: ; calls after inline
// INLINE-NOT: @line
// INLINE: @llvm.fmuladd
// ROUNDING: @llvm.fma.f32
// UNFUSED-NOT: @llvm.fmuladd
// UNFUSED: fmul
kernel void calls(global float *x) { x[0] = line(x[1], x[2]); }

// CROSS: inttoptr
kernel void distance(global int *first, global int *second) { first[second - first] = 1; }

// NOWRAP: add {{(nuw )?}}nsw i32
// WRAPS: which did not run
// WRAPS: add i32
// ITEM: ; width 8 along dimension 0
// ITEM-NOT: __cleat_global_id
// ITEM: ret void
// APART: define {{.*}} noalias
// ALIASED: which did not run
// ALIASED-NOT: noalias
// UNKNOWN: the vectorizer has no pass 'itme'
kernel void index(global int *out, global const int *in)
{
    int id = get_global_id(0);
    out[id] = in[id + 1];
}

// SYNC: store i32 {{.*}} addrspace(3)
// SYNC: @__cleat_barrier
// SYNC: load i32, ptr addrspace(3)
kernel void swap(global int *out)
{
    volatile local int shared[64];
    int id = get_local_id(0);
    shared[id] = id;
    out[id] = shared[id ^ 1];
}

// SETTLED-NOT: volatile i32
// SETTLED: store volatile i16
// SETTLED-NOT: volatile i32
kernel void pinned(global int *out)
{
    volatile int id = get_global_id(0);
    for (volatile short delay = 0; delay < 100; delay++)
        out[id] = 1;
}

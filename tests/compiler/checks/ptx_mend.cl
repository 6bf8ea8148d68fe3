// Cases that came out wrong on a GPU: three faults of NVIDIA's assembler, one of LLVM's, and a local
// null pointer.
// RUN(STORE): --target sm_90 --emit asm -cl-std=CL3.0 --kernel store_low_bits
// RUN(SUM): --target sm_100 --emit asm -cl-std=CL3.0 --kernel add_shorts
// RUN(BOUND): --target sm_90 --emit asm -cl-std=CL3.0 --kernel bound_short
// RUN(WRAP): --target sm_90 --emit asm -cl-std=CL3.0 --kernel wrap_index -cl-opt-disable
// RUN(NULL): --target sm_90 --emit asm -cl-std=CL3.0 --kernel compare_nulls

// STORE: and.b32 %low, %r{{[0-9]+}}, 255;
// STORE-NEXT: st.global.b8 [%rd{{[0-9]+}}], %low;
// STORE: and.b64 %low, %rd{{[0-9]+}}, 4294967295;
// STORE-NEXT: st.global.b32 [%rd{{[0-9]+}}], %low;
kernel void store_low_bits(global uchar *byte, global uint *word, float single, double wide)
{
    *byte = as_uint(single * 3);
    *word = as_ulong(wide * 3);
}

// SUM-NOT: add.s16x2
// SUM: add.s16
kernel void add_shorts(global short2 *data)
{
    data[0] += data[1];
}

// BOUND-NOT: max.s16
// BOUND: max.s32
kernel void bound_short(global short *data)
{
    data[0] = max(data[1], data[2]);
}

// The 1 must be added before the sum wraps, and not to the address.
// WRAP: ld.global.b32 %r{{[0-9]+}}, [%rd{{[0-9]+}}+512];
kernel void wrap_index(global int *data, int first, int second)
{
    data[0] = data[(char)((char)(first * 5 + 1) + (char)second) + 128];
}

// NULL-NOT: shared
// NULL: st.global.b32 [%rd{{[0-9]+}}], {{1|%r}}
kernel void compare_nulls(global int *out)
{
    int *any = NULL;
    local int *in_group = NULL;
    global int *elsewhere = NULL;
    any = in_group;
    *out = elsewhere == any && in_group == any;
}

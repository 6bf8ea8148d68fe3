// A kernel waits for its predecessor by itself, unless one of its loads could pass that wait.
// RUN: --target sm_90 --emit asm --kernel plain
// RUN(NONE): --target sm_89 --emit asm --kernel plain
// RUN(NONE): --target sm_90 --emit asm --kernel restricted
// RUN: --target sm_90 --emit asm --kernel from_constant
// RUN(NONE): --target sm_90 --emit asm --kernel after_store
// RUN(NONE): --target sm_90 --emit asm --kernel by_assembly -DLOAD='"ldu.global.b32"'
// RUN(NONE): --target sm_90 --emit asm --kernel by_assembly -DLOAD='"ld.global.b32.nc"'

// CHECK: .entry cleat_kernel_
// CHECK: {{^[{]$}}
// CHECK-NEXT: griddepcontrol.wait;
// CHECK: ld.global.b32

// NONE: .entry
// NONE-NOT: griddepcontrol
// NONE: st.global
kernel void plain(global int *out, global const int *in)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void restricted(global int *restrict out, global const int *restrict in)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void from_constant(global int *out, constant int *in)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void after_store(global int *out, global int *in)
{
    out[get_global_id(0)] = 1;
    out[get_global_id(0) + 64] = in[get_global_id(0)];
}

#ifdef LOAD
kernel void by_assembly(global int *out, global int *in)
{
    int value;
    __asm__(LOAD " %0, [%1];" : "=r"(value) : "l"(in));
    out[get_global_id(0)] = value;
}
#endif

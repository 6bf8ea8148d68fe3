// Loads bypass coherence only from buffers that nothing in the launch can write.
// RUN: --target sm_80 --emit asm --kernel apart
// RUN(PLAIN): --target sm_80 --emit asm --kernel apart --generic
// RUN(PLAIN): --target sm_80 --emit asm --kernel either
// RUN(PLAIN): --target sm_80 --emit asm --kernel by_number
// RUN(PLAIN): --target sm_80 --emit asm --kernel through_call
// RUN(PLAIN): --target sm_80 --emit asm --kernel by_assembly
// RUN(PLAIN): --target sm_80 --emit asm --kernel awaited
// RUN(IMAGE): --target sm_80 --emit ir --kernel into_image

// CHECK-DAG: ld.global.nc.b32
// CHECK-DAG: ld.global.b32
// CHECK: st.global

// PLAIN-NOT: ld.global.nc.b32
// PLAIN: ld.global.b32
// PLAIN-NOT: ld.global.nc.b32
kernel void apart(global int *sums, global int *in)
{
    sums[get_global_id(0)] += in[get_global_id(0)];
}

kernel void either(global int *first, global int *second, int which)
{
    (which ? first : second)[1] = first[0];
}

kernel void by_number(global int *in, ulong address)
{
    *(global int *)address = in[0];
}

__attribute__((noinline)) void clear(global int *data)
{
    data[1] = 0;
}

kernel void through_call(global int *out, global int *in)
{
    clear(in);
    out[0] = in[get_global_id(0)];
}

kernel void by_assembly(global int *out, global int *in)
{
    __asm__ volatile("st.global.b32 [%0], 0;" ::"l"(in) : "memory");
    out[0] = in[0];
}

kernel void awaited(global int *out, global int *in, volatile global int *flag)
{
    while (*flag == 0) {
    }
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    out[0] = in[0];
}

// The image may have been made from the buffer.
// IMAGE: load i32, ptr addrspace(1) %1, align 16
// IMAGE-NOT: invariant.load
// IMAGE-SAME: {{$}}
kernel void into_image(write_only image1d_buffer_t image, global int *in)
{
    write_imagei(image, 0, in[0]);
}

// The entry point of a GPU kernel: its heading, its parameters and the bound on its groups.
// RUN: --target sm_90 --emit asm --kernel reverse --local-size 64
// RUN(ANY): --target sm_70 --emit asm --kernel reverse --generic
// RUN(BIG): --target sm_90 --emit asm --kernel big
// RUN(REGISTERS): --target sm_90 --emit asm --kernel reverse --local-size 64 -cl-nv-maxrregcount=40

// CHECK: // cleat entry cleat_kernel_reverse 0
// CHECK: .version 7.8
// CHECK: .target sm_90
// CHECK: .extern .shared .align 128 .b8 cleat_local[];
// CHECK: .entry cleat_kernel_reverse(
// CHECK-NEXT: .param .u64 .ptr .global
// CHECK-NEXT: .param .u64 .ptr .global
// CHECK-NEXT: .param .u32
// CHECK-NEXT: .param .align 8 .b8 {{.*}}[168]
// CHECK: .reqntid 64, 1, 1
// CHECK: ld.global
// CHECK: st.shared
// CHECK: bar.sync 0;
// CHECK: ld.shared
// CHECK: st.global

// ANY: .version 7.1
// ANY: .target sm_70
// ANY: .maxntid 1024
// ANY: %ntid.x

// REGISTERS: .maxnreg 40
kernel void reverse(global float *out, constant float *in, local float *tile)
{
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}

// Static shared memory ends at 48 KiB, so larger variables go before the local arguments.
// BIG: // cleat entry cleat_kernel_big 100096
// BIG: .extern .shared
kernel void big(global int *out)
{
    local int table[25000];
    table[out[0]] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[1] = table[out[2]];
}

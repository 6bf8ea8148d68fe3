// FAIL:
// CHECK: error: 'k' has inline assembly, which this device cannot run
kernel void k(global uint *out)
{
    uint lane;
    __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
    *out = lane;
}

// RUN: --emit asm -g
// CHECK: .file {{.*}}debug_info.cl
// CHECK: .loc {{[0-9]+}} [[#@LINE+5]]
// RUN(PLAIN): --emit asm
// PLAIN-NOT: .loc
kernel void k(global int *data, sampler_t sampler)
{
    data[get_global_id(0)] /= printf("%d\n", data[0]);
}

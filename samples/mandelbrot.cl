/* Near the set's edge, one rounding changes a count. Without fused multiply-adds, every device
 * rounds as the host does. */
#pragma OPENCL FP_CONTRACT OFF

/* Counts the steps of z = z^2 + c until z escapes. Neighbouring work-items leave the loop at
 * different times; those that run together, as SIMD lanes or on a GPU, wait for the slowest. */
kernel void count_steps(global uint *counts, float2 corner, float pixel_size, uint most_steps)
{
    uint x = get_global_id(0), y = get_global_id(1);
    float2 c = corner + (float2)(x, y) * pixel_size, z = 0;
    uint steps = 0;
    for (; steps < most_steps && z.x * z.x + z.y * z.y <= 4; steps++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    counts[y * get_global_size(0) + x] = steps;
}

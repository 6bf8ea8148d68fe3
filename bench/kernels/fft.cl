// Each work-group transforms 256 complex points, by Stockham's radix-2 passes in local memory.
#define POINTS 256

__kernel void fft(__global const float2 *in, __global float2 *out)
{
    __local float2 buffers[2][POINTS];
    int lid = get_local_id(0);
    int base = get_group_id(0) * POINTS;
    buffers[0][lid] = in[base + lid];
    buffers[0][lid + POINTS / 2] = in[base + lid + POINTS / 2];
    barrier(CLK_LOCAL_MEM_FENCE);

    int from = 0;
    for (int span = 1; span < POINTS; span *= 2) {
        int k = lid & (span - 1);
        float angle = -M_PI_F * k / span;
        float c = cos(angle), s = sin(angle);
        float2 a = buffers[from][lid], b = buffers[from][lid + POINTS / 2];
        b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
        from ^= 1;
        buffers[from][2 * lid - k] = a + b;
        buffers[from][2 * lid - k + span] = a - b;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[base + lid] = buffers[from][lid];
    out[base + lid + POINTS / 2] = buffers[from][lid + POINTS / 2];
}

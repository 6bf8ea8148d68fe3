// Each work-group normalises one row: its maximum, the sum of exponentials, then the quotients.
float across_group(float value, __local float *scratch, bool maximum)
{
    int lid = get_local_id(0);
    scratch[lid] = value;
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < stride) {
            float other = scratch[lid + stride];
            scratch[lid] = maximum ? fmax(scratch[lid], other) : scratch[lid] + other;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

__kernel void softmax(__global const float *in, __global float *out, __local float *scratch,
                      int columns)
{
    in += get_group_id(0) * columns;
    out += get_group_id(0) * columns;
    int first = get_local_id(0), step = get_local_size(0);

    float top = -INFINITY, sum = 0.0f;
    for (int i = first; i < columns; i += step)
        top = fmax(top, in[i]);
    top = across_group(top, scratch, true);
    for (int i = first; i < columns; i += step) {
        out[i] = exp(in[i] - top);
        sum += out[i];
    }
    sum = across_group(sum, scratch, false);
    for (int i = first; i < columns; i += step)
        out[i] /= sum;
}

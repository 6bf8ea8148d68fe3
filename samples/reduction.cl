/* Each work-group adds up its share of the values. Its size is a power of two. */
kernel void reduce(global const uint *values, uint count, uint values_per_item, global uint *sums,
                   local uint *scratch)
{
    uint item = get_local_id(0), size = get_local_size(0);
    uint first = get_group_id(0) * size * values_per_item + item;

    /* Neighbouring work-items read neighbouring values, which suits both SIMD lanes and GPUs. */
    uint sum = 0;
    for (uint i = 0; i < values_per_item; i++)
        if (first + i * size < count)
            sum += values[first + i * size];
    scratch[item] = sum;

    for (uint remaining = size / 2; remaining > 0; remaining /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < remaining)
            scratch[item] += scratch[item + remaining];
    }
    if (item == 0)
        sums[get_group_id(0)] = scratch[0];
}

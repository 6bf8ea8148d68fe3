/* Each work-item owns a run of equal values, and launches one child work-item for each element. */
kernel void expand(global const uint *starts, global const uint *values, global uint *elements)
{
    size_t run = get_global_id(0);
    uint start = starts[run], length = starts[run + 1] - start, value = values[run];
    if (length > 0)
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(length), ^{
          elements[start + get_global_id(0)] = value;
        });
}

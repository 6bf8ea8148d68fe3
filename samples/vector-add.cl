/* The host starts one work-item for each element, and each runs this function once. */
kernel void add(global const float *left, global const float *right, global float *sums)
{
    size_t i = get_global_id(0);
    sums[i] = left[i] + right[i];
}

// The local step of a radix sort: each group orders its keys by four bits, one bit at a time.
__kernel void radix_split(__global const uint *in, __global uint *out, __local uint *keys,
                          __local uint *zeros, uint first_bit)
{
    uint lid = get_local_id(0), size = get_local_size(0);
    uint key = in[get_global_id(0)];
    for (uint bit = first_bit; bit < first_bit + 4; bit++) {
        uint is_zero = ~key >> bit & 1;
        zeros[lid] = is_zero;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint offset = 1; offset < size; offset <<= 1) {
            uint before = lid >= offset ? zeros[lid - offset] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            zeros[lid] += before;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        keys[is_zero ? zeros[lid] - 1 : zeros[size - 1] + lid - zeros[lid]] = key;
        barrier(CLK_LOCAL_MEM_FENCE);
        key = keys[lid];
    }
    out[get_global_id(0)] = key;
}

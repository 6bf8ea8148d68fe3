// Edge strength in each channel of an 8-bit colour picture. The border is black.
__kernel void sobel(__global const uchar4 *in, __global uchar4 *out)
{
    uint x = get_global_id(0), y = get_global_id(1);
    uint width = get_global_size(0), height = get_global_size(1);
    uint c = y * width + x;
    int4 strength = 0;
    if (x >= 1 && x < width - 1 && y >= 1 && y < height - 1) {
        int4 nw = convert_int4(in[c - width - 1]), ne = convert_int4(in[c - width + 1]);
        int4 sw = convert_int4(in[c + width - 1]), se = convert_int4(in[c + width + 1]);
        int4 n = convert_int4(in[c - width]), s = convert_int4(in[c + width]);
        int4 w = convert_int4(in[c - 1]), e = convert_int4(in[c + 1]);
        int4 across = ne + 2 * e + se - nw - 2 * w - sw;
        int4 down = sw + 2 * s + se - nw - 2 * n - ne;
        strength = convert_int4(abs(across) + abs(down)) / 2;
    }
    out[c] = convert_uchar4_sat(strength);
}

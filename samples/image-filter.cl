/* Beyond the picture's edge, the sampler repeats the edge, so the kernel needs no bounds tests. */
constant sampler_t clamped =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* Sobel's operator, on each colour. Bytes are read as floats from 0 to 1, and the write rounds and
 * clamps them back. */
kernel void find_edges(read_only image2d_t source, write_only image2d_t edges)
{
    int2 centre = (int2)(get_global_id(0), get_global_id(1));
    float4 across = 0, down = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float4 pixel = read_imagef(source, clamped, centre + (int2)(x, y));
            across += pixel * (float)(y == 0 ? 2 * x : x);
            down += pixel * (float)(x == 0 ? 2 * y : y);
        }
    }
    write_imagef(edges, centre, (float4)(sqrt(across * across + down * down).xyz, 1));
}

// RUN(ROWS): --emit asm --isa avx512 --kernel rows
// RUN(ROWS): --emit asm --isa avx2 --kernel rows
// RUN(NONE): --emit asm --isa avx512 --kernel line
// RUN(NONE): --emit asm --isa avx512 --kernel column_sums

// ROWS: prefetcht0
kernel void rows(global const float *in, global float *out, int width)
{
    int i = get_global_id(1) * width + get_global_id(0);
    out[i] = in[i] - in[i + width];
}

// The hardware follows one long row, and a loop's next load lies elsewhere.
// NONE-NOT: prefetcht0
// NONE: vmovups
// NONE-NOT: prefetcht0
kernel void line(global const float *in, global float *out)
{
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}

kernel void column_sums(global const float *in, global float *out, int width, int height)
{
    int x = get_global_id(0), plane = get_global_id(1);
    float sum = 0;
    for (int y = 0; y < height; y++)
        sum += in[(plane * height + y) * width + x];
    out[plane * width + x] = sum;
}

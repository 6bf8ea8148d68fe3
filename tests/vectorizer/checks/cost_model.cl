// RUN: --emit asm --isa avx512 --report -o /dev/null

// Where gathers dominate, vectors lose.
// CHECK-LABEL: ragged: width 1{{$}}
// CHECK-NEXT: not vectorized: one work-item at a time costs less
kernel void ragged(global const int *starts, global const int *keys, global const int *table,
                   global int *sums)
{
    int i = get_global_id(0), sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++)
        sum += table[keys[k]];
    sums[i] = sum;
}

// A chain of dependent operations leaves the core idle unless packets are interleaved.
// CHECK-LABEL: chain: width 16
// CHECK-NEXT: region 0 interleaves 4 packets along dimension 0
kernel void chain(global float *values, int n)
{
    float x = values[get_global_id(0)];
    for (int k = 0; k < n; k++)
        x = x * x + 0.25f;
    values[get_global_id(0)] = x;
}

// CHECK-LABEL: wide: width 1{{$}}
// CHECK-NEXT: not vectorized: its own vector types already fill the registers
kernel void wide(global uint16 *values, int n)
{
    uint16 x = values[get_global_id(0)];
    for (int k = 0; k < n; k++)
        x = (x ^ x >> 7) * 9 + (x << 3);
    values[get_global_id(0)] = x;
}

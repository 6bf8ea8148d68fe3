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

// So does a long chain with no loop around it.
// CHECK-LABEL: straight_chain: width 16
// CHECK-NEXT: region 0 interleaves 4 packets along dimension 0
kernel void straight_chain(global float *values)
{
    float x = values[get_global_id(0)];
#pragma unroll
    for (int k = 0; k < 64; k++)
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

// Built-in functions of wide vectors are widened too, and do not hide that they had best stay whole.
// CHECK-LABEL: bytes: width {{[48]}},
// CHECK-NEXT: its own vectors stay whole
kernel void bytes(global uchar16 *values)
{
    uchar16 x = values[get_global_id(0)];
    values[get_global_id(0)] = add_sat(x, hadd(x, (uchar16)9));
}

// The high bits of a local id are the same for a whole packet.
// CHECK-LABEL: warps: width 16, 0 gathers, 0 scatters
// CHECK-NOT: tested
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void warps(global const int *in, global int *out)
{
    out[get_global_id(0)] = in[(get_local_id(0) >> 2) & 12];
}

// A table of constants is shared, so an index that the lanes share needs no vector of them.
// CHECK-LABEL: table: width 16, 0 gathers, 0 scatters
kernel void table(global int *out, int index)
{
    const int steps[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    out[get_global_id(0)] = steps[index];
}

// Stores with a gap between them stay plain stores.
// CHECK-LABEL: gaps: width 16, 0 gathers, 0 scatters
// CHECK-NOT: lane by lane
kernel void gaps(global int *out)
{
    int i = get_global_id(0);
    out[4 * i] = i, out[4 * i + 1] = -i, out[4 * i + 3] = i * i;
}

// Alone, a work-item of a grid-stride loop would use four bytes of each cache line that it loads.
// CHECK-LABEL: grid_stride: width 16
kernel void grid_stride(global const uchar4 *in, global int *out, int n)
{
    local int counts[256];
    counts[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 keys = in[i];
        atomic_inc(&counts[keys.x]), atomic_inc(&counts[keys.y]);
        atomic_inc(&counts[keys.z]), atomic_inc(&counts[keys.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = counts[get_local_id(0)];
}

// A bound that is read again in each iteration takes no such strides.
// CHECK-LABEL: reread_bound: width 1{{$}}
kernel void reread_bound(global const int *starts, global const int *keys, global int *least)
{
    int i = get_global_id(0);
    for (int k = starts[i]; k < starts[i + 1]; k++)
        if (least[keys[k]] > i)
            atomic_min(&least[keys[k]], i);
}

// Alone, a work-item would take a cache line for each element, however near its neighbours' are.
// CHECK-LABEL: increments: width 16
kernel void increments(global float *y, global const float *x, constant int *steps, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        y[i * steps[0]] += x[i * steps[1]];
}

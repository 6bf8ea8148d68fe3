// The passes that change the order in which memory is reached.
// RUN(BREADTH): --isa avx512 --kernel project --print-after bands,breadth-first
// RUN(SHORT): --isa avx512 --kernel few_rows --print-after breadth-first
// RUN(BANDS): --isa avx512 --kernel split_id --width 16 --print-after group-walks,bands
// RUN(STREAM): --isa avx512 --kernel scale --streaming --print-after choose-streams,stream-stores
// RUN(PLAIN): --isa avx512 --kernel scale --print-after stream-stores
// RUN(PLAIN): --isa avx512 --kernel update --streaming --print-after stream-stores
// RUN(PLAIN): --isa avx512 --kernel publish --streaming --print-after stream-stores
// RUN(FENCE): --isa avx512 --kernel scale --streaming --emit asm

// BREADTH-NOT: @__cleat_barrier
// BREADTH: after breadth-first
// BREADTH-COUNT-2: @__cleat_barrier
// BREADTH: 3 regions
kernel void project(global float *a, global const float *q, int rows, int columns)
{
    int id = get_global_id(0);
    float sum = 0;
    for (int row = 0; row < rows; row++)
        sum += q[row * columns] * a[row * columns + id];
    for (int row = 0; row < rows; row++)
        a[row * columns + id] -= q[row * columns] * sum;
}

// SHORT: after breadth-first
// SHORT-NOT: @__cleat_barrier
kernel void few_rows(global float *a, int columns)
{
#pragma nounroll
    for (int row = 0; row < 20; row++)
        a[row * columns + get_global_id(0)] *= 2;
}

// BANDS-NOT: select
// BANDS: after bands
// BANDS: select
kernel void split_id(global const float *in, global float *out, uint width, uint height)
{
    uint id = get_global_id(0);
    out[id % width * height + id / width] = in[id];
}

// STREAM-NOT: !nontemporal
// STREAM: after stream-stores
// STREAM: store {{.*}}<16 x float> {{.*}}align 64, !nontemporal
// PLAIN: after stream-stores
// PLAIN-NOT: !nontemporal
// FENCE-DAG: vmovnt
// FENCE-DAG: {{lock|mfence}}
kernel void scale(global const float *in, global float *out)
{
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}

// It has the cache line already.
kernel void update(global float *x) { x[get_global_id(0)] *= 2; }

// Another group may read the result as soon as it sees the flag.
kernel void publish(global float *out, volatile global int *flag)
{
    out[get_global_id(0)] = 1;
    *flag = 1;
}

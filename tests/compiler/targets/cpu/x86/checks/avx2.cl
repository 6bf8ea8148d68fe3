// What AVX2 does slowly is avoided.
// RUN(ROW): --emit asm --isa avx2 --width 8 --kernel row --local-size 64
// RUN(COLUMN): --emit ir --isa avx2 --width 8 --kernel column --local-size 16
// RUN(BINS): --emit asm --isa avx2 --width 8 --kernel bins --local-size 64

// Private memory is blended, not stored under a mask.
// ROW: row:
// ROW-NOT: maskmov{{[a-z]+}} %ymm{{[0-9]+}}, %ymm{{[0-9]+}}, {{.*}}(
kernel void row(global const int *lengths, global int *out, int n)
{
    int sums[100] = {0};
    for (int k = 0; k < lengths[get_global_id(0)]; k++)
        for (int j = 1; j < n; j++)
            sums[j] = max(sums[j], sums[j - 1] + k);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = sums[n - 1];
}

// Elements at constant distances are loaded one by one.
// COLUMN-NOT: call {{.*}}gather
// COLUMN-COUNT-8: load {{float|i32}}, ptr addrspace(3)
// COLUMN-NOT: call {{.*}}gather
kernel void column(global float *out, local float *tile, int first)
{
    out[get_global_id(0)] = tile[first + get_local_id(0) * 17];
}

// With every lane on, local atomics need no loop over the lanes.
// BINS-COUNT-8: incl ({{.*}})
kernel void bins(global const uchar *data, local int *counts)
{
    atomic_inc(&counts[data[get_global_id(0)]]);
}

// A matrix product in which each work-item keeps a 4x4 block of sums in registers.
#define TILE 64
#define DEPTH 16
#define BLOCK 4
#define SIDE (TILE / BLOCK)

__kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1))) void
sgemm_blocked(__global const float *a, __global const float *b, __global float *c, int n)
{
    __local float a_tile[TILE][DEPTH + 1], b_tile[DEPTH][TILE];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    float sums[BLOCK][BLOCK] = {{0.0f}};

    for (int start = 0; start < n; start += DEPTH) {
        for (int i = 0; i < BLOCK; i++) {
            a_tile[ly + i * SIDE][lx] = a[(top + ly + i * SIDE) * n + start + lx];
            b_tile[ly][lx + i * SIDE] = b[(start + ly) * n + left + lx + i * SIDE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < DEPTH; k++) {
            float row[BLOCK];
            for (int j = 0; j < BLOCK; j++)
                row[j] = b_tile[k][lx + j * SIDE];
            for (int i = 0; i < BLOCK; i++)
                for (int j = 0; j < BLOCK; j++)
                    sums[i][j] = mad(a_tile[ly + i * SIDE][k], row[j], sums[i][j]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < BLOCK; j++)
            c[(top + ly + i * SIDE) * n + left + lx + j * SIDE] = sums[i][j];
}

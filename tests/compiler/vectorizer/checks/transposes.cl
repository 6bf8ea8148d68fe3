// RUN(REPORT): --isa avx512 --report --kernel first_and_last
// RUN(BLOCK): --isa avx512 --emit ir --kernel first_and_last
// RUN(TILE): --isa avx512 --local-size 16,16 --report --kernel through_tile

// The rows of a tile follow the dimension along which the scattered side is dense.
// REPORT: packets lie along dimension 2
// REPORT-NEXT: interleaves 16 packets along dimension 0
// BLOCK-COUNT-16: load <16 x float>
// BLOCK-NOT: gather
// BLOCK-COUNT-16: store <16 x float>
kernel void first_and_last(global const float *in, global float *out, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < nx && y < ny && z < nz)
        out[(x * ny + y) * nz + z] = in[(z * ny + y) * nx + x];
}

// TILE: region 1 interleaves 16 packets along dimension 1
kernel void through_tile(global const float *in, global float *out)
{
    local float tile[16][17];
    int x = get_local_id(0), y = get_local_id(1), place = get_group_id(0) * 256 + y * 16 + x;
    tile[y][x] = in[place];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[place] = tile[x][y];
}

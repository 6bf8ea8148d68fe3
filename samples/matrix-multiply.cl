#define TILE 16

/* Tiles at the edge reach past the matrix, where zeros add nothing to a sum. */
float element(global const float *matrix, uint size, uint row, uint column)
{
    return row < size && column < size ? matrix[row * size + column] : 0;
}

/* A work-group computes one tile of the product, and a work-item one element of it. The group
 * copies a tile of each factor to local memory, where every value then serves TILE work-items. */
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
multiply(global const float *left, global const float *right, global float *product, uint size)
{
    local float left_tile[TILE][TILE], right_tile[TILE][TILE];
    uint x = get_local_id(0), y = get_local_id(1);
    uint column = get_global_id(0), row = get_global_id(1);

    float sum = 0;
    for (uint start = 0; start < size; start += TILE) {
        left_tile[y][x] = element(left, size, row, start + x);
        right_tile[y][x] = element(right, size, start + y, column);
        barrier(CLK_LOCAL_MEM_FENCE); /* the tiles are whole */
        for (uint i = 0; i < TILE; i++)
            sum += left_tile[y][i] * right_tile[i][x];
        barrier(CLK_LOCAL_MEM_FENCE); /* nobody reads them any more */
    }
    /* Work-items past the edge come this far, because the whole group must reach each barrier. */
    if (row < size && column < size)
        product[row * size + column] = sum;
}

// RUN(ROWS): --isa avx512 --local-size 32 --kernel rows --print-after transpose-local
// RUN(ARGUMENT): --isa avx512 --local-size 32 --kernel argument --print-after transpose-local
// RUN(UNBOUNDED): --isa avx512 --local-size 32 --kernel unbounded --print-after transpose-local
// RUN(COLUMNS): --isa avx512 --local-size 32 --kernel columns --print-after transpose-local
// RUN(CHECKED): --isa avx512 --local-size 32 --kernel rows --check --print-after transpose-local

#define BODY(element)                                                                              \
    int t = get_local_id(0);                                                                       \
    for (int k = 0; k < 31; k++) {                                                                 \
        element(k, t) = x[k * 32 + t];                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        for (int j = k + 1; j < 32; j++)                                                           \
            element(t, j) -= element(k, j);                                                        \
    }                                                                                              \
    x[t] = element(t, 31);

// The loops' bounds keep each index within its row, so nothing is divided.
// ROWS-NOT: {{@rows.tile|udiv|urem}}
// ROWS: @transposed
// ROWS-NOT: {{@rows.tile|udiv|urem}}
// CHECKED: after transpose-local
// CHECKED-NOT: @transposed
#define IN_ROWS(row, column) tile[row][column]
kernel void rows(global float *x)
{
    local float tile[32][33];
    BODY(IN_ROWS)
}

// ARGUMENT: @transposed
#define FLAT(row, column) tile[(row) * 32 + (column)]
kernel void argument(global float *x, local float *tile) { BODY(FLAT) }

// Nothing says how large a variable would have to be.
// UNBOUNDED: after transpose-local
// UNBOUNDED-NOT: @transposed
#define SHIFTED(row, column) tile[start + (row) * 32 + (column)]
kernel void unbounded(global float *x, local float *tile, int start) { BODY(SHIFTED) }

// COLUMNS: after transpose-local
// COLUMNS-NOT: @transposed
#define IN_COLUMNS(row, column) tile[column][row]
kernel void columns(global float *x)
{
    local float tile[32][33];
    BODY(IN_COLUMNS)
}

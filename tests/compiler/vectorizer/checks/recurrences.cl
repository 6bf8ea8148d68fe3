// RUN: --emit ir --isa avx512

// The value stored in one step is the one loaded in the next. Rows that share a set of the cache
// move whole lines.
// CHECK-LABEL: define {{.*}} @sweep(
// CHECK-COUNT-16: load <16 x float>
// CHECK-NOT: gather
// CHECK-COUNT-16: fdiv <16 x float>
// CHECK-NOT: gather
// CHECK-COUNT-16: store <16 x float>
kernel void sweep(global float *x, int width)
{
    int row = get_global_id(0);
    for (int column = width - 2; column >= 0; column--)
        x[row * 1024 + column] /= x[row * 1024 + column + 1];
}

// The hardware does not follow three arrays for each of sixteen lanes.
// CHECK-LABEL: define {{.*}} @three_arrays(
// CHECK-COUNT-48: call void @llvm.prefetch
kernel void three_arrays(global const float *a, global const float *b, global float *out, int width)
{
    int row = get_global_id(0);
    float last = 0;
    for (int column = 0; column < width; column++)
        out[row * width + column] = last = a[row * width + column] * last + b[row * width + column];
}

// No step needs the one before, so a work-item's own steps fill the vectors, also backwards.
// CHECK-LABEL: define {{.*}} @shift(
// CHECK-NOT: gather
// CHECK: %wide.load
kernel void shift(global float *x, int width)
{
    int row = get_global_id(0);
    for (int column = width - 1; column > 0; column--)
        x[row * width + column] -= x[row * width + column - 1];
}

// Away from the row's ends, the tests and the clamp do nothing.
// CHECK-LABEL: define {{.*}} @edges(
// CHECK-COUNT-16: load <8 x float>
// CHECK-NOT: gather
// CHECK-COUNT-16: store <8 x float>
kernel void edges(global const float *in, global float *out, int width)
{
    int first = get_global_id(0) * width;
    for (int column = 0; column < width; column++)
        out[first + column] = (column > 0 ? out[first + column - 1] : 0) * 0.5f +
                              in[first + min(column + 3, width - 1)];
}

// Two walks in one buffer stay a fixed distance apart, which is tested before the groups of steps.
// CHECK-LABEL: define {{.*}} @two_rows(
// CHECK-COUNT-16: load <8 x i32>
// CHECK-NOT: gather
// CHECK-COUNT-16: store <8 x i32>
kernel void two_rows(global int *table, int width)
{
    global int *above = table + 2 * get_global_id(0) * width, *row = above + width;
    for (int column = 1; column < width; column++)
        row[column] = min(row[column - 1], above[column]) + 1;
}

// A sum that is stored at each step is no reduction, so its steps could not fill vectors.
// CHECK-LABEL: define {{.*}} @prefix_sums(
// CHECK-COUNT-16: store <{{8|16}} x i32>
kernel void prefix_sums(global const uchar *in, global uint *out, int width)
{
    uint sum = 0;
    int first = get_global_id(0) * width;
    for (int column = 0; column < width; column++)
        out[first + column] = sum += in[first + column];
}

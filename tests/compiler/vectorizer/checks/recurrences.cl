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

// RUN: --emit ir --isa avx512

// The value stored in one step is the one loaded in the next, and whole cache lines move.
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
        x[row * width + column] /= x[row * width + column + 1];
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

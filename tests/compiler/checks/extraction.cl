// A kernel's code holds nothing of the program's other kernels.
// RUN: --emit ir --kernel wanted
// CHECK-NOT: other_table
// CHECK: @wanted_table
// CHECK-NOT: other_table
constant int other_table[] = {2, 3, 5, 7};
constant int wanted_table[] = {1, 4, 9, 16};

kernel void other(global int *data) { *data = other_table[*data]; }
kernel void wanted(global int *data) { *data = wanted_table[*data]; }

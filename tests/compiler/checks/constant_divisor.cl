// A divisor that turns out to be constant costs no guard: the quotient is stored as it is.
// RUN: --emit ir --width 1
// CHECK: [[QUOTIENT:%[0-9a-z.]+]] = sdiv i32 %{{.*}}, 7
// CHECK-NEXT: store i32 [[QUOTIENT]]
int divide(int x, int y) { return x / y; }

kernel void k(global int *data) { data[get_global_id(0)] = divide(data[get_global_id(0)], 7); }

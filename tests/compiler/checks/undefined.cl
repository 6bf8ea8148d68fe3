// FAIL:
// CHECK-DAG: error: undefined function 'absent', used by 'k'
// CHECK-DAG: error: undefined function 'overloaded(float)', used by 'helper'
// CHECK-DAG: error: undefined variable 'table', used by 'k'
// CHECK-NOT: unreachable
int absent(void);
int unreachable(void);
int __attribute__((overloadable)) overloaded(float x);
extern constant int table[];

int helper(void) { return overloaded(1.0f); }
int unused(void) { return unreachable(); }

kernel void k(global int *out) { *out = absent() + helper() + table[1]; }

// FAIL:
// CHECK: error: OpenCL does not allow recursion: '[[FIRST:odd|even]]' calls '{{odd|even}}' calls '[[FIRST]]'
int odd(int n);
int even(int n) { return n == 0 ? 1 : odd(n - 1); }
int odd(int n) { return n == 0 ? 0 : even(n - 1); }

kernel void k(global int *out) { *out = even(*out); }

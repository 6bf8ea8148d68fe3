// What Clang gets wrong fails the build, and not the first launch.
// FAIL:
// CHECK: error: the program's IR is not well formed
kernel void k(global int *out)
{
    int table[2] = {out[1], out[2]};
    int *same = __builtin_assume_aligned(table, 4);
    out[0] = same[out[3]];
}

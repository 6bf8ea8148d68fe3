// RUN(SHORT): --isa avx2 --width 8 -DN=4 --passes select-elements --print-after select-elements
// RUN(LONG): --isa avx2 --width 8 -DN=9 --passes select-elements --print-after select-elements

// SHORT-NOT: alloca
// SHORT: select i1
// LONG: alloca
kernel void count(global int *x, int n)
{
    int counts[N] = {0};
    for (int i = 0; i < n; i++)
        counts[x[i * n + get_global_id(0)]]++;
    x[get_global_id(0)] = counts[1] - counts[3];
}

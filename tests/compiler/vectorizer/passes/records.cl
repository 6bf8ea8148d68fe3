// RUN(JOINED): --isa avx2 --width 8 --kernel pixel --passes narrow-addresses,join-records --print-after join-records
// RUN(KEPT): --isa avx2 --width 8 --kernel overwritten --passes narrow-addresses,join-records --print-after join-records

// JOINED: load <3 x i8>
// JOINED-NOT: load
// JOINED: store <2 x float>
kernel void pixel(global const uchar *in, global float *out, global const int *places)
{
    int from = places[get_global_id(0)], to = places[get_global_id(0) + 100];
    float red = in[3 * from], green = in[3 * from + 1], blue = in[3 * from + 2];
    out[2 * to + 1] = red - green;
    out[2 * to] = blue - green;
}

// The store may change the second element.
// KEPT-NOT: load <2 x
// KEPT: ret void
kernel void overwritten(global int *x, global const int *places)
{
    int from = places[get_global_id(0)];
    int first = x[from];
    x[first] = 0;
    x[from + 9] = x[from + 1];
}

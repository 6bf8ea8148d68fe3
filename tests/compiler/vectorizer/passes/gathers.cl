// The passes that spare gathers.
// RUN(BORDER): --isa avx2 --width 8 --kernel border --passes bypass-borders,narrow-addresses --print-after bypass-borders
// RUN(PAIR): --isa avx512 --width 16 --kernel pair --passes separate-buffers,narrow-addresses,fetch-neighbours --print-after fetch-neighbours

// BORDER: [[JOINED:%[^ ]+]] = phi i32 [ [[PLACE:%[0-9]+]], {{.*}}loopexit
// BORDER-NEXT: select i1 {{.*}}, i32 [[PLACE]], i32 [[JOINED]]
// BORDER: tested access to 'in'
kernel void border(global const float *in, global float *out, int shift, int n)
{
    int place = get_global_id(0) + shift;
    if (place >= n)
        do
            place = place / 2 - 1;
        while (place >= n);
    out[get_global_id(0)] = in[place];
}

// PAIR: load i64
// PAIR: icmp ule i32 {{.*}}, 4
// PAIR: load float
// PAIR-NOT: load
kernel void pair(global const float *in, global float *out, global const int *places, int last)
{
    int place = places[get_global_id(0)];
    out[get_global_id(0)] = in[place] - in[min(place + 1, last)];
}

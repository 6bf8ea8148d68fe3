// One index into arrays of two types leads to two places, in every target's code.
// RUN: --isa avx2 --width 8 --print-after optimize-vector
// RUN(PTX): --target sm_90 --emit asm

// CHECK-COUNT-2: load float
// PTX-COUNT-2: ld.global
kernel void row_less_column(global const float (*rows)[64], global float *out, int last)
{
    int place = min((int)get_global_id(0), last);
    out[place] = rows[0][place] - rows[place][0];
}

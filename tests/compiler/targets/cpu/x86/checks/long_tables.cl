// A few constant doubles are picked whole, with no words to zip afterwards.
// RUN(WIDE): --emit asm --isa avx512 --width 16 -DN=8
// RUN(TWO): --emit asm --isa avx512 --width 16 -DN=16
// RUN(NARROW): --emit asm --isa avx2 --width 8 -DN=8

// WIDE: vperm{{q|pd}} {{.*}}%zmm
// TWO: vperm{{i|t}}2{{q|pd}} {{.*}}%zmm
// NARROW-NOT: unpck
// NARROW: vperm{{d|ps}}
// NARROW-NOT: unpck
constant double weights[16] = {0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9,
                               1.1, 1.2, 1.3, 1.4, 1.6, 1.7, 1.8, 1.9};

kernel void weigh(global const ulong *codes, global double *out)
{
    out[get_global_id(0)] = weights[codes[get_global_id(0)] % N];
}

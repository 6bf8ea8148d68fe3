// With AVX-512 the exponential functions end in one instruction, which takes the exponent as it is.
// RUN(FLOAT): --emit asm --isa avx512 --width 16 -DT=float
// RUN(FLOAT): --emit asm --isa avx512 --width 1 -DT=float3
// RUN(DOUBLE): --emit asm --isa avx512 --width 16 -DT=double
// RUN(DOUBLE): --emit asm --isa avx512 --width 1 -DT=double
// RUN(OTHER): --emit asm --isa avx2 -DT=float

// FLOAT-NOT: {{vcvttps2dq|vcvttss2si|ldexp}}
// FLOAT: vscalefps
// DOUBLE-NOT: {{vcvttpd2dq|vcvttsd2si|ldexp}}
// DOUBLE: vscalefpd
// OTHER-NOT: {{vscalef|ldexp}}
kernel void grow(global T *data)
{
    data[get_global_id(0)] = exp(data[get_global_id(0)]);
}

// The sine and the cosine of one angle share its reduction and both polynomials.
// RUN(FLOAT): --emit ir --isa avx2 --width 1 --kernel across_blocks -DT=float
// RUN(FLOAT): --emit ir --isa avx2 --width 1 --kernel across_blocks -DT=half
// RUN(FLOAT): --emit ir --isa avx2 --width 1 --kernel across_blocks -DT=float8
// RUN(FLOAT): --emit ir --isa avx2 --width 1 --kernel through_functions -DT=float
// RUN(FLOAT): --emit ir --isa avx2 --width 1 --kernel half_forms -DT=float
// RUN(FLOAT): --emit ir --target sm_90 --kernel across_blocks -DT=float
// RUN(DOUBLE): --emit ir --isa avx2 --width 1 --kernel across_blocks -DT=double
// RUN(ONCE): --emit ir --target sm_90 --kernel through_functions -DT=double
// RUN(NATIVE): --emit ir --isa avx2 --width 1 --kernel native_forms -DT=float
// RUN(SPECIAL): --emit asm --target sm_90 --kernel across_blocks -DT=float -cl-fast-relaxed-math
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// These constants are 2 / pi and 1 / pi, by which a reduction starts, and the cosine's -1/2.
// FLOAT: @llvm.fma{{.*}}0x3FE45F3060000000
// FLOAT-NOT: 0x3FE45F3060000000
// FLOAT: @llvm.fma{{.*}}-5.000000e-01
// FLOAT-NOT: {{0x3FE45F3060000000|-5.000000e-01}}
// DOUBLE: @llvm.fma{{.*}}0x3FE45F306DC9C883
// DOUBLE-NOT: 0x3FE45F306DC9C883
// DOUBLE: @llvm.fma{{.*}}-5.000000e-01
// DOUBLE-NOT: {{0x3FE45F306DC9C883|-5.000000e-01}}
// ONCE: ptx_kernel
// ONCE: @llvm.fma{{.*}}-5.000000e-01
// ONCE-NOT: -5.000000e-01
// NATIVE: @llvm.fma{{.*}}0x3FD45F3060000000
// NATIVE-NOT: 0x3FD45F3060000000
// SPECIAL: cos.approx
// SPECIAL: sin.approx
kernel void across_blocks(global T *data, global const int *flags)
{
    size_t i = get_global_id(0);
    T angle = data[i];
    data[i] = cos(angle * 3);
    if (flags[i])
        data[i + 64] = sin(angle * 3);
}

T rise(T angle)
{
    return sin(angle);
}

kernel void through_functions(global T *data)
{
    size_t i = get_global_id(0);
    data[i] = rise(data[i]) + cos(data[i]);
}

kernel void half_forms(global float *data)
{
    size_t i = get_global_id(0);
    data[i] = half_cos(data[i]) + half_sin(data[i]);
}

kernel void native_forms(global const float *data, volatile global float *out)
{
    size_t i = get_global_id(0);
    out[i] = native_sin(data[i]) + native_cos(data[i]);
}

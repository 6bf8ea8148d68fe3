// A simple exponent that is written in the call needs no logarithm.
// RUN(ROOT): --emit ir --isa avx2 -DT=float -DY=1.5f
// RUN(ROOT): --emit ir --isa avx2 -DT=float4 -DY=-0.5f -cl-fast-relaxed-math
// RUN(ROOT): --emit ir --target sm_90 -DT=double -DY=-1.5
// RUN(GENERAL): --emit ir --isa avx2 -DT=float -DY=1.25f

// ROOT-NOT: @llvm.fma
// ROOT: call {{.*}}sqrt
// ROOT-NOT: @llvm.fma
// GENERAL-NOT: sqrt
// GENERAL: @llvm.fma
kernel void power(global T *data)
{
    data[get_global_id(0)] = pow(data[get_global_id(0)], Y);
}

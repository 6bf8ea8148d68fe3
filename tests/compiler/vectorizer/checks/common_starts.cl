// A packet runs both arms of a divergent branch, so what they start with alike is done once.
// RUN: --isa avx2 --width 8 --print-after optimize-vector

// CHECK-COUNT-12: call float @llvm.fma
// CHECK-NOT: call float @llvm.fma
kernel void encode_position(global float *data)
{
    size_t i = get_global_id(0);
    float angle = data[i];
    data[i] = i % 2 ? cos(angle) : sin(angle);
}

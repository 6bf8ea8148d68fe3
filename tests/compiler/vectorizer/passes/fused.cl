// Kernels that keep their vectors whole, join packets or turn a region. fused.c checks their results.
// RUN(WHOLE): --isa avx512 --report --local-size 8,8
// RUN(SMALLER): --isa avx2 --report --kernel rows --local-size 4,4
// RUN(REJOINED): --isa avx512 --kernel product --print-after rejoin-components
// RUN(APART): --isa avx512 --kernel product --passes none --print-after rejoin-components
// RUN(KEPT): --isa avx512 --kernel network --print-after keep-whole,move-words
// RUN(TURNED): --isa avx2 --kernel turning --local-size 8,8 --print-after turn-regions
// RUN(BYTES): --isa avx512 --kernel network --emit asm
// RUN(SUMS): --isa avx512 --kernel product --emit asm

// WHOLE-LABEL: network: width 16
// WHOLE-NEXT: its own vectors stay whole
// A triangular nest is unrolled, so that the array is in registers.
// KEPT: network after keep-whole
// KEPT-NOT: alloca
// KEPT: load <4 x i8>
// KEPT: network after move-words
// KEPT-NOT: load <4 x i8>
// KEPT: @llvm.umin.v4i8
// BYTES: vpminub {{.*}}zmm
kernel void network(global const uchar4 *in, global uchar4 *out, int count)
{
    int id = get_global_id(0);
    if (id >= count)
        return;
    uchar4 near[7];
#pragma unroll
    for (int tap = 0; tap < 7; tap++)
        near[tap] = in[clamp(id + tap - 3, 0, count - 1)];
#pragma unroll
    for (int first = 0; first < 4; first++) {
#pragma unroll
        for (int other = first + 1; other < 7; other++) {
            uchar4 lower = min(near[first], near[other]);
            near[other] = max(near[first], near[other]);
            near[first] = lower;
        }
    }
    out[id] = near[3].wzyx;
}

// WHOLE-LABEL: product: width 4
// WHOLE-NEXT: its own vectors stay whole
// REJOINED: @llvm.fma.v4f32
// APART-NOT: @llvm.fma.v4f32
// SUMS: vfmadd{{.*}}zmm
kernel void product(global const float4 *in, global float4 *out, int count)
{
    int column = 2 * get_global_id(0);
    if (column >= 2 * count)
        return;
    float4 sums[8][2] = {0};
    for (int step = 0; step < count; step++) {
#pragma unroll
        for (int place = 0; place < 16; place++) {
            float4 vector = in[step * 2 * count + column + place % 2], sum = sums[place / 2][place % 2];
            float factor = ((global const float *)in)[step * 8 + place / 2];
            sum.x += vector.x * factor;
            sum.y += vector.y * factor;
            sum.z += vector.z * factor;
            sum.w += vector.w * factor;
            sums[place / 2][place % 2] = sum;
        }
    }
#pragma unroll
    for (int place = 0; place < 16; place++)
        out[place / 2 * 2 * count + column + place % 2] = sums[place / 2][place % 2];
}

// Lanes part ways, gather and scatter, and keep a vector across a barrier.
// WHOLE-LABEL: parting: width {{[248]}}
// WHOLE-NEXT: its own vectors stay whole
kernel void parting(global const uint4 *in, global uint4 *out, int count)
{
    int id = get_global_id(1) * get_global_size(0) + get_global_id(0);
    uint4 value = in[id];
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int turn = 0; turn < id % 5; turn++) {
        value += in[(id * 7 + turn) % count];
        value = (value ^ value >> 3) * 5 + (value << 7) - (value >> 9);
        if (id & 2)
            value = value.yzwx / (uint4)(3, 5, turn + 1, 1) + in[id + 1];
    }
    value.z = id;
    if (id % 3 != 0)
        out[id ^ 5] = value;
}

// WHOLE-LABEL: rows: width 8
// WHOLE: region 1 joins 2 packets in a register
// SMALLER: rows: width 4
// SMALLER: region 1 joins 2 packets in a register
kernel void rows(global const uint *in, global uint *out, int count)
{
    local uint tile[8][8];
    uint x = get_local_id(0), y = get_local_id(1);
    int id = get_global_id(1) * get_global_size(0) + get_global_id(0);
    tile[y][x] = in[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint value = tile[y ^ 1][x];
    for (int turn = 0; turn < count % 7 + value % 3; turn++) {
        value = (value ^ value >> 3) * 5 + (value << 7) - (value >> 9);
        value = y & 1 ? value / (y + 3) : value + tile[turn % 4][x];
        value = (value ^ value >> 5) * 3 + (value << 11) - (value >> 2);
    }
    out[id] = value;
}

// WHOLE-LABEL: shades: width 16
// WHOLE: region 0 joins 4 packets in a register
kernel void shades(global const uchar *in, global uchar *out, int count)
{
    int id = get_global_id(0);
    if (id >= count)
        return;
    uchar shade = in[id], most = 0;
    for (int turn = 0; turn < count % 7; turn++) {
        shade = add_sat(shade, (uchar)9) ^ (uchar)0x5a;
        most = max(most, shade);
        shade = sub_sat(shade, (uchar)3) + most;
    }
    out[id] = shade;
}

// Each load waits for the last, so several packets take turns.
// WHOLE-LABEL: chase: width 16
// WHOLE-NEXT: region 0 interleaves 4 packets
kernel void chase(global const uint *in, global uint *out, int count)
{
    uint id = get_global_id(0), place = id;
    if (id >= count)
        return;
    while (place < 5000)
        place = 2 * place + 1 + in[in[place] % 4096] % 2;
    out[id] = place;
}

// One id runs through memory before the barrier, and the other after it.
// TURNED: turning: width 8, 0 gathers, 0 scatters
// TURNED: region 1 has its packets along dimension 1
kernel void turning(global const uint *in, global uint *out, int count)
{
    local uint tile[8][8];
    int x = get_local_id(0), y = get_local_id(1);
    int corner = 8 * (get_group_id(1) * count + get_group_id(0));
    tile[y][x] = in[corner + y * count + x] + in[corner + y * count + x + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (y < 7)
        out[corner + x * count + y] = tile[x][y] - tile[x][y + 1];
}

// Loops load ahead for several rounds, and walk a work-item's own row by wide accesses.
// RUN(ROW): --target sm_90 --emit asm --kernel forward
// RUN(ROW): --target sm_90 --emit asm --kernel backward
// RUN(NARROW): --target sm_90 --emit asm --kernel forward --generic
// RUN(NARROW): --target sm_90 --emit asm --kernel window
// RUN(NARROW): --target sm_90 --emit asm --kernel ragged
// RUN(NARROW): --target sm_90 --emit asm --kernel as_told
// RUN(AHEAD): --target sm_90 --emit asm --kernel update --few-items
// RUN(SHORT): --target sm_90 --emit asm --kernel update_part --local-size 128
// RUN(KEYS): --target sm_90 --emit asm --kernel mix
// RUN(QUEUE): --target sm_90 --emit asm --kernel append

// ROW-DAG: ld.global.nc.v4.b32
// ROW-DAG: st.global.v4.b32

// NARROW: .entry
// NARROW-NOT: .v4.b32
kernel void forward(global float *out, global float *in, int n)
{
    int start = get_global_id(0) * n;
    for (int i = 1; i < n; i++)
        out[start + i] = out[start + i - 1] * 0.5f + in[start + i];
}

kernel void backward(global float *out, global float *in, int n)
{
    int start = get_global_id(0) * n;
    for (int i = n - 2; i >= 0; i--)
        out[start + i] = out[start + i + 1] * 0.5f + in[start + i];
}

// Neighbours read neighbours here, and would never be aligned together.
kernel void window(global float *out, global float *in, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += in[get_global_id(0) + i];
    out[get_global_id(0)] = sum;
}

kernel void ragged(global float *out, global float *in, global int *lengths, int n)
{
    int id = get_global_id(0);
    for (int i = 0; i < lengths[id]; i++)
        out[id * n + i] = in[id * n + i];
}

kernel void as_told(global float *out, global float *in, int n)
{
#pragma unroll 1
    for (int i = 0; i < n; i++)
        out[get_global_id(0) * n + i] = in[get_global_id(0) * n + i];
}

// AHEAD-COUNT-31: ld.global.b32
// AHEAD-NOT: st.global
// AHEAD: ld.global.b32
// AHEAD-COUNT-32: st.global.b32
kernel void update(global float *data, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        data[i] *= 3;
}

// SHORT-COUNT-8: st.global.b32
// SHORT-NOT: st.global
kernel void update_part(global float *data)
{
    for (int i = get_local_id(0); i < 1000; i += get_local_size(0))
        data[i] *= 3;
}

// KEYS: ld.global.v4.b32
kernel void mix(global uint *data, constant uint *keys)
{
    uint word = data[get_global_id(0)];
    for (int round = 0; round < 400; round++)
        word = rotate(word + keys[round], word) * 5;
    data[get_global_id(0)] = word;
}

// QUEUE: "nounroll"
// QUEUE: atom.{{.*}}add
// QUEUE-NOT: atom
kernel void append(global int *queue, global int *count, global int *in, int n)
{
    for (int i = 0; i < n; i++)
        if (in[i] == get_global_id(0))
            queue[atomic_inc(count)] = i;
}

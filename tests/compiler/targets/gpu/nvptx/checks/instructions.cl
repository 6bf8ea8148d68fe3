// Pairs of bytes, functions of three words, the constant bank, and slots that stay in registers.
// RUN(BYTES): --target sm_80 --emit asm --kernel middle
// RUN(OLDER): --target sm_75 --emit asm --kernel middle
// RUN(LOGIC): --target sm_90 --emit asm --kernel majority
// RUN(BANK): --target sm_90 --emit asm --kernel look_up
// RUN(DOUBLE): --target sm_90 --emit asm --kernel scale
// RUN(OWN): --target sm_90 --emit asm --kernel own_slot --local-size 64 -DWRITTEN=id
// RUN(SHARED): --target sm_90 --emit asm --kernel own_slot --local-size 64 -DWRITTEN=id+1
// RUN(SHARED): --target sm_90 --emit asm --kernel own_slot --local-size 64,2 -DWRITTEN=id
// RUN(SHARED): --target sm_90 --emit asm --kernel own_slot -DWRITTEN=id
// RUN(BASE): --target sm_90 --emit asm --kernel neighbours
// RUN(RECORD): --target sm_90 --emit asm --kernel records

// BYTES-COUNT-8: {{min|max}}.f16x2
// BYTES-NOT: {{min|max}}.
// OLDER-NOT: f16x2
// OLDER: {{min|max}}.u32
kernel void middle(global uchar4 *data)
{
    uchar4 a = data[0], b = data[1];
    data[0] = max(min(a, b), min(max(a, b), data[2]));
}

// LOGIC: lop3.b32 {{.*}}, 0xE8;
// LOGIC-NOT: {{and|or}}.b32
kernel void majority(global uint *data)
{
    data[0] = bitselect(data[0], data[1], data[0] ^ data[2]);
}

constant float weights[] = {1, 2, 3, 5, 8, 13, 21, 34};

// BANK-DAG: ld.const.b32
// BANK-DAG: ld.global.nc.b32
kernel void look_up(global float *out, int k)
{
    out[get_global_id(0)] = weights[k] + weights[get_global_id(0) % 8];
}

// DOUBLE: ld.const.b64
// DOUBLE: fma.rn.f64 {{.*}}, 0d3FF8000000000000;
kernel void scale(global double *data)
{
    data[0] = data[0] * 0.1 + 1.5;
}

// OWN: ld.shared
// OWN-NOT: ld.shared
// SHARED-COUNT-2: ld.shared
#ifdef WRITTEN
kernel void own_slot(global int *out, local int *slots)
{
    int id = get_local_id(0);
    slots[id] = out[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (out[id + 64] > 0)
        slots[WRITTEN] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = slots[id] + slots[id ^ 1];
}
#endif

// BASE: ld.global.b32 {{.*}}, [[[BASE:%rd[0-9]+]]];
// BASE-DAG: ld.global.b32 {{.*}}, [[[BASE]]+-4];
// BASE-DAG: ld.global.b32 {{.*}}, [[[BASE]]+8];
// BASE-NOT: ld.global
kernel void neighbours(global float *out, global float *in, uint x, uint row)
{
    out[0] = in[row + x] * in[x - 1 + row] + in[x + 2 + row] * in[row + 1 + x + 1];
}

typedef struct Record {
    float a, b, c, d;
} Record;

// RECORD: ld.shared.v4.b32
kernel void records(global Record *data, global float *out)
{
    local Record tile[64];
    tile[get_local_id(0)] = data[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    Record other = tile[63 - get_local_id(0)];
    out[get_local_id(0)] = other.a * other.b + other.c * other.d;
}

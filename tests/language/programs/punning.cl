// A store through a cast pointer is seen by a load of another type.
// BUILD: -w
// BUILD: -w -cl-opt-disable
// BUILD: -w -g
// BUILD: -w -cl-std=CL2.0 -cl-fast-relaxed-math
#include "check.h"

static uint bits_after(private float *real, private uint *bits)
{
    *bits = 0;
    *real = 1;
    return *bits;
}

TEST(in_private_memory)
{
    int id = get_global_id(0);
    float reals[8];
    for (int index = 0; index < 8; index++)
        reals[index] = 1;
    ((private uint *)reals)[id & 7] += 1 << 23;
    CHECK(reals[id & 7] == 2);
    CHECK(bits_after(&reals[id & 7], (private uint *)&reals[OPAQUE(id) & 7]) == 0x3f800000);
    ulong words[2] = {0, 0};
    ((private ushort *)words)[id & 7] = 0xffff;
    CHECK(words[id >> 2 & 1] == 0xffffUL << 16 * (id & 3));
}

TEST(in_local_memory)
{
    local float reals[20];
    int id = get_local_id(0);
    reals[id] = 1;
    ((local int *)reals)[OPAQUE(id)] = 0x40400000;
    CHECK(reals[id] == 3);
    ((local short *)reals)[2 * OPAQUE(id) + 1] = 0x4080;
    CHECK(reals[id] == 4);
}

TEST(in_global_memory)
{
    int id = get_global_id(0);
    global int *words = results->scratch;
    words[id] = 5;
    ((global float *)words)[OPAQUE(id)] = 1;
    CHECK(words[id] == 0x3f800000);
    for (int round = 0; round < OPAQUE(4); round++) {
        words[id] += 1;
        ((global ushort *)words)[2 * OPAQUE(id)] *= 2;
    }
    CHECK(words[id] == 0x3f80001e);
}

constant float halves[] = {0.5f, 1.5f, 2.5f, 3.5f};

TEST(in_constant_memory)
{
    int id = get_global_id(0) & 3;
    CHECK(((constant uint *)halves)[id] == as_uint(id + 0.5f));
    CHECK(((constant ushort *)halves)[1] == 0x3f00);
}

typedef union { float real; uint bits; uchar4 bytes; } Word;
typedef struct { int key; float weight; } Edge;
typedef struct { float x; int y; } Point;

kernel void through_aggregates(global Results *results, global Edge *edges, global float4 *vectors,
                               global Word *words)
{
    int id = get_global_id(0);
    edges[id] = (Edge){1, 2};
    ((global Point *)edges)[OPAQUE(id)].x = 1;
    CHECK(edges[id].key == 0x3f800000);
    ((global long *)edges)[OPAQUE(id)] = 7;
    Edge copy = edges[id];
    CHECK(copy.key == 7 && copy.weight == 0);

    vectors[id] = 0;
    ((global int *)vectors)[4 * OPAQUE(id) + 2] = 0x40000000;
    CHECK(vectors[id].z == 2);

    global float *real = &words[OPAQUE(id)].real;
    global uint *bits = &words[id].bits;
    *bits = 0;
    *real = -2;
    CHECK(*bits == 0xc0000000 && words[id].bytes.w == 0xc0);
}

TEST(through_vectors)
{
    int id = get_global_id(0);
    float4 vector = 0;
    ((private int *)&vector)[id & 3] = 0x3f800000;
    CHECK(dot(vector, (float4)(0, 1, 2, 3)) == (id & 3));
    float3 triple = (float3)(1, 2, id);
    CHECK(((private uint4 *)&triple)->z == as_uint((float)id));
}

/* One index, into arrays of two types that start at one place. */
TEST(first_row_and_first_column)
{
    global int(*rows)[32] = (global int(*)[32])results->scratch;
    int place = ITEM % 31 + OPAQUE(1);
    rows[0][place] = place;
    rows[place][0] = -place;
    barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK(rows[0][place] - rows[place][0] == 2 * place);
}

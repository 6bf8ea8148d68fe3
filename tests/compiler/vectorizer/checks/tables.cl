// RUN(NIBBLES): --emit ir --isa avx512 --kernel nibbles
// RUN(HALVES): --emit ir --isa avx2 --kernel nibbles
// RUN(LITERAL): --emit ir --isa avx512 --kernel literal
// RUN(WINDOW): --emit ir --isa avx512 --kernel thirds
// RUN(LARGE): --emit ir --isa avx512 --width 16 --kernel large
// RUN(MIRROR): --isa avx512 --kernel mirror --report
// RUN(PIXELS): --emit ir --isa avx512 --width 16 --kernel pixels
// RUN(SPREAD): --emit ir --isa avx512 --kernel butterflies
// RUN(INCREMENT): --emit ir --isa avx512 --width 16 --kernel by_increment

// The buffer may be shorter than 16 words, so the gather stays for one that lies across pages.
// NIBBLES-DAG: icmp {{.*}}, 4033
// NIBBLES-DAG: @llvm.x86.avx512.permvar.si.512
// NIBBLES-DAG: @llvm.masked.gather
// HALVES-COUNT-2: call <8 x i32> @llvm.x86.avx2.permd
kernel void nibbles(global uint *x, constant uint *table)
{
    x[get_global_id(0)] = table[x[get_global_id(0)] & 15];
}

// LITERAL-NOT: gather
// LITERAL: @llvm.x86.avx512.vpermi2var.{{q|pd}}.512
// LITERAL-NOT: gather
constant double roots[9] = {0, 1, 1.414, 1.732, 2, 2.236, 2.449, 2.646, 2.828};
kernel void literal(global double *y, global const int *x)
{
    y[get_global_id(0)] = roots[x[get_global_id(0)]];
}

// WINDOW: load <32 x i32>
// WINDOW: @llvm.x86.avx512.vpermi2var.d.512
kernel void thirds(global float *y, global const float *x)
{
    int id = get_global_id(0);
    y[id] = x[id / 3];
}

// Only its first 64 words are worth a test.
// LARGE-DAG: @llvm.x86.avx512.vpermi2var.d.512
// LARGE-DAG: @llvm.masked.gather
kernel void large(global uint *x, constant uint *table)
{
    x[get_global_id(0)] = table[x[get_global_id(0)] & 511];
}

// MIRROR: mirror: width 16, 0 gathers
// MIRROR: tested access to 'x'
kernel void mirror(global float *y, global const float *x, int last, int radius)
{
    int id = get_global_id(0);
    for (int tap = -radius; tap <= radius; tap++)
        y[id] += x[last - abs(last - (int)abs(id + tap))];
}

// PIXELS-NOT: load <3 x i8>
// PIXELS: call <16 x i32> @llvm.masked.gather
// PIXELS-NOT: load <3 x i8>
kernel void pixels(global uchar *y, global const uchar *x, global const int *places)
{
    vstore3(vload3(places[get_global_id(0)], x), get_global_id(0), y);
}

// SPREAD-DAG: @llvm.masked.expandload
// SPREAD-DAG: @llvm.x86.avx512.vpermi2var.d.512
kernel void butterflies(global float *y, global const float *x, int span)
{
    int id = get_global_id(0), place = 2 * id - (id & span - 1);
    y[place] = x[place] + x[place + span];
}

// INCREMENT-DAG: load <16 x float>
// INCREMENT-DAG: @llvm.masked.gather
kernel void by_increment(global float *y, global const float *x, constant int *increments)
{
    int id = get_global_id(0);
    y[id * increments[0]] = x[id * increments[1]];
}

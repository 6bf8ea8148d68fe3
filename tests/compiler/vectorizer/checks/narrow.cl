// Bytes are shifted in and out of words, since processors shuffle them badly.
// RUN(WORDS): --emit ir --isa avx2 --kernel brighten --local-size 64 --width 8
// RUN(ASM): --emit asm --isa avx512 --kernel brighten
// RUN(ROWS): --emit asm --isa avx2 --kernel invert --report -o /dev/null

// WORDS: load <8 x i32>
// WORDS: store <8 x i32>
// ASM: brighten
// ASM-NOT: {{vpinsrb|vpextrb}}
kernel void brighten(global const uchar4 *in, global uchar4 *out, int4 gain)
{
    out[get_global_id(0)] = convert_uchar4_sat(convert_int4(in[get_global_id(0)]) * gain >> 4);
}

// ROWS: invert: width 8
// ROWS: interleaves 4 packets
kernel void invert(global const uchar *in, global uchar *out)
{
    out[get_global_id(0)] = 255 - in[get_global_id(0)];
}

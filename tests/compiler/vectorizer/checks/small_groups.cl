// RUN(FUSED): --emit asm --isa avx512 --local-size 1 --report -o /dev/null --kernel by_group
// RUN(SPELLED): --emit asm --isa avx512 --local-size 4,4 --report -o /dev/null --kernel spelled
// RUN(NARROW): --emit asm --isa avx512 --local-size 8,8 --report -o /dev/null --kernel exchange
// RUN(COLUMN): --emit asm --isa avx512 --local-size 1,64 --report -o /dev/null --kernel exchange

// Groups that share nothing fill the lanes together.
// FUSED: by_group: width 16, 0 gathers, 0 scatters
kernel void by_group(global int *out)
{
    out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = get_group_id(0);
}

// NARROW: exchange: width 8, 0 gathers, 0 scatters
// COLUMN: exchange: width 16, 0 gathers, 0 scatters
kernel void exchange(global int *out, local int *shared)
{
    int lid = get_local_id(1) * get_local_size(0) + get_local_id(0);
    shared[lid] = lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_group_id(0) * 64 + lid] = shared[63 - lid];
}

// SPELLED: spelled: width 16, 0 gathers, 0 scatters
kernel void spelled(global int *out, int pitch)
{
    int x = get_group_id(0) * get_local_size(0) + get_local_id(0);
    size_t y = get_local_id(1) + get_local_size(1) * get_group_id(1);
    out[y * pitch + x] = x;
}

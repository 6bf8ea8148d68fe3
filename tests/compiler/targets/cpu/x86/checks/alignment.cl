// A kernel starts a cache line and its innermost loop half of one, wherever the object puts them.
// RUN: --emit asm --isa avx2 --width 1

// CHECK: .p2align 6
// CHECK-NEXT: .type chase,@function
// CHECK: .p2align 5
// CHECK-NEXT: .LBB
kernel void chase(global int *next)
{
    int place = get_global_id(0);
    while (next[place] > 0)
        place = next[place];
    next[get_global_id(0)] = -place;
}

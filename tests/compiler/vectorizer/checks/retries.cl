// RUN: --isa avx2 --width 8 --report

// Neither loop waits for another work-item.
// CHECK-LABEL: tagged: width 8, {{.*}} 2 regions
kernel void tagged(global uint *x, volatile local uint *bins)
{
    uint bin = x[get_global_id(0)], count;
    do {
        count = get_local_id(0) << 24 | (bins[bin] & 0xffffff) + 1;
        bins[bin] = count;
    } while (bins[bin] != count);
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = bins[bin];
}

// CHECK-LABEL: insert: width 8
kernel void insert(global uint *table, global const uint *keys, global uint *slots, uint mask)
{
    uint key = keys[get_global_id(0)], slot = key & mask;
    for (;; slot = slot + 1 & mask) {
        uint old = atomic_cmpxchg(&table[slot], 0, key);
        if (old == 0 || old == key)
            break;
    }
    slots[get_global_id(0)] = slot;
}

// Here a slot may become free again.
// CHECK-LABEL: borrow: width 1
// CHECK-NEXT: a loop may wait for another work-item
kernel void borrow(global uint *table, global uint *uses, uint mask)
{
    uint slot = get_global_id(0) & mask;
    while (atomic_cmpxchg(&table[slot], 0, 1) != 0)
        slot = slot + 1 & mask;
    uses[slot]++;
    atomic_xchg(&table[slot], 0);
}

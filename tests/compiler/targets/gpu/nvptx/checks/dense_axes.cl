// A flat kernel's heading names the axes along which its accesses are neighbours.
// RUN: --target sm_90 --emit asm

// CHECK-DAG: entry cleat_kernel_by_rows 0{{$}}
kernel void by_rows(global float *data, int n)
{
    data[get_global_id(1) * n + get_global_id(0)] += 1;
}

// CHECK-DAG: entry cleat_kernel_by_columns 0 y{{$}}
kernel void by_columns(global float *data, int n)
{
    data[get_global_id(0) * n + get_global_id(1)] += 1;
}

// CHECK-DAG: entry cleat_kernel_swap 0 zx{{$}}
kernel void swap(global float *out, global float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    out[(x * n + y) * n + z] = in[(z * n + y) * n + x];
}

// CHECK-DAG: entry cleat_kernel_blur 0 x{{$}}
kernel void blur(global float *out, global float *in, int n, int radius)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int tap = -radius; tap <= radius; tap++)
        sum += in[y * n + clamp(x + tap, 0, n - 1)];
    out[y * n + x] = sum;
}

// CHECK-DAG: entry cleat_kernel_grouped 0{{$}}
kernel void grouped(global float *data, int n)
{
    data[get_local_id(0) * n + get_local_id(1)] += 1;
}

/* The sets of workloads. */
#include "workload.h"

extern const Workload saxpy, reduce, scan, sgemm_tiled, sgemm_naive, stencil2d, transpose, nbody,
    mandelbrot, black_scholes, histogram, spmv, sha256, bitonic, resample, particles4;

const Workload *const main_workloads[] = {
    &saxpy,     &reduce,  &scan,       &sgemm_tiled,   &sgemm_naive, &stencil2d,
    &transpose, &nbody,   &mandelbrot, &black_scholes, &histogram,   &spmv,
    &sha256,    &bitonic, &resample,   &particles4,    NULL,
};

extern const Workload convolve, fft, kmeans, raycast, monte_carlo, radix_split, bfs, lennard_jones,
    sobel, sgemm_blocked, softmax, edit_distance;

const Workload *const extra_workloads[] = {
    &convolve,      &fft,   &kmeans,        &raycast, &monte_carlo,   &radix_split, &bfs,
    &lennard_jones, &sobel, &sgemm_blocked, &softmax, &edit_distance, NULL,
};

extern const Workload cell_forces, sgemm_registers, forest, strided_axpby, nibble_cipher,
    mirror_blur, warp_rgb, row_solve, fourier_sum, frontier, swap_axes, lu_batch, median5x5,
    bond_prices;

const Workload *const hard_workloads[] = {
    &cell_forces, &sgemm_registers, &forest,    &strided_axpby, &nibble_cipher,
    &mirror_blur, &warp_rgb,        &row_solve, &fourier_sum,   &frontier,
    &swap_axes,   &lu_batch,        &median5x5, &bond_prices,   NULL,
};

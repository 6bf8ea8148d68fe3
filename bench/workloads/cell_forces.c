/* Forces by cell lists: sums in global memory, in a loop over a local tile between barriers. */
#include <stdlib.h>

#include "workload.h"

enum { PER_CELL = 100, MAX_NEIGHBOURS = 27, GROUP = 128 };

static const float decay = 0.5f;

static size_t cells;
static float *particles, *forces;
static int32_t *neighbour_count, *neighbours;

/* Whether two cells of the cubic grid are the same, or share at least a corner. */
static bool touch(int a, int b, int side)
{
    for (int c = 0; c < 3; c++, a /= side, b /= side)
        if (abs(a % side - b % side) > 1)
            return false;
    return true;
}

static void setup(Job *job, double scale)
{
    size_t side = scaled_side(4, scale, 3, 1);
    cells = side * side * side;
    particles = job_random_floats(job, 4 * PER_CELL * cells, 0.05f, 1);
    neighbour_count = job_input(job, cells * sizeof *neighbour_count);
    neighbours = job_input(job, MAX_NEIGHBOURS * cells * sizeof *neighbours);
    forces = job_output(job, 4 * PER_CELL * cells * sizeof *forces);
    for (size_t cell = 0; cell < cells; cell++) {
        size_t corner[] = {cell % side, cell / side % side, cell / side / side};
        for (size_t i = cell * PER_CELL; i < (cell + 1) * PER_CELL; i++)
            for (int c = 0; c < 3; c++)
                particles[4 * i + c] += corner[c];
        for (size_t other = 0; other < cells; other++)
            if (touch(cell, other, side))
                neighbours[cell * MAX_NEIGHBOURS + neighbour_count[cell]++] = other;
    }
    job_launch(
        job, "cell_forces", RANGE1(cells * GROUP, GROUP),
        ARGS(MEM(particles), MEM(neighbour_count), MEM(neighbours), MEM(forces), F32(decay)));
}

static void add_pair(Real sum[4], const float *self, const float *other)
{
    Real d[3], squared = exact(0);
    for (int c = 0; c < 3; c++) {
        d[c] = r_sub(exact(self[c]), exact(other[c]));
        squared = r_muladd(d[c], d[c], squared);
    }
    Real energy = r_mul(exact(other[3]), r_exp(r_mul(exact(-decay), squared)));
    Real push = r_mul(exact(2 * decay), energy);
    for (int c = 0; c < 3; c++)
        sum[c] = r_muladd(push, d[c], sum[c]);
    sum[3] = r_add(sum[3], energy);
}

static void check(Job *job)
{
    FOR_SAMPLE (i, cells * PER_CELL, 512) {
        size_t cell = i / PER_CELL;
        Real sum[4] = {{0, 0}};
        for (int k = 0; k < neighbour_count[cell]; k++) {
            size_t first = (size_t)neighbours[cell * MAX_NEIGHBOURS + k] * PER_CELL;
            for (size_t j = first; j < first + PER_CELL; j++)
                add_pair(sum, particles + 4 * i, particles + 4 * j);
        }
        for (int c = 0; c < 4; c++)
            expect_near(job, 4 * i + c, forces[4 * i + c], sum[c]);
    }
}

const Workload cell_forces = {"cell_forces", .passes = 1, .max_scale = 128, setup, check};

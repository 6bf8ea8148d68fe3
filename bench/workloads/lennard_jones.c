/* Molecular forces: double precision, gathered double4 values, and a cut-off that diverges. */
#include "workload.h"

enum { SIDE = 32, NEIGHBOURS = 64, REACH = 2 };

/* Coordinates are multiples of 2^-16, so distances are exact and every device cuts off alike. */
static const double grain = 0x1p-16, cutoff_squared = 6.25;

static size_t atoms;
static double *positions, *forces;
static int32_t *neighbours;

/* Another atom of the lattice, within REACH cells along each axis or across an edge. */
static int32_t random_neighbour(size_t atom)
{
    size_t other = atom;
    while (other == atom)
        for (size_t stride = 1; stride <= SIDE * SIDE; stride *= SIDE)
            other = (other + atoms + stride * random_below(2 * REACH + 1) - stride * REACH) % atoms;
    return (int32_t)other;
}

static void setup(Job *job, double scale)
{
    atoms = scaled_side(50003, scale, 1, 1);
    positions = job_input(job, 4 * atoms * sizeof *positions);
    neighbours = job_input(job, NEIGHBOURS * atoms * sizeof *neighbours);
    for (size_t i = 0; i < atoms; i++) {
        size_t cell[3] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        for (int axis = 0; axis < 3; axis++)
            positions[4 * i + axis] = cell[axis] + grain * random_below(1 << 14);
        for (size_t k = 0; k < NEIGHBOURS; k++)
            neighbours[k * atoms + i] = random_neighbour(i);
    }
    forces = job_output(job, 4 * atoms * sizeof *forces);
    job_launch(job, "lennard_jones", RANGE1(atoms, 128),
               ARGS(MEM(positions), MEM(neighbours), MEM(forces), I32(atoms), I32(NEIGHBOURS),
                    F64(cutoff_squared)));
}

/* A term passes through fewer than 16 roundings of its own, and one for each neighbour. */
static Real force_on(size_t atom, int axis)
{
    double force = 0, size = 0;
    for (size_t k = 0; k < NEIGHBOURS; k++) {
        const double *self = &positions[4 * atom],
                     *other = &positions[4 * neighbours[k * atoms + atom]];
        double squared = 0, along = self[axis] - other[axis];
        for (int each = 0; each < 3; each++)
            squared += (self[each] - other[each]) * (self[each] - other[each]);
        if (squared >= cutoff_squared)
            continue;
        double repulsion = 48 * pow(squared, -7), attraction = 24 * pow(squared, -4);
        force += along * (repulsion - attraction);
        size += fabs(along) * (repulsion + attraction);
    }
    return (Real){force, (16 + NEIGHBOURS) * DBL_EPSILON * size};
}

static void check(Job *job)
{
    FOR_SAMPLE (i, 4 * atoms, 1 << 14)
        expect_near(job, i, forces[i], force_on(i / 4, (int)(i % 4)));
}

const Workload lennard_jones = {"lennard_jones", .passes = 1, .max_scale = 32, setup, check};

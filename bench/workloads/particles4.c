/* Particle steps written in explicit float4 arithmetic. */
#include "workload.h"

enum { STEPS = 16 };

static const float dt = 0.03f, drag = 0.2f;

static size_t n;
static float *position, *velocity, *new_position, *new_velocity;

static void setup(Job *job, double scale)
{
    n = scaled_side(300007, scale, 1, 1);
    position = job_random_signed(job, 4 * n, 0.1f, 1);
    velocity = job_random_signed(job, 4 * n, 0.1f, 1);
    new_position = job_output(job, 4 * n * sizeof *new_position);
    new_velocity = job_output(job, 4 * n * sizeof *new_velocity);
    job_launch(job, "particles4", RANGE1(n, 256),
               ARGS(MEM(position), MEM(velocity), MEM(new_position), MEM(new_velocity), F32(dt),
                    F32(drag), I32(STEPS), I32(n)));
    job_count_flops(job, 56.0 * STEPS * n);
}

static void advance(Real p[4], Real v[4])
{
    static const int yzxw[] = {1, 2, 0, 3}, zxyw[] = {2, 0, 1, 3};
    Real force[4], friction = r_mul(exact(drag), r_dot(v, v, 4));
    for (int c = 0; c < 4; c++) {
        Real swirl = r_sub(r_mul(v[yzxw[c]], p[zxyw[c]]), r_mul(v[zxyw[c]], p[yzxw[c]]));
        force[c] = r_sub(r_sub(swirl, p[c]), r_mul(friction, v[c]));
    }
    for (int c = 0; c < 4; c++) {
        v[c] = r_clamp(r_muladd(force[c], exact(dt), v[c]), -1, 1);
        p[c] = r_muladd(v[c], exact(dt), p[c]);
    }
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 13) {
        Real p[4], v[4];
        for (int c = 0; c < 4; c++) {
            p[c] = exact(position[4 * i + c]);
            v[c] = exact(velocity[4 * i + c]);
        }
        for (int step = 0; step < STEPS; step++)
            advance(p, v);
        for (int c = 0; c < 4; c++) {
            expect_near(job, 4 * i + c, new_position[4 * i + c], p[c]);
            expect_near(job, 4 * i + c, new_velocity[4 * i + c], v[c]);
        }
    }
}

const Workload particles4 = {"particles4", .passes = 1, .max_scale = 32, setup, check};

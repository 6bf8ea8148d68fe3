/* The assignment step of k-means: nested uniform loops, unsigned indices and a running minimum. */
#include "workload.h"

enum { FEATURES = 16, CLUSTERS = 24 };

static size_t n;
static float *points, *centres;
static int32_t *nearest;

static void setup(Job *job, double scale)
{
    n = scaled_side(150001, scale, 1, 1);
    points = job_random_floats(job, FEATURES * n, 0, 1);
    centres = job_random_floats(job, FEATURES * CLUSTERS, 0, 1);
    nearest = job_output(job, n * sizeof *nearest);
    job_launch(job, "kmeans", RANGE1(n, 256),
               ARGS(MEM(points), MEM(centres), MEM(nearest), I32(n), I32(FEATURES), I32(CLUSTERS)));
    job_count_flops(job, 3.0 * FEATURES * CLUSTERS * n);
}

static Real squared_distance(size_t point, size_t cluster)
{
    Real sum = exact(0);
    for (size_t f = 0; f < FEATURES; f++) {
        Real d = r_sub(exact(points[f * n + point]), exact(centres[cluster * FEATURES + f]));
        sum = r_muladd(d, d, sum);
    }
    return sum;
}

/* Where rounding could decide between two centres, either is right. */
static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 13) {
        if (nearest[i] < 0 || nearest[i] >= CLUSTERS) {
            job_fail(job, "point %zu is in cluster %d, which does not exist", i, nearest[i]);
            return;
        }
        Real chosen = squared_distance(i, nearest[i]);
        for (int cluster = 0; cluster < CLUSTERS; cluster++) {
            Real other = squared_distance(i, cluster);
            if (other.value + other.error < chosen.value - chosen.error)
                expect_equal(job, i, nearest[i], cluster);
        }
    }
}

const Workload kmeans = {"kmeans", .passes = 1, .max_scale = 32, setup, check};

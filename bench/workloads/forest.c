/* Decision trees: chains of dependent gathers, with little arithmetic between them. */
#include "workload.h"

enum { FEATURES = 16, TREES = 32, LEAVES = 128, NODES = 2 * LEAVES };

static size_t n;
static int32_t *feature;
static float *samples, *threshold, *scores;

static void setup(Job *job, double scale)
{
    n = scaled_side(16001, scale, 1, 1);
    samples = job_random_floats(job, FEATURES * n, 0, 1);
    feature = job_input(job, TREES * NODES * sizeof *feature);
    for (int i = 0; i < TREES * NODES; i++)
        feature[i] = random_below(FEATURES);
    threshold = job_random_floats(job, TREES * NODES, 0.1f, 0.9f);
    scores = job_output(job, n * sizeof *scores);
    job_launch(job, "forest", RANGE1(n, 64),
               ARGS(MEM(samples), MEM(feature), MEM(threshold), MEM(scores), I32(n), I32(TREES),
                    I32(LEAVES)));
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 14) {
        Real score = exact(0);
        for (int base = 0; base < TREES * NODES; base += NODES) {
            int node = 1;
            while (node < LEAVES) {
                float value = samples[i * FEATURES + feature[base + node]];
                node = 2 * node + (value > threshold[base + node]);
            }
            score = r_add(score, exact(threshold[base + node]));
        }
        expect_near(job, i, scores[i], score);
    }
}

const Workload forest = {"forest", .passes = 1, .max_scale = 128, setup, check};

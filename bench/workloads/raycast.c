/* Rays against spheres: structures, float3, helper functions and rarely taken branches. */
#include "workload.h"

enum { SPHERES = 48 };

typedef struct {
    float centre[3], radius, albedo;
} Sphere;

/* Lengths are below 12, so each rounding moves one by about 1e-6. A ray this close to an outline,
 * or to the seam between two spheres, may fall either way; any other is well within the tolerance.
 */
static const double grazing = 2e-3, tolerance = 2e-3;

static int width, height;
static Sphere *spheres;
static float *image;

static void setup(Job *job, double scale)
{
    width = (int)scaled_side(1000, scale, 2, 1);
    height = (int)scaled_side(750, scale, 2, 1);
    spheres = job_input(job, SPHERES * sizeof *spheres);
    for (Sphere *sphere = spheres; sphere < spheres + SPHERES; sphere++) {
        sphere->centre[0] = random_float(-4, 4);
        sphere->centre[1] = random_float(-3, 3);
        sphere->centre[2] = random_float(6, 10);
        sphere->radius = random_float(0.3f, 0.8f);
        sphere->albedo = random_float(0.3f, 0.9f);
    }
    image = job_output(job, (size_t)width * height * sizeof *image);
    job_launch(job, "raycast", RANGE2(width, height, 8, 8),
               ARGS(MEM(spheres), MEM(image), I32(SPHERES), I32(width), I32(height)));
    job_count_flops(job, 17.0 * SPHERES * width * height);
}

static double dot(const double a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static Real shade(const double direction[3])
{
    static const float light[3] = {0.48f, -0.6f, -0.64f};
    double nearest = INFINITY, value = 0;
    for (const Sphere *sphere = spheres; sphere < spheres + SPHERES; sphere++) {
        double centre[3] = {sphere->centre[0], sphere->centre[1], sphere->centre[2]};
        double along = dot(direction, sphere->centre);
        double depth = pow(sphere->radius, 2) - dot(centre, sphere->centre) + along * along;
        double distance = depth < 0 ? INFINITY : along - sqrt(depth);
        if (fabs(depth) < grazing || fabs(distance - nearest) < grazing)
            return (Real){0.5, 0.5};
        if (distance < nearest) {
            double facing =
                (distance * dot(direction, light) - dot(centre, light)) / sphere->radius;
            value = sphere->albedo * (0.1 + fmax(facing, 0));
            nearest = distance;
        }
    }
    return (Real){value, tolerance};
}

static void check(Job *job)
{
    FOR_SAMPLE (i, (size_t)width * height, 1 << 16) {
        int x = (int)(i % width) - width / 2, y = (int)(i / width) - height / 2;
        double length = hypot(hypot(x, y), width);
        expect_near(job, i, image[i], shade((double[]){x / length, y / length, width / length}));
    }
}

const Workload raycast = {"raycast", .passes = 1, .max_scale = 128, setup, check};

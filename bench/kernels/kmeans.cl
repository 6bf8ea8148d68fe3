// Assigns each point to its nearest centre. Points are stored feature by feature.
__kernel void kmeans(__global const float *points, __global const float *centres,
                     __global int *nearest, int n, int features, int clusters)
{
    unsigned int i = get_global_id(0);
    if (i < n) {
        float least = FLT_MAX;
        int best = 0;
        for (int c = 0; c < clusters; c++) {
            float distance = 0.0f;
            for (int f = 0; f < features; f++) {
                float d = points[f * n + i] - centres[c * features + f];
                distance += d * d;
            }
            if (distance < least) {
                least = distance;
                best = c;
            }
        }
        nearest[i] = best;
    }
}

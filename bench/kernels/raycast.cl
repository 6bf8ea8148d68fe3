// Casts a ray for each pixel at a list of spheres, and shades the nearest one that it hits.
typedef struct {
    float x, y, z, radius, albedo;
} Sphere;

typedef struct {
    float distance;
    int sphere;
} Hit;

float3 centre_of(Sphere sphere)
{
    return (float3)(sphere.x, sphere.y, sphere.z);
}

void intersect(float3 direction, __global const Sphere *spheres, int index, Hit *hit)
{
    Sphere sphere = spheres[index];
    float along = dot(centre_of(sphere), direction);
    float3 aside = centre_of(sphere) - along * direction;
    float depth = sphere.radius * sphere.radius - dot(aside, aside);
    if (depth < 0.0f)
        return;
    float distance = along - sqrt(depth);
    if (distance < hit->distance) {
        hit->distance = distance;
        hit->sphere = index;
    }
}

__kernel void raycast(__global const Sphere *spheres, __global float *image, int count, int width,
                      int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float3 direction = normalize((float3)(x - width / 2, y - height / 2, width));
    Hit hit = {INFINITY, -1};
    for (int i = 0; i < count; i++)
        intersect(direction, spheres, i, &hit);

    float shade = 0.0f;
    if (hit.sphere >= 0) {
        Sphere sphere = spheres[hit.sphere];
        float3 normal = (hit.distance * direction - centre_of(sphere)) / sphere.radius;
        shade = sphere.albedo * (0.1f + fmax(dot(normal, (float3)(0.48f, -0.6f, -0.64f)), 0.0f));
    }
    image[y * width + x] = shade;
}

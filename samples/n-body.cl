typedef struct Body {
    float3 position, velocity;
} Body;

/* Each work-item moves one body, under the pull of all. Together they weigh 1. `softening` keeps
 * the pull of a near body finite, and a body's pull on itself is then zero. */
kernel void advance(global const Body *before, global Body *after, float time_step, float softening)
{
    uint count = get_global_size(0);
    Body body = before[get_global_id(0)];
    float3 pull = 0;
    for (uint other = 0; other < count; other++) {
        float3 offset = before[other].position - body.position;
        float nearness = rsqrt(dot(offset, offset) + softening);
        pull += offset * (nearness * nearness * nearness);
    }
    body.velocity += pull * (time_step / count);
    body.position += body.velocity * time_step;
    after[get_global_id(0)] = body;
}

// Walks one price path for each work-item, and gives the payoff of an option on its average.
float next_uniform(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return ((*state >> 9) + 0.5f) * 0x1p-23f;
}

__kernel void monte_carlo(__global const uint *seeds, __global float *payoffs, int steps,
                          float drift, float spread, float strike)
{
    size_t path = get_global_id(0);
    uint state = seeds[path];
    float price = 1.0f, total = 0.0f;
    for (int step = 0; step < steps; step++) {
        float radius = sqrt(-2.0f * log(next_uniform(&state)));
        float normal = radius * cos(2.0f * M_PI_F * next_uniform(&state));
        price *= exp(drift + spread * normal);
        total += price;
    }
    payoffs[path] = fmax(total / steps - strike, 0.0f);
}

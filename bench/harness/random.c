/* Reproducible inputs. */
#include "random.h"

static uint64_t counter;

uint64_t scramble(uint64_t x)
{
    x *= 0x9e3779b97f4a7c15u;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93u;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93u;
    return x ^ (x >> 32);
}

void random_reset(void)
{
    counter = 0x5eed00000000u;
}

uint32_t random_u32(void)
{
    return (uint32_t)scramble(++counter);
}

uint32_t random_below(uint32_t bound)
{
    return (uint32_t)(((uint64_t)random_u32() * bound) >> 32);
}

float random_float(float low, float high)
{
    return low + (high - low) * ((float)(random_u32() >> 8) * 0x1p-24f);
}

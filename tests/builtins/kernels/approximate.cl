// The native functions, and those of -cl-fast-relaxed-math, against the double ones.
#include "check.h"

// x covers the interval.
#define FOR_X(low, high) \
    for (float x = low + (high - low) * ITEM / 4096.0f; x < high; x += (high - low) / 64.0f)

#define NEAR(value, exact, tolerance) (fabs(value - exact) <= (tolerance))
#define RELATIVELY_NEAR(value, exact, tolerance) NEAR(value, exact, fabs(exact) * (tolerance))

// NVIDIA's special function unit reduces an angle with only a float's precision, and the error of
// its logarithm is absolute.
#ifdef cl_nv_pragma_unroll
#define SINE_ERROR 0x1p-15
#define POWER_ERROR 0x1p-16
#else
#define SINE_ERROR 0x1p-21
#define POWER_ERROR 0x1p-18
#endif

TEST(trigonometry)
{
    FOR_X(-100, 100) {
        float2 cosines, sines = sincos((float2)(x, -x), &cosines);
        CHECK(NEAR(native_sin(x), sin((double)x), SINE_ERROR));
        CHECK(NEAR(native_cos(x), cos((double)x), SINE_ERROR));
        CHECK(NEAR(sin(x), sin((double)x), SINE_ERROR) && NEAR(sines.y, -sin((double)x), SINE_ERROR));
        CHECK(NEAR(cos(x), cos((double)x), SINE_ERROR) && NEAR(cosines.y, cos((double)x), SINE_ERROR));
    }
    FOR_X(-1, 1) {
        CHECK(NEAR(tan(x), tan((double)x), 8 * SINE_ERROR));
    }
    CHECK(native_cos(VARYING(float, 0)) == 1 && fabs(native_sin(VARYING(float, 1e30f))) < 1.01f);
}

// The error may be absolute near 1.
#define LOG_IS_NEAR(value, exact) NEAR(value, exact, 0x1p-21 * fmax(fabs(exact), 1.0))

TEST(logarithms)
{
    FOR_X(-30, 30) {
        float power = exp2(x);
        CHECK(LOG_IS_NEAR(native_log2(power), log2((double)power)));
        CHECK(LOG_IS_NEAR(native_log(power), log((double)power)));
        CHECK(LOG_IS_NEAR(native_log10(power), log10((double)power)));
        CHECK(LOG_IS_NEAR(log2(power), log2((double)power)));
        CHECK(LOG_IS_NEAR(log(power), log((double)power)));
    }
    CHECK(native_log(VARYING(float, 1)) == 0 && native_log2(VARYING(float, 8)) == 3);
}

TEST(powers)
{
    FOR_X(-30, 30) {
        CHECK(RELATIVELY_NEAR(native_exp2(x), exp2((double)x), 0x1p-21));
        CHECK(RELATIVELY_NEAR(native_exp(x), exp((double)x), 0x1p-18));
        CHECK(RELATIVELY_NEAR(native_exp10(x), exp10((double)x), 0x1p-16));
        CHECK(RELATIVELY_NEAR(exp(x), exp((double)x), (3 + floor(fabs(2 * x))) * 0x1p-23));
        CHECK(RELATIVELY_NEAR(exp10(x), exp10((double)x), 0x1p-16));
        CHECK(RELATIVELY_NEAR(native_powr(1.5f, x), pow(1.5, (double)x), POWER_ERROR));
        CHECK(RELATIVELY_NEAR(pow(-1.5f, rint(x)), pow(-1.5, (double)rint(x)), POWER_ERROR));
    }
    CHECK(native_exp(VARYING(float, -1000)) == 0);
    CHECK(pow(VARYING(float, 0), VARYING(float, 1.5f)) == 0);
}

/* Printed by ../coefficients.py. Do not edit. */
#ifndef CLEAT_BUILTINS_MATH_COEFFICIENTS_H
#define CLEAT_BUILTINS_MATH_COEFFICIENTS_H

#include "builtins/math/arithmetic.h"

#define LN2_1_float (0x1.62e4p-1f)
#define LN2_2_float (0x1.7f7d1cp-20f)
#define LOG10_2_1_float (0x1.344p-2f)
#define LOG10_2_2_float (0x1.3509f8p-18f)
#define TWO_LOG2E_1_float (0x1.715476p+1f)
#define TWO_LOG2E_2_float (0x1.4ae0cp-25f)
#define THIRD_1_float (0x1.555556p-2f)
#define THIRD_2_float (-0x1.555556p-27f)
#define HALF_PI_1_float (0x1.921fb6p+0f)
#define HALF_PI_2_float (-0x1.777a5cp-25f)
#define QUADRANT_1_float (0x1.921fb4p+0f)
#define QUADRANT_2_float (0x1.4442dp-24f)
#define QUADRANT_3_float (0x1.84698ap-48f)
#define LOG_PI_1_float (0x1.250d04p+0f)
#define LOG_PI_2_float (0x1.1cf438p-25f)
#define STIRLING_1_float (0x1.acfe3ap-2f)

/* The bits of 2 / pi, starting with one word before the point. */
static constant uint two_over_pi_float[] = {0x00000000, 0xA2F9836E, 0x4E441529, 0xFC2757D1,
                                            0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB};

#define LN2_1_double (0x1.62e42fefa38p-1)
#define LN2_2_double (0x1.ef35793c7673p-45)
#define LOG10_2_1_double (0x1.34413509f78p-2)
#define LOG10_2_2_double (0x1.fef311f12b358p-46)
#define TWO_LOG2E_1_double (0x1.71547652b82fep+1)
#define TWO_LOG2E_2_double (0x1.777d0ffda0d24p-55)
#define THIRD_1_double (0x1.5555555555555p-2)
#define THIRD_2_double (0x1.5555555555555p-56)
#define HALF_PI_1_double (0x1.921fb54442d18p+0)
#define HALF_PI_2_double (0x1.1a62633145c07p-54)
#define QUADRANT_1_double (0x1.921fb54442d18p+0)
#define QUADRANT_2_double (0x1.1a62633145c06p-54)
#define QUADRANT_3_double (0x1.c1cd129024e09p-107)
#define LOG_PI_1_double (0x1.250d048e7a1bdp+0)
#define LOG_PI_2_double (0x1.7abf2ad8d5088p-57)
#define STIRLING_1_double (0x1.acfe390c97d69p-2)

/* The bits of 2 / pi, starting with one word before the point. */
static constant ulong two_over_pi_double[] = {
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
    0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};

#define SHORT_HALF_PI_LIMIT 0x1p+20f
#define SHORT_HALF_PI_1_double (0x1.921fb544p+0)
#define SHORT_HALF_PI_2_double (0x1.0b4611a6p-34)
#define SHORT_HALF_PI_3_double (0x1.3198a2ep-69)
#define SHORT_HALF_PI_4_double (0x1.b839a252049c1p-104)
#define SHORT_PI_1_float (0x1.92p+1f)
#define SHORT_PI_2_float (0x1.fb5444p-11f)

/* (e^x - 1) / x, from -0.347 to 0.347. Error 2^-28.0. */
HELPER float exp_polynomial(float x)
{
    float sum = 0x1.684fe4p-10f;
    sum = multiply_add(sum, x, 0x1.123bfp-7f);
    sum = multiply_add(sum, x, 0x1.555b9ap-5f);
    sum = multiply_add(sum, x, 0x1.55548ep-3f);
    sum = multiply_add(sum, x, 0x1.fffff8p-2f);
    sum = multiply_add(sum, x, 0x1p+0f);
    return sum;
}

/* (e^x - 1) / x, from -0.347 to 0.347. Error 2^-57.6. */
HELPER double exp_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.28b0d4566b2bbp-22;
    odd = multiply_add(odd, square, 0x1.a01995e460d9dp-16);
    odd = multiply_add(odd, square, 0x1.6c16c185f760fp-10);
    odd = multiply_add(odd, square, 0x1.555555554fe4p-5);
    odd = multiply_add(odd, square, 0x1.000000000000cp-1);
    double even = 0x1.adfa45d221166p-26;
    even = multiply_add(even, square, 0x1.71ded720eda62p-19);
    even = multiply_add(even, square, 0x1.a01a014dbc99ep-13);
    even = multiply_add(even, square, 0x1.111111112119bp-7);
    even = multiply_add(even, square, 0x1.5555555555515p-3);
    return multiply_add(multiply_add(even, x, odd), x, 0x1p+0);
}

/* (2^x - 1) / x, from -0.5 to 0.5. Error 2^-28.1. */
HELPER float exp2_polynomial(float x)
{
    float sum = 0x1.3f906cp-13f;
    sum = multiply_add(sum, x, 0x1.5f0a66p-10f);
    sum = multiply_add(sum, x, 0x1.3b30bp-7f);
    sum = multiply_add(sum, x, 0x1.c6af78p-5f);
    sum = multiply_add(sum, x, 0x1.ebfbd8p-3f);
    sum = multiply_add(sum, x, 0x1.62e43p-1f);
    return sum;
}

/* (2^x - 1) / x, from -0.5 to 0.5. Error 2^-57.3. */
HELPER double exp2_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.e61c1058a1947p-28;
    odd = multiply_add(odd, square, 0x1.62bfc71ea7788p-20);
    odd = multiply_add(odd, square, 0x1.4309130f139cbp-13);
    odd = multiply_add(odd, square, 0x1.3b2ab6fb9ffb3p-7);
    odd = multiply_add(odd, square, 0x1.ebfbdff82c5a5p-3);
    double even = 0x1.e9471c875b804p-32;
    even = multiply_add(even, square, 0x1.b5253f6036401p-24);
    even = multiply_add(even, square, 0x1.ffcbfc595bcf6p-17);
    even = multiply_add(even, square, 0x1.5d87fe78a111cp-10);
    even = multiply_add(even, square, 0x1.c6b08d704a122p-5);
    return multiply_add(multiply_add(even, x, odd), x, 0x1.62e42fefa39efp-1);
}

/* (10^x - 1) / x, from -0.151 to 0.151. Error 2^-28.3. */
HELPER float exp10_polynomial(float x)
{
    float sum = 0x1.a48ccep-3f;
    sum = multiply_add(sum, x, 0x1.156bcap-1f);
    sum = multiply_add(sum, x, 0x1.2bdbe2p+0f);
    sum = multiply_add(sum, x, 0x1.046f9ap+1f);
    sum = multiply_add(sum, x, 0x1.535248p+1f);
    sum = multiply_add(sum, x, 0x1.26bb1cp+1f);
    return sum;
}

/* (10^x - 1) / x, from -0.151 to 0.151. Error 2^-57.2. */
HELPER double exp10_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.2f75401701eefp-10;
    odd = multiply_add(odd, square, 0x1.41165da321517p-6);
    odd = multiply_add(odd, square, 0x1.a7ed70a259b8ap-3);
    odd = multiply_add(odd, square, 0x1.2bd7609fd4d72p+0);
    odd = multiply_add(odd, square, 0x1.53524c73cea78p+1);
    double even = 0x1.f76a46ffdc811p-13;
    even = multiply_add(even, square, 0x1.4899e041641fbp-8);
    even = multiply_add(even, square, 0x1.16e4deeb6fdfdp-4);
    even = multiply_add(even, square, 0x1.1429ffd21f9bap-1);
    even = multiply_add(even, square, 0x1.0470591de2b48p+1);
    return multiply_add(multiply_add(even, x, odd), x, 0x1.26bb1bbb55516p+1);
}

/* (e^x - 1) / x, from -0.0442 to 0.0442. Error 2^-58.0. */
HELPER double short_exp_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.6c1d061f1c637p-10;
    odd = multiply_add(odd, square, 0x1.55555546b57b5p-5);
    odd = multiply_add(odd, square, 0x1.0000000000138p-1);
    double even = 0x1.a01904c4b1612p-13;
    even = multiply_add(even, square, 0x1.1111111e3d3b5p-7);
    even = multiply_add(even, square, 0x1.555555555526fp-3);
    return multiply_add(multiply_add(even, x, odd), x, 0x1p+0);
}

/* (2^x - 1) / x, from -0.0638 to 0.0638. Error 2^-57.9. */
HELPER double short_exp2_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.430ea29cfefc5p-13;
    odd = multiply_add(odd, square, 0x1.3b2ab6ee24c73p-7);
    odd = multiply_add(odd, square, 0x1.ebfbdff82c7e6p-3);
    double even = 0x1.ffda944e88518p-17;
    even = multiply_add(even, square, 0x1.5d87fe4a0e2b6p-10);
    even = multiply_add(even, square, 0x1.c6b08d704b026p-5);
    return multiply_add(multiply_add(even, x, odd), x, 0x1.62e42fefa39efp-1);
}

/* (10^x - 1) / x, from -0.0192 to 0.0192. Error 2^-57.8. */
HELPER double short_exp10_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.a7f4bce345674p-3;
    odd = multiply_add(odd, square, 0x1.2bd7609301157p+0);
    odd = multiply_add(odd, square, 0x1.53524c73cec06p+1);
    double even = 0x1.16cbeb5ce880bp-4;
    even = multiply_add(even, square, 0x1.142a006c832dp-1);
    even = multiply_add(even, square, 0x1.0470591de0b54p+1);
    return multiply_add(multiply_add(even, x, odd), x, 0x1.26bb1bbb55516p+1);
}

/* (2^x - 1) / x, from -0.5 to 0.5. Error 2^-23.3. */
HELPER float rough_exp2_polynomial(float x)
{
    float sum = 0x1.5ac9b2p-10f;
    sum = multiply_add(sum, x, 0x1.3cec1ap-7f);
    sum = multiply_add(sum, x, 0x1.c6b9e8p-5f);
    sum = multiply_add(sum, x, 0x1.ebf9b6p-3f);
    sum = multiply_add(sum, x, 0x1.62e426p-1f);
    return sum;
}

/* (e^x - 1 - x) / x^2, from -0.347 to 0.347. Error 2^-31.0. */
HELPER float expm1_polynomial(float x)
{
    float sum = 0x1.9e0812p-13f;
    sum = multiply_add(sum, x, 0x1.6d4388p-10f);
    sum = multiply_add(sum, x, 0x1.111308p-7f);
    sum = multiply_add(sum, x, 0x1.5554fp-5f);
    sum = multiply_add(sum, x, 0x1.555554p-3f);
    sum = multiply_add(sum, x, 0x1p-1f);
    return sum;
}

/* (e^x - 1 - x) / x^2, from -0.347 to 0.347. Error 2^-61.5. */
HELPER double expm1_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.af5f5e1bfc32ap-26;
    odd = multiply_add(odd, square, 0x1.71ddf7f822582p-19);
    odd = multiply_add(odd, square, 0x1.a01a01b00a52p-13);
    odd = multiply_add(odd, square, 0x1.111111110f64bp-7);
    odd = multiply_add(odd, square, 0x1.5555555555559p-3);
    double even = 0x1.1f107d14a1626p-29;
    even = multiply_add(even, square, 0x1.27e51969ca95fp-22);
    even = multiply_add(even, square, 0x1.a01a018b482d1p-16);
    even = multiply_add(even, square, 0x1.6c16c16c1b327p-10);
    even = multiply_add(even, square, 0x1.555555555554cp-5);
    return multiply_add(multiply_add(even, x, odd), x, 0x1p-1);
}

/* (sinh(r) / r - 1) / x, for x = r * r, from 0 to 1. Error 2^-25.3. */
HELPER float sinh_polynomial(float x)
{
    float sum = 0x1.ab3fdp-13f;
    sum = multiply_add(sum, x, 0x1.10f768p-7f);
    sum = multiply_add(sum, x, 0x1.555598p-3f);
    return sum;
}

/* (sinh(r) / r - 1) / x, for x = r * r, from 0 to 1. Error 2^-61.5. */
HELPER double sinh_polynomial(double x)
{
    double sum = 0x1.b52ea7510497dp-41;
    sum = multiply_add(sum, x, 0x1.6118dfb2fe615p-33);
    sum = multiply_add(sum, x, 0x1.ae646b4cd4e38p-26);
    sum = multiply_add(sum, x, 0x1.71de3a4056daap-19);
    sum = multiply_add(sum, x, 0x1.a01a01a0318d3p-13);
    sum = multiply_add(sum, x, 0x1.111111111104p-7);
    sum = multiply_add(sum, x, 0x1.5555555555556p-3);
    return sum;
}

/* (log(1 + x) - x) / x^2, from -0.293 to 0.414. Error 2^-27.7. */
HELPER float log1p_polynomial(float x)
{
    float sum = -0x1.325abp-4f;
    sum = multiply_add(sum, x, 0x1.06b52p-3f);
    sum = multiply_add(sum, x, -0x1.0fa384p-3f);
    sum = multiply_add(sum, x, 0x1.22b8bep-3f);
    sum = multiply_add(sum, x, -0x1.5422bp-3f);
    sum = multiply_add(sum, x, 0x1.99a016p-3f);
    sum = multiply_add(sum, x, -0x1.000432p-2f);
    sum = multiply_add(sum, x, 0x1.555558p-2f);
    sum = multiply_add(sum, x, -0x1.fffff8p-2f);
    return sum;
}

/* (log2(1 + x) / x - log2(e)) / x, from -0.293 to 0.414. Error 2^-26.0. */
HELPER float log2p1_polynomial(float x)
{
    float sum = -0x1.8d378cp-4f;
    sum = multiply_add(sum, x, 0x1.6e86a8p-3f);
    sum = multiply_add(sum, x, -0x1.8bd014p-3f);
    sum = multiply_add(sum, x, 0x1.a613c6p-3f);
    sum = multiply_add(sum, x, -0x1.ea7dc2p-3f);
    sum = multiply_add(sum, x, 0x1.2762d8p-2f);
    sum = multiply_add(sum, x, -0x1.715b1ap-2f);
    sum = multiply_add(sum, x, 0x1.ec714ep-2f);
    sum = multiply_add(sum, x, -0x1.71547p-1f);
    return sum;
}

/* log2(1 + x) / x, from -0.293 to 0.414. Error 2^-22.3. */
HELPER float rough_log2p1_polynomial(float x)
{
    float sum = -0x1.228636p-3f;
    sum = multiply_add(sum, x, 0x1.db98d6p-3f);
    sum = multiply_add(sum, x, -0x1.fec3e8p-3f);
    sum = multiply_add(sum, x, 0x1.26401p-2f);
    sum = multiply_add(sum, x, -0x1.70dd86p-2f);
    sum = multiply_add(sum, x, 0x1.ec74b6p-2f);
    sum = multiply_add(sum, x, -0x1.71552ep-1f);
    sum = multiply_add(sum, x, 0x1.715476p+0f);
    return sum;
}

/* (2 * atanh(r) / r - 2) / x, for x = r * r, from 0 to 0.0294. Error 2^-59.4. */
HELPER double twice_atanh_polynomial(double x)
{
    double sum = 0x1.2f0b96857276dp-3;
    sum = multiply_add(sum, x, 0x1.39a108cae2047p-3);
    sum = multiply_add(sum, x, 0x1.746646d7fcebcp-3);
    sum = multiply_add(sum, x, 0x1.c71c51dbbbd75p-3);
    sum = multiply_add(sum, x, 0x1.2492494235b74p-2);
    sum = multiply_add(sum, x, 0x1.999999997f77cp-2);
    sum = multiply_add(sum, x, 0x1.5555555555594p-1);
    return sum;
}

/* (atanh(r) / r - 1) / x, for x = r * r, from 0 to 0.0294. Error 2^-30.2. */
HELPER float atanh_polynomial(float x)
{
    float sum = 0x1.31df9ep-3f;
    sum = multiply_add(sum, x, 0x1.995edcp-3f);
    sum = multiply_add(sum, x, 0x1.55557ap-2f);
    return sum;
}

/* (atanh(r) / r - 1) / x, for x = r * r, from 0 to 0.00181. Error 2^-69.2. */
HELPER double short_atanh_polynomial(double x)
{
    double sum = 0x1.760c2b36eae5dp-4;
    sum = multiply_add(sum, x, 0x1.c71b96be6dd08p-4);
    sum = multiply_add(sum, x, 0x1.2492493dd4777p-3);
    sum = multiply_add(sum, x, 0x1.99999999970e6p-3);
    sum = multiply_add(sum, x, 0x1.5555555555556p-2);
    return sum;
}

/* (atanh(r) / r - 1 - x / 3) / x^2, for x = r * r, from 0 to 0.0294. Error 2^-66.2. */
HELPER double fine_atanh_polynomial(double x)
{
    double sum = 0x1.0e577c1dad70ap-4;
    sum = multiply_add(sum, x, 0x1.0f7d798d40f85p-4);
    sum = multiply_add(sum, x, 0x1.3b1f0977f886bp-4);
    sum = multiply_add(sum, x, 0x1.745ce92d82376p-4);
    sum = multiply_add(sum, x, 0x1.c71c722fc00a7p-4);
    sum = multiply_add(sum, x, 0x1.2492492455e26p-3);
    sum = multiply_add(sum, x, 0x1.9999999999b44p-3);
    return sum;
}

/* (sin(r) / r - 1) / x, for x = r * r, from 0 to 0.693. Error 2^-27.3. */
HELPER float sin_polynomial(float x)
{
    float sum = -0x1.986686p-13f;
    sum = multiply_add(sum, x, 0x1.11048ep-7f);
    sum = multiply_add(sum, x, -0x1.55553ep-3f);
    return sum;
}

/* (sin(r) / r - 1) / x, for x = r * r, from 0 to 0.618. Error 2^-57.9. */
HELPER double sin_polynomial(double x)
{
    double sum = 0x1.5d8d16251620fp-33;
    sum = multiply_add(sum, x, -0x1.ae5e50f2faccp-26);
    sum = multiply_add(sum, x, 0x1.71de355b2533p-19);
    sum = multiply_add(sum, x, -0x1.a01a019bee91cp-13);
    sum = multiply_add(sum, x, 0x1.111111110f74bp-7);
    sum = multiply_add(sum, x, -0x1.5555555555548p-3);
    return sum;
}

/* (cos(r) - 1) / x, for x = r * r, from 0 to 0.693. Error 2^-31.9. */
HELPER float cos_polynomial(float x)
{
    float sum = 0x1.99062p-16f;
    sum = multiply_add(sum, x, -0x1.6c08d2p-10f);
    sum = multiply_add(sum, x, 0x1.555544p-5f);
    sum = multiply_add(sum, x, -0x1p-1f);
    return sum;
}

/* (cos(r) - 1) / x, for x = r * r, from 0 to 0.693. Error 2^-62.5. */
HELPER double cos_polynomial(double x)
{
    double sum = -0x1.8f23efc71a6ddp-37;
    sum = multiply_add(sum, x, 0x1.1ee8d4a769e3ep-29);
    sum = multiply_add(sum, x, -0x1.27e4f65d07dacp-22);
    sum = multiply_add(sum, x, 0x1.a01a019a44df7p-16);
    sum = multiply_add(sum, x, -0x1.6c16c16c13773p-10);
    sum = multiply_add(sum, x, 0x1.555555555553fp-5);
    sum = multiply_add(sum, x, -0x1p-1);
    return sum;
}

/* (sin(r) / r - 1) / x, for x = r * r, from 0 to 2.47. Error 2^-27.3. */
HELPER float wide_sin_polynomial(float x)
{
    float sum = 0x1.5dc94p-19f;
    sum = multiply_add(sum, x, -0x1.9f70f2p-13f);
    sum = multiply_add(sum, x, 0x1.110edap-7f);
    sum = multiply_add(sum, x, -0x1.55554cp-3f);
    return sum;
}

/* (cos(r) - 1) / x, for x = r * r, from 0 to 2.47. Error 2^-24.2. */
HELPER float wide_cos_polynomial(float x)
{
    float sum = 0x1.85186p-16f;
    sum = multiply_add(sum, x, -0x1.6b38bap-10f);
    sum = multiply_add(sum, x, 0x1.554faep-5f);
    sum = multiply_add(sum, x, -0x1.ffffd2p-2f);
    return sum;
}

/* (asin(r) / r - 1) / x, for x = r * r, from 0 to 0.25. Error 2^-27.6. */
HELPER float asin_polynomial(float x)
{
    float sum = 0x1.58f46p-5f;
    sum = multiply_add(sum, x, 0x1.8caecep-6f);
    sum = multiply_add(sum, x, 0x1.747212p-5f);
    sum = multiply_add(sum, x, 0x1.330246p-4f);
    sum = multiply_add(sum, x, 0x1.5555c8p-3f);
    return sum;
}

/* (asin(r) / r - 1) / x, for x = r * r, from 0 to 0.25. Error 2^-55.8. */
HELPER double asin_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.04975b2137fa3p-5;
    odd = multiply_add(odd, square, 0x1.3e5cdb40af60fp-6);
    odd = multiply_add(odd, square, 0x1.8e7ce740fc94ep-7);
    odd = multiply_add(odd, square, 0x1.1c6b575742861p-6);
    odd = multiply_add(odd, square, 0x1.f1c72bdb3836fp-6);
    odd = multiply_add(odd, square, 0x1.333333336d0c6p-4);
    double even = -0x1.075a90079030dp-6;
    even = multiply_add(even, square, 0x1.ae2946e15bc09p-8);
    even = multiply_add(even, square, 0x1.c70876a6feda2p-7);
    even = multiply_add(even, square, 0x1.6e89fd4d337c6p-6);
    even = multiply_add(even, square, 0x1.6db6db438bf1dp-5);
    return multiply_add(multiply_add(even, x, odd), x, 0x1.5555555555399p-3);
}

/* (atan(r) / r - 1) / x, for x = r * r, from 0 to 1. Error 2^-25.6. */
HELPER float atan_polynomial(float x)
{
    float sum = 0x1.747062p-9f;
    sum = multiply_add(sum, x, -0x1.06f59p-6f);
    sum = multiply_add(sum, x, 0x1.5dbd24p-5f);
    sum = multiply_add(sum, x, -0x1.338896p-4f);
    sum = multiply_add(sum, x, 0x1.b40856p-4f);
    sum = multiply_add(sum, x, -0x1.22ef6ap-3f);
    sum = multiply_add(sum, x, 0x1.99759cp-3f);
    sum = multiply_add(sum, x, -0x1.5554cap-2f);
    return sum;
}

/* (atan(r) / r - 1) / x, for x = r * r, from 0 to 1. Error 2^-57.3. */
HELPER double atan_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.af3c2a9a965ccp-17;
    odd = multiply_add(odd, square, 0x1.aac07ebff3d86p-11);
    odd = multiply_add(odd, square, 0x1.d14dfd9d85a16p-8);
    odd = multiply_add(odd, square, 0x1.65cb8622058a2p-6);
    odd = multiply_add(odd, square, 0x1.2b8aa9f506f5cp-5);
    odd = multiply_add(odd, square, 0x1.82bb6365a8f4dp-5);
    odd = multiply_add(odd, square, 0x1.e1b97f3da4f64p-5);
    odd = multiply_add(odd, square, 0x1.3b1360a94707cp-4);
    odd = multiply_add(odd, square, 0x1.c71c7177f1d86p-4);
    odd = multiply_add(odd, square, 0x1.9999999994b2ap-3);
    double even = -0x1.37417a0ff51ecp-13;
    even = multiply_add(even, square, -0x1.73a83b984ef2fp-9);
    even = multiply_add(even, square, -0x1.c2ff51fdfd16cp-7);
    even = multiply_add(even, square, -0x1.e7f86ec5a95ebp-6);
    even = multiply_add(even, square, -0x1.5952abd1e9b9ep-5);
    even = multiply_add(even, square, -0x1.ae55096997cb9p-5);
    even = multiply_add(even, square, -0x1.110e21d2aa6f8p-4);
    even = multiply_add(even, square, -0x1.745d112838a0ep-4);
    even = multiply_add(even, square, -0x1.249249235b8ddp-3);
    return multiply_add(multiply_add(even, x, odd), x, -0x1.555555555551dp-2);
}

/* (atan(r) / r - 1) / x, for x = r * r, from 0 to 0.172. Error 2^-59.3. */
HELPER double short_atan_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.378ac686b4edbp-5;
    odd = multiply_add(odd, square, 0x1.df0811757e3d1p-5);
    odd = multiply_add(odd, square, 0x1.3b110c83648ccp-4);
    odd = multiply_add(odd, square, 0x1.c71c70deb7baep-4);
    odd = multiply_add(odd, square, 0x1.99999999954aap-3);
    double even = -0x1.24cd891f8428p-6;
    even = multiply_add(even, square, -0x1.9cb3d30c1f2dcp-5);
    even = multiply_add(even, square, -0x1.10eb31c52198fp-4);
    even = multiply_add(even, square, -0x1.745cf819de871p-4);
    even = multiply_add(even, square, -0x1.24924922989d7p-3);
    return multiply_add(multiply_add(even, x, odd), x, -0x1.555555555553bp-2);
}

/* erf(r) / r, for x = r * r, from 0 to 1. Error 2^-24.2. */
HELPER float erf_polynomial(float x)
{
    float sum = -0x1.2652d4p-11f;
    sum = multiply_add(sum, x, 0x1.41f6bep-8f);
    sum = multiply_add(sum, x, -0x1.b58fc4p-6f);
    sum = multiply_add(sum, x, 0x1.ce072ep-4f);
    sum = multiply_add(sum, x, -0x1.81265ep-2f);
    sum = multiply_add(sum, x, 0x1.20dd74p+0f);
    return sum;
}

/* erf(r) / r, for x = r * r, from 0 to 1. Error 2^-56.1. */
HELPER double erf_polynomial(double x)
{
    double square = x * x;
    double odd = -0x1.aadfed8c5cab7p-31;
    odd = multiply_add(odd, square, -0x1.5bfb9f8386962p-23);
    odd = multiply_add(odd, square, -0x1.f4ca130bd4b37p-17);
    odd = multiply_add(odd, square, -0x1.c02db00a4932ep-11);
    odd = multiply_add(odd, square, -0x1.b82ce311eba5fp-6);
    odd = multiply_add(odd, square, -0x1.812746b0379b1p-2);
    double even = 0x1.d6d1129df1c7dp-27;
    even = multiply_add(even, square, 0x1.b97dc7cd14904p-20);
    even = multiply_add(even, square, 0x1.f9a2b66c1a28p-14);
    even = multiply_add(even, square, 0x1.565bccf79918cp-8);
    even = multiply_add(even, square, 0x1.ce2f21a04082ep-4);
    return multiply_add(multiply_add(even, x, odd), x, 0x1.20dd750429b6dp+0);
}

/* log2(erfc(x)), from 1 to 4. Error 2^-25.4. */
HELPER float log2_erfc_polynomial(float x)
{
    float sum = -0x1.b4c4bcp-10f;
    sum = multiply_add(sum, x, 0x1.5e1596p-6f);
    sum = multiply_add(sum, x, -0x1.0628c6p-3f);
    sum = multiply_add(sum, x, -0x1.e358dap-1f);
    sum = multiply_add(sum, x, -0x1.9cbcbcp+0f);
    sum = multiply_add(sum, x, -0x1.f48218p-9f);
    return sum;
}

/* log2(erfc(x + 2)), from -1 to 4. Error 2^-56.4. */
HELPER double log2_erfc_polynomial(double x)
{
    double square = x * x;
    double odd = -0x1.e5618dccdb9f3p-38;
    odd = multiply_add(odd, square, -0x1.c601b4643c9d1p-34);
    odd = multiply_add(odd, square, 0x1.02a0b874028adp-28);
    odd = multiply_add(odd, square, 0x1.6583e6f511302p-24);
    odd = multiply_add(odd, square, 0x1.3b96c2dc36c14p-22);
    odd = multiply_add(odd, square, -0x1.f5301627cf117p-16);
    odd = multiply_add(odd, square, -0x1.14fd2b230f212p-10);
    odd = multiply_add(odd, square, -0x1.85301a362fe4ep-6);
    odd = multiply_add(odd, square, -0x1.97f093d6590cep+2);
    double even = 0x1.cb98dc6b07789p-35;
    even = multiply_add(even, square, -0x1.940d16f98de0ep-32);
    even = multiply_add(even, square, -0x1.5adfa35bdef77p-26);
    even = multiply_add(even, square, -0x1.0c3f2b95e96bdp-22);
    even = multiply_add(even, square, 0x1.7a02e289e3f7cp-19);
    even = multiply_add(even, square, 0x1.9962a03fe1b54p-13);
    even = multiply_add(even, square, 0x1.519c099ac91e1p-8);
    even = multiply_add(even, square, -0x1.552b38b78265dp+0);
    return multiply_add(multiply_add(even, x, odd), x, -0x1.ef5bbc912e9dep+2);
}

/* (erfc(r) * e^(r * r) / (1 - q) - 1) / q, for q = r / (r + 2) = (x + 1) / 2, from -1 to 0.68.
 * Error 2^-25.8. */
HELPER float erfc_polynomial(float x)
{
    float square = x * x;
    float odd = 0x1.232c5cp-14f;
    odd = multiply_add(odd, square, -0x1.29c264p-11f);
    odd = multiply_add(odd, square, 0x1.b38cfp-9f);
    odd = multiply_add(odd, square, -0x1.93f94ap-6f);
    odd = multiply_add(odd, square, 0x1.2a3f2ap-2f);
    float even = -0x1.2ab86cp-16f;
    even = multiply_add(even, square, -0x1.18ad64p-12f);
    even = multiply_add(even, square, 0x1.9d57aap-9f);
    even = multiply_add(even, square, -0x1.822d3ap-7f);
    return multiply_add(multiply_add(even, x, odd), x, -0x1.f4f31cp-1f);
}

/* (erfc(r) * e^(r * r) / (1 - q) - 1) / q, for q = r / (r + 2) = (x + 1) / 2, from -1 to 0.866.
 * Error 2^-55.7. */
HELPER double erfc_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.192fab6dce754p-30;
    odd = multiply_add(odd, square, -0x1.971d286987ae7p-27);
    odd = multiply_add(odd, square, 0x1.9d3db2712d31ap-25);
    odd = multiply_add(odd, square, -0x1.cfa7225f04ffdp-25);
    odd = multiply_add(odd, square, -0x1.4e92b72705769p-22);
    odd = multiply_add(odd, square, 0x1.c70904c385301p-20);
    odd = multiply_add(odd, square, -0x1.9d05e16d5401dp-19);
    odd = multiply_add(odd, square, -0x1.224cdf78a173cp-17);
    odd = multiply_add(odd, square, 0x1.aa6f5e604c455p-14);
    odd = multiply_add(odd, square, -0x1.385b8d0d3155bp-11);
    odd = multiply_add(odd, square, 0x1.b4bfd691d2d0ep-9);
    odd = multiply_add(odd, square, -0x1.93fdf28109fa5p-6);
    odd = multiply_add(odd, square, 0x1.2a3f2c40b0237p-2);
    double even = -0x1.bc9edb5c53ec5p-31;
    even = multiply_add(even, square, -0x1.51e0942a0acb1p-28);
    even = multiply_add(even, square, 0x1.2a8c91fc74a0ap-24);
    even = multiply_add(even, square, -0x1.2759d3febac8bp-22);
    even = multiply_add(even, square, 0x1.52a3d68665355p-22);
    even = multiply_add(even, square, 0x1.057e13fe04783p-19);
    even = multiply_add(even, square, -0x1.b5ab945399f98p-17);
    even = multiply_add(even, square, 0x1.67095f41e771bp-15);
    even = multiply_add(even, square, -0x1.1a45506080bd8p-14);
    even = multiply_add(even, square, -0x1.fa81b27d279cep-13);
    even = multiply_add(even, square, 0x1.9c7d895f4efa6p-9);
    even = multiply_add(even, square, -0x1.8227b33fe1ed8p-7);
    return multiply_add(multiply_add(even, x, odd), x, -0x1.f4f31c95a7114p-1);
}

/* (1 / gamma(1 + x) - 1) / x, from -0.5 to 0.5. Error 2^-62.2. */
HELPER double inverse_gamma_polynomial(double x)
{
    double square = x * x;
    double odd = 0x1.66641d4fa3a16p-28;
    odd = multiply_add(odd, square, -0x1.b9ebf652d28bep-23);
    odd = multiply_add(odd, square, -0x1.4fa994a3cf016p-20);
    odd = multiply_add(odd, square, 0x1.0c8a775e579adp-13);
    odd = multiply_add(odd, square, -0x1.317112c922bcep-10);
    odd = multiply_add(odd, square, -0x1.3b4af2848dc6dp-7);
    odd = multiply_add(odd, square, 0x1.5512320b44009p-3);
    odd = multiply_add(odd, square, -0x1.4fcf4026afa2ep-1);
    double even = 0x1.4e1da42ad847dp-28;
    even = multiply_add(even, square, 0x1.304ad67a01f48p-20);
    even = multiply_add(even, square, -0x1.51cf17e7c3c41p-16);
    even = multiply_add(even, square, -0x1.c364fc17b6353p-13);
    even = multiply_add(even, square, 0x1.d919c5268c1a7p-8);
    even = multiply_add(even, square, -0x1.59af103c3238bp-5);
    even = multiply_add(even, square, -0x1.5815e8fa270cep-5);
    return multiply_add(multiply_add(even, x, odd), x, 0x1.2788cfc6fb619p-1);
}

/* log(gamma(r)) / ((r - 1) * (r - 2)) - 1 / 2, for x = r - 3 / 2, from -0.75 to 1. Error 2^-25.6.
 */
HELPER float log_gamma_polynomial(float x)
{
    float square = x * x;
    float odd = -0x1.b6e9d4p-11f;
    odd = multiply_add(odd, square, -0x1.e5b8ccp-11f);
    odd = multiply_add(odd, square, -0x1.ab76cp-9f);
    odd = multiply_add(odd, square, -0x1.34d64ap-7f);
    odd = multiply_add(odd, square, -0x1.007948p-5f);
    odd = multiply_add(odd, square, -0x1.2aed0ap-3f);
    float even = 0x1.0eca96p-12f;
    even = multiply_add(even, square, 0x1.0ce1fep-10f);
    even = multiply_add(even, square, 0x1.aefca2p-10f);
    even = multiply_add(even, square, 0x1.6b415cp-8f);
    even = multiply_add(even, square, 0x1.12f82ap-6f);
    even = multiply_add(even, square, 0x1.01b02ep-4f);
    return multiply_add(multiply_add(even, x, odd), x, -0x1.146a56p-6f);
}

/* log(gamma(r)) / ((r - 1) * (r - 2)) - 1 / 2, for x = r - 3 / 2, from -0.75 to 1. Error 2^-56.7.
 */
HELPER double log_gamma_polynomial(double x)
{
    double square = x * x;
    double odd = -0x1.0bafb92a924d3p-23;
    odd = multiply_add(odd, square, -0x1.30c8d2fe737f8p-20);
    odd = multiply_add(odd, square, 0x1.311f09b3f2911p-20);
    odd = multiply_add(odd, square, -0x1.e905b62d5e95cp-19);
    odd = multiply_add(odd, square, -0x1.ba6e25968f8f9p-19);
    odd = multiply_add(odd, square, -0x1.6d5a4a4186b41p-17);
    odd = multiply_add(odd, square, -0x1.bb3a2d787a1fbp-16);
    odd = multiply_add(odd, square, -0x1.15f9f4e474673p-14);
    odd = multiply_add(odd, square, -0x1.623a0c8b40eebp-13);
    odd = multiply_add(odd, square, -0x1.cb44aab9a8617p-12);
    odd = multiply_add(odd, square, -0x1.313e8e16adfd4p-10);
    odd = multiply_add(odd, square, -0x1.a503520648856p-9);
    odd = multiply_add(odd, square, -0x1.34dbda150fdcep-7);
    odd = multiply_add(odd, square, -0x1.007aa83ced8dp-5);
    odd = multiply_add(odd, square, -0x1.2aed059bd608dp-3);
    double even = 0x1.60bd12048f6fcp-21;
    even = multiply_add(even, square, 0x1.fa25ca83ba132p-23);
    even = multiply_add(even, square, 0x1.213261d915c4ap-22);
    even = multiply_add(even, square, 0x1.2860d99f9de0ep-18);
    even = multiply_add(even, square, 0x1.64553e6da7922p-18);
    even = multiply_add(even, square, 0x1.25c2096a1e0c1p-16);
    even = multiply_add(even, square, 0x1.5c1cfaa762f02p-15);
    even = multiply_add(even, square, 0x1.bb4d84f9896bp-14);
    even = multiply_add(even, square, 0x1.1c715662b4735p-12);
    even = multiply_add(even, square, 0x1.750b12c979c98p-11);
    even = multiply_add(even, square, 0x1.f814b61eb883ep-10);
    even = multiply_add(even, square, 0x1.64f06656ec972p-8);
    even = multiply_add(even, square, 0x1.1334235271bd2p-6);
    even = multiply_add(even, square, 0x1.01af62a292a36p-4);
    return multiply_add(multiply_add(even, x, odd), x, -0x1.146a4f6b3e6ecp-6);
}

/* r * what Stirling's formula leaves of log(gamma(r)), for x = 1 / r^2, from 0 to 0.0156. Error
 * 2^-33.6. */
HELPER float stirling_polynomial(float x)
{
    float sum = -0x1.69bc3ep-9f;
    sum = multiply_add(sum, x, 0x1.55553cp-4f);
    return sum;
}

/* r * what Stirling's formula leaves of log(gamma(r)), for x = 1 / r^2, from 0 to 0.0156. Error
 * 2^-63.1. */
HELPER double stirling_polynomial(double x)
{
    double sum = -0x1.a58df7fcdac3bp-10;
    sum = multiply_add(sum, x, 0x1.b5ecad99a20d7p-11);
    sum = multiply_add(sum, x, -0x1.380a3b224b58fp-11);
    sum = multiply_add(sum, x, 0x1.a019f47beb664p-11);
    sum = multiply_add(sum, x, -0x1.6c16c169e1e4bp-9);
    sum = multiply_add(sum, x, 0x1.5555555555513p-4);
    return sum;
}

/* The sRGB encoding of x^4, from 0.237 to 1. Error 2^-14.9. */
HELPER float srgb_polynomial(float x)
{
    float sum = -0x1.67f8e2p-4f;
    sum = multiply_add(sum, x, 0x1.64af2ep-2f);
    sum = multiply_add(sum, x, -0x1.49aee4p-1f);
    sum = multiply_add(sum, x, 0x1.4a6e56p+0f);
    sum = multiply_add(sum, x, 0x1.39ccbap-3f);
    sum = multiply_add(sum, x, -0x1.efc862p-5f);
    return sum;
}

#define STEPS 8
#define STEP_BITS 3

/* 2^(j / STEPS) */
static constant double powers_of_two[] = {0x1p+0,
                                          0x1.172b83c7d517bp+0,
                                          0x1.306fe0a31b715p+0,
                                          0x1.4bfdad5362a27p+0,
                                          0x1.6a09e667f3bcdp+0,
                                          0x1.8ace5422aa0dbp+0,
                                          0x1.ae89f995ad3adp+0,
                                          0x1.d5818dcfba487p+0};

/* What rounding took from those, as a share of each. */
static constant double power_corrections[] = {0x0p+0,
                                              -0x1.01b15bc801b15p-55,
                                              0x1.34d753c834d75p-55,
                                              0x1.690ce3c7690cep-56,
                                              -0x1.3b3efbc93b3efp-54,
                                              0x1.db72f3c8db72fp-55,
                                              0x1.c1a773c8c1a77p-55,
                                              0x1.4a3853c74a385p-56};

/* Half of what it added to their logarithms. */
static constant double half_log_errors[] = {0x0p+0,
                                            0x1.01b153c701b15p-56,
                                            -0x1.34d75bc734d75p-56,
                                            -0x1.690cebc6690cep-57,
                                            0x1.3b3ef3c83b3efp-55,
                                            -0x1.db72fbc7db72fp-56,
                                            -0x1.c1a77bc7c1a77p-56,
                                            -0x1.4a385bc64a385p-57};

/* 1 / gamma(1 + x), from -0.5 to 0.5: each coefficient in two parts, from the highest power down.
 * Error 2^-110.2. */
static constant double fine_inverse_gamma[][2] = {
    {-0x1.0b07a8c647f0ep-53, 0x1.0e12b1578303fp-108},
    {0x1.620d9b42e79fap-50, 0x1.841c58f9b5709p-104},
    {-0x1.817e51c6dfe74p-48, 0x1.a46713bbbab24p-102},
    {-0x1.72d06efdb0e42p-46, -0x1.69e67aae43e84p-100},
    {0x1.1f202ef552cf1p-41, 0x1.bd45ed8e44387p-95},
    {-0x1.0423b8cfae5b2p-38, 0x1.9de05c991b2dap-94},
    {0x1.11d0654fcc73cp-37, -0x1.a347d228c2807p-93},
    {0x1.cae76753c5702p-34, 0x1.9bfca8632a1a1p-88},
    {-0x1.44b4cedc7abfep-30, -0x1.4829d51e62199p-84},
    {0x1.57bc3fc38a2bfp-28, 0x1.d1386b54c4a2bp-82},
    {0x1.a44b7ba22c1c2p-28, -0x1.19f41556fc7fbp-82},
    {-0x1.b9986666c22bcp-23, 0x1.7b076d7af1da2p-77},
    {0x1.302509dbc0de5p-20, -0x1.e420f9307f72dp-74},
    {-0x1.4fad41fc34fbap-20, -0x1.f854244f48e9ap-76},
    {-0x1.51ce8af47eabep-16, 0x1.680f962e7e128p-77},
    {0x1.0c8a78cd9f9d2p-13, -0x1.6208dd417b517p-67},
    {-0x1.c364fe6f1563dp-13, 0x1.6726189e8db89p-69},
    {-0x1.317112ce3a2a8p-10, 0x1.0b491b34d045fp-64},
    {0x1.d919c527f60b2p-8, -0x1.a917160297d51p-62},
    {-0x1.3b4af28483e21p-7, -0x1.38dbcfa06571ep-61},
    {-0x1.59af103c34092p-5, -0x1.ef8da023a189p-59},
    {0x1.5512320b43fbep-3, 0x1.77e9bfd85e6a8p-57},
    {-0x1.5815e8fa27048p-5, 0x1.b85ea59bc24afp-60},
    {-0x1.4fcf4026afa2ep-1, 0x1.8a3db7a90c38bp-56},
    {0x1.2788cfc6fb619p-1, -0x1.6cb90701fbfaap-58},
    {0x1p+0, 0x1.e020fd370aec6p-112},
};

/* The linear value of each sRGB code, times 255. */
static constant float srgb_to_linear[] = {
    0x0p+0f,        0x1.3d0722p-4f, 0x1.3d0722p-3f, 0x1.db8ab4p-3f, 0x1.3d0722p-2f, 0x1.8c48eap-2f,
    0x1.db8ab4p-2f, 0x1.15663ep-1f, 0x1.3d0722p-1f, 0x1.64a806p-1f, 0x1.8c48eap-1f, 0x1.b4ec78p-1f,
    0x1.e0013ap-1f, 0x1.06bbc8p+0f, 0x1.1eac6p+0f,  0x1.37d6eap+0f, 0x1.523fdap+0f, 0x1.6deb82p+0f,
    0x1.8ade2ap+0f, 0x1.a91bfap+0f, 0x1.c8a90ep+0f, 0x1.e9896cp+0f, 0x1.05e084p+1f, 0x1.17a9e4p+1f,
    0x1.2a22bcp+1f, 0x1.3d4cfp+1f,  0x1.512a5ap+1f, 0x1.65bccap+1f, 0x1.7b061p+1f,  0x1.9107eep+1f,
    0x1.a7c424p+1f, 0x1.bf3c6ap+1f, 0x1.d77272p+1f, 0x1.f067eap+1f, 0x1.050f3cp+2f, 0x1.124bep+2f,
    0x1.1feaacp+2f, 0x1.2dec7p+2f,  0x1.3c51f4p+2f, 0x1.4b1bfep+2f, 0x1.5a4b54p+2f, 0x1.69e0b8p+2f,
    0x1.79dceap+2f, 0x1.8a40a8p+2f, 0x1.9b0cbp+2f,  0x1.ac41bap+2f, 0x1.bde08p+2f,  0x1.cfe9b8p+2f,
    0x1.e25e16p+2f, 0x1.f53e5p+2f,  0x1.04458ap+3f, 0x1.0e2288p+3f, 0x1.18367cp+3f, 0x1.2281bap+3f,
    0x1.2d0496p+3f, 0x1.37bf68p+3f, 0x1.42b28p+3f,  0x1.4dde36p+3f, 0x1.5942d8p+3f, 0x1.64e0bap+3f,
    0x1.70b82cp+3f, 0x1.7cc98p+3f,  0x1.891504p+3f, 0x1.959b08p+3f, 0x1.a25bdap+3f, 0x1.af57c6p+3f,
    0x1.bc8f1ep+3f, 0x1.ca022cp+3f, 0x1.d7b13cp+3f, 0x1.e59c98p+3f, 0x1.f3c48ep+3f, 0x1.0114b4p+4f,
    0x1.0865b8p+4f, 0x1.0fd576p+4f, 0x1.176414p+4f, 0x1.1f11b6p+4f, 0x1.26de8p+4f,  0x1.2eca96p+4f,
    0x1.36d61cp+4f, 0x1.3f0132p+4f, 0x1.474cp+4f,   0x1.4fb6a4p+4f, 0x1.584144p+4f, 0x1.60ecp+4f,
    0x1.69b6fcp+4f, 0x1.72a25ap+4f, 0x1.7bae3ap+4f, 0x1.84dabep+4f, 0x1.8e2808p+4f, 0x1.97963ap+4f,
    0x1.a12572p+4f, 0x1.aad5d4p+4f, 0x1.b4a77ep+4f, 0x1.be9a92p+4f, 0x1.c8af2ep+4f, 0x1.d2e576p+4f,
    0x1.dd3d86p+4f, 0x1.e7b78p+4f,  0x1.f25382p+4f, 0x1.fd11acp+4f, 0x1.03f90ep+5f, 0x1.097a7ap+5f,
    0x1.0f0d26p+5f, 0x1.14b126p+5f, 0x1.1a6686p+5f, 0x1.202d58p+5f, 0x1.2605a8p+5f, 0x1.2bef86p+5f,
    0x1.31ebp+5f,   0x1.37f828p+5f, 0x1.3e170ap+5f, 0x1.4447b4p+5f, 0x1.4a8a38p+5f, 0x1.50dea4p+5f,
    0x1.574502p+5f, 0x1.5dbd66p+5f, 0x1.6447dcp+5f, 0x1.6ae472p+5f, 0x1.719338p+5f, 0x1.785438p+5f,
    0x1.7f2786p+5f, 0x1.860d2ap+5f, 0x1.8d0538p+5f, 0x1.940fb8p+5f, 0x1.9b2cbcp+5f, 0x1.a25c52p+5f,
    0x1.a99e84p+5f, 0x1.b0f364p+5f, 0x1.b85afcp+5f, 0x1.bfd55cp+5f, 0x1.c76292p+5f, 0x1.cf02a8p+5f,
    0x1.d6b5aep+5f, 0x1.de7bb2p+5f, 0x1.e654cp+5f,  0x1.ee40e4p+5f, 0x1.f6402ep+5f, 0x1.fe52aap+5f,
    0x1.033c32p+6f, 0x1.0758b4p+6f, 0x1.0b7ee4p+6f, 0x1.0faec6p+6f, 0x1.13e862p+6f, 0x1.182bbep+6f,
    0x1.1c78dep+6f, 0x1.20cfccp+6f, 0x1.25308ep+6f, 0x1.299b26p+6f, 0x1.2e0fap+6f,  0x1.328dfep+6f,
    0x1.37164ap+6f, 0x1.3ba886p+6f, 0x1.4044bcp+6f, 0x1.44eafp+6f,  0x1.499b28p+6f, 0x1.4e556ap+6f,
    0x1.5319bep+6f, 0x1.57e82ap+6f, 0x1.5cc0b2p+6f, 0x1.61a35cp+6f, 0x1.669032p+6f, 0x1.6b8734p+6f,
    0x1.70886ep+6f, 0x1.7593ep+6f,  0x1.7aa996p+6f, 0x1.7fc99p+6f,  0x1.84f3dap+6f, 0x1.8a2874p+6f,
    0x1.8f6768p+6f, 0x1.94b0bap+6f, 0x1.9a047p+6f,  0x1.9f629p+6f,  0x1.a4cb2p+6f,  0x1.aa3e26p+6f,
    0x1.afbba8p+6f, 0x1.b543aap+6f, 0x1.bad632p+6f, 0x1.c07348p+6f, 0x1.c61afp+6f,  0x1.cbcd3p+6f,
    0x1.d18a0cp+6f, 0x1.d7518cp+6f, 0x1.dd23b4p+6f, 0x1.e3008cp+6f, 0x1.e8e816p+6f, 0x1.eeda5ap+6f,
    0x1.f4d75ep+6f, 0x1.fadf24p+6f, 0x1.0078dcp+7f, 0x1.03878cp+7f, 0x1.069ba6p+7f, 0x1.09b52ep+7f,
    0x1.0cd426p+7f, 0x1.0ff892p+7f, 0x1.132272p+7f, 0x1.1651cap+7f, 0x1.19869cp+7f, 0x1.1cc0ecp+7f,
    0x1.2000bcp+7f, 0x1.23460ep+7f, 0x1.2690e6p+7f, 0x1.29e148p+7f, 0x1.2d3732p+7f, 0x1.3092aap+7f,
    0x1.33f3b2p+7f, 0x1.375a4ep+7f, 0x1.3ac67ep+7f, 0x1.3e3844p+7f, 0x1.41afa6p+7f, 0x1.452ca6p+7f,
    0x1.48af44p+7f, 0x1.4c3786p+7f, 0x1.4fc56ap+7f, 0x1.5358f8p+7f, 0x1.56f22ep+7f, 0x1.5a911p+7f,
    0x1.5e35a2p+7f, 0x1.61dfe6p+7f, 0x1.658fdcp+7f, 0x1.69458ap+7f, 0x1.6d00f2p+7f, 0x1.70c214p+7f,
    0x1.7488f4p+7f, 0x1.785596p+7f, 0x1.7c27fap+7f, 0x1.800022p+7f, 0x1.83de14p+7f, 0x1.87c1dp+7f,
    0x1.8bab5ap+7f, 0x1.8f9ab2p+7f, 0x1.938fdcp+7f, 0x1.978adap+7f, 0x1.9b8bbp+7f,  0x1.9f925ep+7f,
    0x1.a39ee8p+7f, 0x1.a7b15p+7f,  0x1.abc99ap+7f, 0x1.afe7c4p+7f, 0x1.b40bd6p+7f, 0x1.b835cep+7f,
    0x1.bc65bp+7f,  0x1.c09b8p+7f,  0x1.c4d73ep+7f, 0x1.c918eep+7f, 0x1.cd609p+7f,  0x1.d1ae28p+7f,
    0x1.d601bap+7f, 0x1.da5b46p+7f, 0x1.debadp+7f,  0x1.e32058p+7f, 0x1.e78be2p+7f, 0x1.ebfd7p+7f,
    0x1.f07504p+7f, 0x1.f4f2a2p+7f, 0x1.f9764ap+7f, 0x1.fep+7f};

#endif

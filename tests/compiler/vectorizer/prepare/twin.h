/* Runs a kernel and its twin on the host, and compares all that they write. */
#ifndef CLEAT_TESTS_COMPILER_VECTORIZER_PREPARE_TWIN_H
#define CLEAT_TESTS_COMPILER_VECTORIZER_PREPARE_TWIN_H

#include "support/fixture.h"

enum { TWIN_SPARE_WORDS = 2048 };

typedef struct TwinItem {
    int x, y, z; /* the global id */
    int width;   /* the global size along x */
} TwinItem;

typedef void TwinFunction(cl_uint *a, cl_uint *b, cl_uint *c, int n, int m, TwinItem id);

/* The kernel's body has those parameters too, and may use `local uint *spare` of TWIN_SPARE_WORDS.
 */
typedef struct Twin {
    const char *body;
    TwinFunction *host;
} Twin;

#define TWIN_FUNCTION(name, ...)                                                                   \
    static void name(cl_uint *a, cl_uint *b, cl_uint *c, int n, int m, TwinItem id)                \
    {                                                                                              \
        (void)a, (void)b, (void)c, (void)n, (void)m;                                               \
        __VA_ARGS__                                                                                \
    }

/* For a body that is both C and OpenCL C. It writes AT(type) for a pointer into a buffer. */
#define TWIN(name, ...)                                                                            \
    TWIN_FUNCTION(name##_on_host, __VA_ARGS__)                                                     \
    static const Twin name = {#__VA_ARGS__, name##_on_host};
#define AT(type) type *

typedef struct TwinLaunch {
    size_t global[3]; /* zeros for the dimensions that it lacks */
    size_t local[3];  /* zeros to leave it to the driver */
    size_t words;     /* of each buffer, which ends where its pages do */
    int n, m;
    bool a_is_b;
    size_t offset; /* along x */
} TwinLaunch;

void expect_twins_agree(const Twin *twin, const TwinLaunch *launches, size_t count);

#endif

/* Launches that are large enough, with up to eight threads, for stores that bypass the cache. */
#include "compiler/vectorizer/prepare/twin.h"

enum { WIDTH = 3000, HEIGHT = 2000 };

/* Every other row starts a cache line, and the edges are left as they are. */
TWIN(interior, if (id.x > 0 && id.x < n - 1) b[id.y * n + id.x] = a[id.y * n + id.x - 1] * 3;)

static void aligned_and_unaligned_rows_and_their_edges_are_right(void **state)
{
    (void)state;
    TwinLaunch launch = {{WIDTH + 8, HEIGHT}, .words = (size_t)WIDTH * HEIGHT, WIDTH, HEIGHT};
    expect_twins_agree(&interior, &launch, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aligned_and_unaligned_rows_and_their_edges_are_right),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}

/* Dynamic programming in a private array, inside a loop whose length differs between neighbours. */
#include "workload.h"

enum { MAX_LENGTH = 32, QUERY_LENGTH = 21, LETTERS = 4 };

static size_t n;
static uint8_t *words, *query;
static int32_t *lengths, *distances;

static uint8_t *random_letters(Job *job, size_t count)
{
    uint8_t *letters = job_input(job, count);
    for (size_t i = 0; i < count; i++)
        letters[i] = 'a' + random_below(LETTERS);
    return letters;
}

static void setup(Job *job, double scale)
{
    n = scaled_side(60013, scale, 1, 1);
    words = random_letters(job, n * MAX_LENGTH);
    query = random_letters(job, QUERY_LENGTH);
    lengths = job_input(job, n * sizeof *lengths);
    for (size_t i = 0; i < n; i++)
        lengths[i] = MAX_LENGTH - random_below(MAX_LENGTH / 2);
    distances = job_output(job, n * sizeof *distances);
    job_launch(
        job, "edit_distance", RANGE1(n, 64),
        ARGS(MEM(words), MEM(lengths), MEM(query), MEM(distances), I32(QUERY_LENGTH), I32(n)));
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int distance_from_query(const uint8_t *word, uint8_t length)
{
    int table[MAX_LENGTH + 1][QUERY_LENGTH + 1] = {0};
    for (int k = 0; k <= length; k++)
        for (int j = 0; j <= QUERY_LENGTH; j++)
            table[k][j] = k == 0 || j == 0
                              ? k + j
                              : least(table[k - 1][j - 1] + (word[k - 1] != query[j - 1]),
                                      least(table[k - 1][j], table[k][j - 1]) + 1);
    return table[length][QUERY_LENGTH];
}

static void check(Job *job)
{
    FOR_SAMPLE (i, n, 1 << 13)
        expect_equal(job, i, distances[i], distance_from_query(&words[i * MAX_LENGTH], lengths[i]));
}

const Workload edit_distance = {"edit_distance", .passes = 1, .max_scale = 128, setup, check};

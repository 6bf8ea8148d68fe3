/* One level of a breadth-first search: few active work-items, scattered reads and global atomics.
 */
#include <stdlib.h>

#include "system.h"
#include "workload.h"

enum { UNSEEN = -1, LEVEL = 3 };

static size_t vertices;
static int32_t *edge_start, *edges, *levels, *parents;

static void setup(Job *job, double scale)
{
    static const int32_t mix[] = {UNSEEN, UNSEEN, LEVEL - 2, LEVEL - 1, LEVEL};
    vertices = scaled_side(600011, scale, 1, 1);
    edge_start = job_input(job, (vertices + 1) * sizeof *edge_start);
    levels = job_input(job, vertices * sizeof *levels);
    for (size_t v = 0; v < vertices; v++) {
        edge_start[v + 1] = edge_start[v] + 1 + random_below(15);
        levels[v] = mix[random_below(sizeof mix / sizeof *mix)];
    }
    edges = job_input(job, edge_start[vertices] * sizeof *edges);
    for (int32_t e = 0; e < edge_start[vertices]; e++)
        edges[e] = random_below(vertices);
    parents = job_output(job, vertices * sizeof *parents);
    job_launch(job, "forget_parents", RANGE1(vertices, 256), ARGS(MEM(parents), I32(vertices)));
    job_launch(
        job, "bfs", RANGE1(vertices, 256),
        ARGS(MEM(edge_start), MEM(edges), MEM(levels), MEM(parents), I32(vertices), I32(LEVEL)));
}

static void check(Job *job)
{
    int32_t *want = allocate(vertices * sizeof *want);
    for (size_t v = 0; v < vertices; v++)
        want[v] = INT32_MAX;
    for (size_t v = vertices; v-- > 0;) /* downwards, so the least parent comes last */
        for (int32_t e = edge_start[v]; levels[v] == LEVEL && e < edge_start[v + 1]; e++)
            if (levels[edges[e]] == UNSEEN)
                want[edges[e]] = (int32_t)v;
    for (size_t v = 0; v < vertices; v++)
        expect_equal(job, v, parents[v], want[v]);
    free(want);
}

const Workload bfs = {"bfs", .passes = 2, .max_scale = 16, setup, check};

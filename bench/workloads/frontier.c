/* A level of a breadth-first search: an atomic for each edge decides an append to a queue. */
#include <stdlib.h>

#include "workload.h"

enum { DEPTH = 5, UNREACHED = INT32_MAX, REACH = 8192 };

static size_t vertices, count;
static int32_t *initial, *current, *edge_start, *edges, *level, *next, *next_count;

static void make_graph(Job *job)
{
    edge_start = job_input(job, (vertices + 1) * sizeof *edge_start);
    for (size_t v = 0; v < vertices; v++)
        edge_start[v + 1] = edge_start[v] + 4 + random_below(9);
    edges = job_input(job, edge_start[vertices] * sizeof *edges);
    for (size_t v = 0; v < vertices; v++)
        for (int32_t e = edge_start[v]; e < edge_start[v + 1]; e++)
            edges[e] = (v + vertices - REACH % vertices + random_below(2 * REACH)) % vertices;
}

/* A fifth of the vertices are in the frontier, and as many lie behind it. */
static void setup(Job *job, double scale)
{
    vertices = scaled_side(500009, scale, 1, 1);
    make_graph(job);
    initial = job_input(job, vertices * sizeof *initial);
    current = job_input(job, vertices * sizeof *current);
    count = 0;
    for (size_t v = 0; v < vertices; v++) {
        uint32_t age = 1 + random_below(5);
        initial[v] = age <= 2 ? DEPTH - (int32_t)age : UNREACHED;
        if (age == 1)
            current[count++] = v;
    }
    level = job_output(job, vertices * sizeof *level);
    next = job_output(job, vertices * sizeof *next);
    next_count = job_output(job, sizeof *next_count);
    job_launch(job, "restart", RANGE1(vertices, 256),
               ARGS(MEM(initial), MEM(level), MEM(next), MEM(next_count), I32(vertices)));
    job_launch(job, "expand", RANGE1(count, 256),
               ARGS(MEM(current), MEM(edge_start), MEM(edges), MEM(level), MEM(next),
                    MEM(next_count), I32(count), I32(DEPTH)));
}

/* The next frontier may be in any order, but holds each newly reached vertex once. */
static void check(Job *job)
{
    bool *reached = calloc(vertices, sizeof *reached);
    if (!reached) {
        job_fail(job, "no memory for the reference");
        return;
    }
    for (size_t i = 0; i < count; i++)
        for (int32_t e = edge_start[current[i]]; e < edge_start[current[i] + 1]; e++)
            reached[edges[e]] = initial[edges[e]] == UNREACHED;
    size_t total = 0;
    for (size_t v = 0; v < vertices; v++) {
        expect_equal(job, v, level[v], reached[v] ? DEPTH : initial[v]);
        total += reached[v];
    }
    expect_equal(job, 0, *next_count, total);
    for (size_t i = 0; i < total; i++) {
        size_t v = (uint32_t)next[i];
        if (v < vertices && reached[v])
            reached[v] = false;
        else
            job_fail(job, "entry %zu of the frontier, %zu, is repeated or was not reached", i, v);
    }
    for (size_t i = total; i < vertices; i++)
        expect_equal(job, i, next[i], -1);
    free(reached);
}

const Workload frontier = {"frontier", .passes = 1, .max_scale = 16, setup, check};

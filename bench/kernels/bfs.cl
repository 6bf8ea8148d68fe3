// One level of a breadth-first search. A vertex's parent is the least that reaches it.
__kernel void forget_parents(__global int *parents, int vertices)
{
    int v = get_global_id(0);
    if (v < vertices)
        parents[v] = INT_MAX;
}

__kernel void bfs(__global const int *edge_start, __global const int *edges,
                  __global const int *levels, __global int *parents, int vertices, int level)
{
    int v = get_global_id(0);
    if (v >= vertices || levels[v] != level)
        return;
    for (int e = edge_start[v]; e < edge_start[v + 1]; e++) {
        int neighbour = edges[e];
        if (levels[neighbour] < 0)
            atomic_min(&parents[neighbour], v);
    }
}

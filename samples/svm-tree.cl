typedef struct Node {
    global struct Node *children[2];
    uint key;
    uint depth;
} Node;

/* Each work-item searches for one node's key, following the host's pointers from the root, and
 * records how deep it went. */
kernel void measure_depths(global Node *nodes)
{
    uint key = nodes[get_global_id(0)].key, depth = 0;
    global Node *node = nodes;
    for (; node->key != key; depth++)
        node = node->children[key > node->key];
    node->depth = depth;
}

// The Levenshtein distance from each word of a list to one query, with a row in private memory.
#define MAX_LENGTH 32

__kernel void edit_distance(__global const uchar *words, __global const int *lengths,
                            __constant uchar *query, __global int *distances, int query_length,
                            int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    int row[MAX_LENGTH + 1];
    for (int j = 0; j <= query_length; j++)
        row[j] = j;
    for (int k = 0; k < lengths[i]; k++) {
        uchar letter = words[i * MAX_LENGTH + k];
        int diagonal = row[0];
        row[0] = k + 1;
        for (int j = 1; j <= query_length; j++) {
            int replaced = diagonal + (letter != query[j - 1]);
            diagonal = row[j];
            row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
        }
    }
    distances[i] = row[query_length];
}

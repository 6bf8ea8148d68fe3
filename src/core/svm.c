/* Keeps a context's SVM blocks in a tree, ordered by address. */
#include "core/svm.h"

#include <search.h>
#include <stdlib.h>

#include "core/lock.h"
#include "core/storage.h"

/* Blocks that overlap are equal, so a block of one byte finds the one that holds it. */
static int compare_blocks(const void *left_block, const void *right_block)
{
    const Storage *left = left_block;
    const Storage *right = right_block;
    if ((uintptr_t)left->bytes < (uintptr_t)right->bytes)
        return (uintptr_t)right->bytes - (uintptr_t)left->bytes >= left->size ? -1 : 0;
    return (uintptr_t)left->bytes - (uintptr_t)right->bytes >= right->size ? 1 : 0;
}

/* Under LOCK_OBJECTS. */
static Storage *find_block(Context *context, const void *pointer)
{
    Storage key = {.bytes = (char *)pointer, .size = 1};
    Storage **node = (Storage **)tfind(&key, &context->svm_blocks, compare_blocks);
    return node != NULL ? *node : NULL;
}

static void free_block(void *block)
{
    storage_free(block);
    free(block);
}

void *svm_allocate(Context *context, size_t size, size_t alignment)
{
    Storage *block = malloc(sizeof *block);
    if (block == NULL || !storage_allocate(block, size, alignment)) {
        free(block);
        return NULL;
    }
    lock_take(LOCK_OBJECTS);
    bool is_listed = tsearch(block, &context->svm_blocks, compare_blocks) != NULL;
    lock_drop(LOCK_OBJECTS);
    if (is_listed)
        return block->bytes;
    free_block(block);
    return NULL;
}

bool svm_free(Context *context, void *pointer)
{
    lock_take(LOCK_OBJECTS);
    Storage *block = find_block(context, pointer);
    bool is_start = block != NULL && block->bytes == pointer;
    if (is_start)
        tdelete(block, &context->svm_blocks, compare_blocks);
    lock_drop(LOCK_OBJECTS);
    if (is_start)
        free_block(block);
    return is_start;
}

void svm_free_all(Context *context)
{
    tdestroy(context->svm_blocks, free_block);
    context->svm_blocks = NULL;
}

static Storage block_holding(Context *context, const void *pointer)
{
    lock_take(LOCK_OBJECTS);
    const Storage *found = find_block(context, pointer);
    Storage block = found != NULL ? *found : (Storage){.bytes = (char *)pointer};
    lock_drop(LOCK_OBJECTS);
    return block;
}

size_t svm_block_size(Context *context, const void *pointer)
{
    return block_holding(context, pointer).size;
}

size_t svm_bytes_from(Context *context, const void *pointer)
{
    Storage block = block_holding(context, pointer);
    return block.size - ((uintptr_t)pointer - (uintptr_t)block.bytes);
}

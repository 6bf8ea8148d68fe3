/* A loop may write an object only where all its accesses to that move through it in step, each
 * iteration within a record of its own. */
#include "compiler/vectorizer/analysis/loops.h"
#include "compiler/vectorizer/analysis/objects.h"
#include "compiler/vectorizer/inner/loop.h"

enum { MOST_ACCESSES = 128 }; /* each is held against each store */

static bool are_other_variables(LLVMValueRef first, LLVMValueRef second)
{
    LLVMValueRef left = object_of(address_of(first));
    LLVMValueRef right = object_of(address_of(second));
    return left != right && ir_opcode(left) == LLVMAlloca && ir_opcode(right) == LLVMAlloca;
}

static bool keep_to_one_record(const InnerLoop *loop, LLVMValueRef store, LLVMValueRef other)
{
    Polynomial written = polynomial_of(address_of(store));
    Polynomial touched = polynomial_of(address_of(other));
    int32_t step;
    if (!differ_by_constant(&written, &touched) ||
        !address_step(loop->graph, loop->header, &written, &step))
        return false;
    int64_t distance = (int64_t)touched.constant - written.constant;
    int64_t written_end = (int64_t)size_in_memory(module_of(store), accessed_type(store));
    int64_t touched_end =
        distance + (int64_t)size_in_memory(module_of(other), accessed_type(other));
    int64_t span =
        (written_end > touched_end ? written_end : touched_end) - (distance < 0 ? distance : 0);
    /* With long steps, two lanes' addresses could meet again as they wrap. */
    return span <= llabs(step) && llabs(step) < INT32_MAX / 64;
}

bool iterations_are_independent(const InnerLoop *loop, bool small_buffers)
{
    IrValues accesses = {0};
    for (int node = loop->header; node <= loop->latch; node++) {
        FOR_INSTRUCTIONS (access, loop->graph->nodes[node].block) {
            if (address_of(access) == NULL)
                continue;
            remember_objects(access);
            array_push(&accesses, access);
        }
    }
    bool independent = accesses.count <= MOST_ACCESSES;
    FOR_EACH (store, &accesses) {
        if (!independent || ir_opcode(*store) != LLVMStore)
            continue;
        unsigned space = space_of(address_of(*store));
        independent = small_buffers || space == IR_LOCAL || space == IR_PRIVATE;
        FOR_EACH (other, &accesses)
            independent &= !may_touch_same_object(*store, *other) ||
                           are_other_variables(*store, *other) ||
                           keep_to_one_record(loop, *store, *other);
    }
    array_free(&accesses);
    return independent;
}

/* Before each iteration of the loop, a packet takes whole groups of steps for as long as all its
 * lanes stay in the interior. Those need no tests. What is left at either end, or of the longer
 * lanes' loops, goes step by step.
 *
 *     do {                          do {
 *         step(x++);          ->        while (all(x to x + 7 are in the interior))
 *     } while (x < n);                      step(x++), ... step(x++);
 *                                       step(x++);
 *                                   } while (x < n);
 */
#include "compiler/vectorizer/prepare/guarded_steps.h"

#include "compiler/bridge/module.h"
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"

typedef struct SteppedLoop {
    LLVMBuilderRef builder;
    Interior interior;
    IrValues phis;
    ARRAY_OF(LLVMBasicBlockRef) body; /* in order, without the phis' block */
    Map values;                       /* of the loop's, in the step being built */
} SteppedLoop;

static LLVMValueRef value_now(const SteppedLoop *loop, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(&loop->values, value);
    return copy != NULL ? copy : value;
}

static LLVMBasicBlockRef block_now(const SteppedLoop *loop, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(value_now(loop, LLVMBasicBlockAsValue(block)));
}

static LLVMValueRef copy_instruction(const SteppedLoop *loop, LLVMValueRef instruction)
{
    FOR_EACH (test, &loop->interior.tests)
        if (test->instruction == instruction)
            return value_now(loop, test->outcome);
    if (ir_opcode(instruction) == LLVMPHI) {
        LLVMValueRef phi = LLVMBuildPhi(loop->builder, LLVMTypeOf(instruction), "");
        for (unsigned index = 0; index < LLVMCountIncoming(instruction); index++) {
            LLVMValueRef input = value_now(loop, LLVMGetIncomingValue(instruction, index));
            LLVMBasicBlockRef source = block_now(loop, LLVMGetIncomingBlock(instruction, index));
            LLVMAddIncoming(phi, &input, &source, 1);
        }
        return phi;
    }
    IrValues operands = {0};
    for (unsigned index = 0; index < operand_count(instruction); index++)
        array_push(&operands, value_now(loop, LLVMGetOperand(instruction, index)));
    LLVMValueRef copy = build_copy(loop->builder, instruction, operands.items);
    array_free(&operands);
    return copy;
}

static void copy_step(SteppedLoop *loop)
{
    LLVMBuilderRef builder = loop->builder;
    LLVMBasicBlockRef latch = loop->body.items[loop->body.count - 1];
    for (size_t index = loop->body.count; index-- > 0;)
        map_set(&loop->values, LLVMBasicBlockAsValue(loop->body.items[index]),
                LLVMBasicBlockAsValue(build_block(builder, "")));
    LLVMBuildBr(builder, block_now(loop, loop->body.items[0]));
    FOR_EACH (block, &loop->body) {
        LLVMPositionBuilderAtEnd(builder, block_now(loop, *block));
        FOR_INSTRUCTIONS (instruction, *block)
            if (instruction != LLVMGetBasicBlockTerminator(latch))
                map_set(&loop->values, instruction, copy_instruction(loop, instruction));
    }
    IrValues next = {0};
    FOR_EACH (phi, &loop->phis)
        array_push(&next, value_now(loop, phi_input(*phi, latch)));
    for (size_t index = 0; index < next.count; index++)
        map_set(&loop->values, loop->phis.items[index], next.items[index]);
    array_free(&next);
}

static void branch_if_interior(const SteppedLoop *loop, unsigned steps, LLVMBasicBlockRef group)
{
    LLVMValueRef test = build_interior_test(loop->builder, &loop->interior, &loop->values, steps);
    LLVMBuildCondBr(loop->builder,
                    build_primitive(loop->builder, PRIMITIVE_ALL, LLVMTypeOf(test), &test, 1),
                    group, loop->body.items[0]);
}

/* A phi at the start of `block`, of a value as the header has it and as the group leaves it. */
static void join_values(const SteppedLoop *loop, LLVMValueRef join, LLVMValueRef phi)
{
    LLVMValueRef inputs[] = {phi, value_now(loop, phi)};
    LLVMBasicBlockRef sources[] = {LLVMGetInstructionParent(phi),
                                   LLVMGetInsertBlock(loop->builder)};
    LLVMAddIncoming(join, inputs, sources, COUNT_OF(inputs));
}

static void build_group(SteppedLoop *loop, LLVMBasicBlockRef header, unsigned steps)
{
    LLVMBuilderRef builder = loop->builder;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));
    LLVMPositionBuilderAtEnd(builder, header);
    LLVMBasicBlockRef group = build_block(builder, "steps");
    FOR_EACH (phi, &loop->phis)
        map_set(&loop->values, *phi, *phi);
    branch_if_interior(loop, steps, group);

    LLVMPositionBuilderAtEnd(builder, group);
    FOR_EACH (phi, &loop->phis)
        map_set(&loop->values, *phi, LLVMBuildPhi(builder, LLVMTypeOf(*phi), ""));
    for (unsigned step = 0; step < steps; step++)
        copy_step(loop);
    branch_if_interior(loop, steps, group);
    LLVMValueRef join = LLVMGetFirstInstruction(group);
    FOR_EACH (phi, &loop->phis) {
        join_values(loop, join, *phi);
        join = LLVMGetNextInstruction(join);
    }
}

void add_guarded_steps(const Graph *graph, int header, unsigned steps)
{
    LLVMBasicBlockRef top = graph->nodes[header].block;
    SteppedLoop loop = {
        ir_builder_at_entry(graph->function), find_interior(graph, header), {0}, {0}, {0}};
    ARRAY_OF(LLVMUseRef) uses = {0};
    LLVMValueRef first = LLVMGetFirstInstruction(top);
    for (; ir_opcode(first) == LLVMPHI; first = LLVMGetNextInstruction(first)) {
        array_push(&loop.phis, first);
        FOR_USES (use, first)
            array_push(&uses, use);
    }
    array_push(&loop.body, split_block_at(first));
    for (int node = header + 1; node < graph->nodes[header].end; node++)
        array_push(&loop.body, graph->nodes[node].block);
    build_group(&loop, top, steps);

    /* The single step goes on from where the groups have got to. */
    LLVMBuilderRef joiner = ir_builder_before(first);
    FOR_EACH (phi, &loop.phis) {
        LLVMValueRef join = LLVMBuildPhi(joiner, LLVMTypeOf(*phi), "");
        join_values(&loop, join, *phi);
        map_set(&loop.values, *phi, join);
    }
    FOR_EACH (use, &uses)
        use_set(*use, value_now(&loop, LLVMGetUsedValue(*use)));
    array_free(&uses);
    LLVMDisposeBuilder(joiner);
    LLVMDisposeBuilder(loop.builder);
    interior_free(&loop.interior);
    array_free(&loop.phis);
    array_free(&loop.body);
    map_free(&loop.values);
}

LLVMValueRef guard_of_steps(const Graph *graph, int header)
{
    const Node *preheader = &graph->nodes[graph->nodes[header].dominator];
    LLVMValueRef again =
        LLVMGetBasicBlockTerminator(graph->nodes[graph_latch_of(graph, header)].block);
    if (!is_call_to(LLVMGetCondition(again), PRIMITIVE_ALL) || preheader->dominator == NO_NODE ||
        LLVMGetFirstInstruction(preheader->block) != LLVMGetBasicBlockTerminator(preheader->block))
        return NULL;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(graph->nodes[preheader->dominator].block);
    bool enters = LLVMGetNumSuccessors(branch) == 2 &&
                  LLVMGetSuccessor(branch, 0) == preheader->block &&
                  is_call_to(LLVMGetCondition(branch), PRIMITIVE_ALL);
    return enters ? branch : NULL;
}

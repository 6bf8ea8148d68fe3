/* Copies a loop's body to a function of its own. In place of each state of a sum, the copy keeps
 * what has been added on the way there. An addend that was passed by changes nothing.
 *
 *     if (near)                      addend = -0.0;
 *         sum += x;          ->      if (near)
 *                                        addend = x;
 *                                    room[iteration] = addend;
 */
#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/loops.h"
#include "compiler/vectorizer/inner/loop.h"
#include "compiler/vectorizer/plan/item.h"

/* For each of the loop's addends; NULL for those of other sums. */
typedef struct Added {
    LLVMValueRef values[MOST_ADDENDS];
} Added;

typedef struct Outliner {
    const InnerLoop *loop;
    LLVMBuilderRef builder;
    Map copies; /* of values and blocks */
    Map added;  /* from each state of a sum */
} Outliner;

static LLVMValueRef copy_of(const Outliner *outliner, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(&outliner->copies, value);
    return copy != NULL ? copy : value;
}

static LLVMValueRef sum_of(const InnerLoop *loop, LLVMValueRef state)
{
    return map_get(&loop->sums_by_value, state);
}

/* Only -0 can be added to either zero without changing it. */
static LLVMValueRef neutral_addend(LLVMBuilderRef builder, LoopAddend addend)
{
    LLVMTypeRef type = LLVMTypeOf(addend.update);
    LLVMOpcode opcode = ir_opcode(addend.update);
    return opcode == LLVMFAdd || (opcode == LLVMCall && addend.operand == 0)
               ? build_real(builder, type, -0.0)
               : LLVMConstNull(type);
}

static LLVMValueRef added_so_far(const Outliner *outliner, LLVMValueRef state, size_t addend)
{
    return ((const Added *)map_get(&outliner->added, state))->values[addend];
}

static LLVMValueRef copy_phi(const Outliner *outliner, LLVMValueRef phi, const size_t *addend)
{
    LLVMValueRef copy = LLVMBuildPhi(outliner->builder, LLVMTypeOf(phi), "");
    for (unsigned index = 0; index < LLVMCountIncoming(phi); index++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, index);
        input = addend != NULL ? added_so_far(outliner, input, *addend) : copy_of(outliner, input);
        LLVMBasicBlockRef from = map_get(&outliner->copies, LLVMGetIncomingBlock(phi, index));
        LLVMAddIncoming(copy, &input, &from, 1);
    }
    return copy;
}

static LLVMValueRef addend_at(const Outliner *outliner, LLVMValueRef state, size_t number)
{
    LoopAddend addend = outliner->loop->addends.items[number];
    if (state == sum_of(outliner->loop, state))
        return neutral_addend(outliner->builder, addend);
    if (state == addend.update)
        return copy_of(outliner, LLVMGetOperand(state, addend.operand));
    if (ir_opcode(state) == LLVMPHI)
        return copy_phi(outliner, state, &number);
    if (ir_opcode(state) == LLVMSelect)
        return LLVMBuildSelect(outliner->builder, copy_of(outliner, LLVMGetOperand(state, 0)),
                               added_so_far(outliner, LLVMGetOperand(state, 1), number),
                               added_so_far(outliner, LLVMGetOperand(state, 2), number), "");
    unsigned earlier = 0;
    while (sum_of(outliner->loop, LLVMGetOperand(state, earlier)) == NULL)
        earlier++;
    return added_so_far(outliner, LLVMGetOperand(state, earlier), number);
}

static void copy_state(Outliner *outliner, LLVMValueRef state)
{
    const InnerLoop *loop = outliner->loop;
    Added *added = allocate(1, sizeof *added);
    for (size_t number = 0; number < loop->addends.count; number++)
        if (sum_of(loop, loop->addends.items[number].update) == sum_of(loop, state))
            added->values[number] = addend_at(outliner, state, number);
    map_set(&outliner->added, state, added);
}

static void copy_instruction(Outliner *outliner, LLVMValueRef instruction)
{
    IrValues operands = {0};
    for (unsigned index = 0; index < operand_count(instruction); index++)
        array_push(&operands, copy_of(outliner, LLVMGetOperand(instruction, index)));
    map_set(&outliner->copies, instruction,
            build_copy(outliner->builder, instruction, operands.items));
    array_free(&operands);
}

/* A branch finds the copies of its blocks as it does those of any operand. */
static void copy_block(Outliner *outliner, int node)
{
    const InnerLoop *loop = outliner->loop;
    LLVMBasicBlockRef block = loop->graph->nodes[node].block;
    LLVMPositionBuilderAtEnd(outliner->builder, map_get(&outliner->copies, block));
    FOR_INSTRUCTIONS (instruction, block) {
        bool is_phi = ir_opcode(instruction) == LLVMPHI;
        if (sum_of(loop, instruction) != NULL)
            copy_state(outliner, instruction);
        else if (is_phi && node != loop->header)
            map_set(&outliner->copies, instruction, copy_phi(outliner, instruction, NULL));
        else if (!is_phi && !is_hint(instruction) &&
                 (node != loop->latch || LLVMIsATerminatorInst(instruction) == NULL))
            copy_instruction(outliner, instruction);
    }
}

static void find_inputs(const InnerLoop *loop, IrValues *inputs)
{
    Map seen = {0};
    FOR_EACH (counter, &loop->counters)
        array_push(inputs, counter->phi);
    for (int node = loop->header; node <= loop->latch; node++) {
        FOR_INSTRUCTIONS (instruction, loop->graph->nodes[node].block) {
            if (is_hint(instruction) || (node == loop->header && ir_opcode(instruction) == LLVMPHI))
                continue;
            for (unsigned index = 0; index < operand_count(instruction); index++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, index);
                if ((LLVMIsAInstruction(operand) == NULL && LLVMIsAArgument(operand) == NULL) ||
                    is_made_in_loop(loop->graph, loop->header, operand) ||
                    map_get(&seen, operand) != NULL)
                    continue;
                map_set(&seen, operand, operand);
                array_push(inputs, operand);
            }
        }
    }
    map_free(&seen);
}

static LLVMValueRef declare_iteration(LLVMValueRef item, const IrValues *inputs)
{
    LLVMContextRef context = LLVMGetValueContext(item);
    ARRAY_OF(LLVMTypeRef) types = {0};
    for (unsigned index = 0; index < ITEM_ARGUMENTS; index++)
        array_push(&types, index == ITEM_GLOBAL_ID ? LLVMInt32TypeInContext(context)
                                                   : LLVMTypeOf(LLVMGetParam(item, index)));
    FOR_EACH (input, inputs)
        array_push(&types, LLVMTypeOf(*input));
    array_push(&types, LLVMPointerTypeInContext(context, IR_PRIVATE));
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(context), types.items, (unsigned)types.count, false);
    array_free(&types);
    return LLVMAddFunction(LLVMGetGlobalParent(item), "iteration", type);
}

LLVMValueRef addend_cell(LLVMBuilderRef builder, LLVMValueRef room, const InnerLoop *loop,
                         size_t addend, unsigned width, LLVMValueRef iteration)
{
    LLVMValueRef row = build_field(builder, room, (int64_t)addend * width * ADDEND_BYTES);
    return LLVMBuildInBoundsGEP2(builder, LLVMTypeOf(loop->addends.items[addend].update), row,
                                 &iteration, 1, "");
}

LLVMValueRef outline_iteration(const InnerLoop *loop, unsigned width, IrValues *inputs)
{
    find_inputs(loop, inputs);
    LLVMValueRef function = declare_iteration(loop->graph->function, inputs);
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    Outliner outliner = {.loop = loop, .builder = builder};
    for (int node = loop->header; node <= loop->latch; node++)
        map_set(&outliner.copies, loop->graph->nodes[node].block,
                LLVMAppendBasicBlockInContext(context, function, ""));

    LLVMValueRef iteration = LLVMGetParam(function, ITEM_GLOBAL_ID);
    set_parameter_range(iteration, 0, width);
    LLVMPositionBuilderAtEnd(builder, LLVMGetEntryBasicBlock(function));
    for (unsigned index = 0; index < inputs->count; index++) {
        LLVMValueRef value = LLVMGetParam(function, ITEM_ARGUMENTS + index);
        if (index < loop->counters.count)
            value = build_steps(builder, value, iteration, loop->counters.items[index].step);
        map_set(&outliner.copies, inputs->items[index], value);
    }
    for (int node = loop->header; node <= loop->latch; node++)
        copy_block(&outliner, node);
    for (size_t addend = 0; addend < loop->addends.count; addend++) {
        LLVMValueRef last = next_value_of(loop, sum_of(loop, loop->addends.items[addend].update));
        LLVMBuildStore(
            builder, added_so_far(&outliner, last, addend),
            addend_cell(builder, LLVMGetLastParam(function), loop, addend, width, iteration));
    }
    LLVMBuildRetVoid(builder);

    for (int node = loop->header; node <= loop->latch; node++)
        FOR_INSTRUCTIONS (instruction, loop->graph->nodes[node].block)
            free(map_get(&outliner.added, instruction));
    map_free(&outliner.added);
    map_free(&outliner.copies);
    LLVMDisposeBuilder(builder);
    return function;
}

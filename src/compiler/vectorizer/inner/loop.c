/* Sorts a loop's phis into counters and sums, and reads its end test. A sum may be added to in
 * several places and under conditions, but nothing else in the loop may look at it. */
#include "compiler/vectorizer/inner/loop.h"

#include "compiler/bridge/analysis.h"
#include "compiler/vectorizer/analysis/loops.h"

enum { LARGEST_STEP = 1 << 16, NO_OPERAND = -1 };

LLVMValueRef next_value_of(const InnerLoop *loop, LLVMValueRef phi)
{
    return phi_input(phi, loop->graph->nodes[loop->latch].block);
}

static bool is_inside(const InnerLoop *loop, LLVMValueRef value)
{
    return is_made_in_loop(loop->graph, loop->header, value);
}

static bool find_counter(const InnerLoop *loop, LLVMValueRef phi, LoopCounter *counter)
{
    *counter = (LoopCounter){phi, next_value_of(loop, phi), 0};
    GepTerms terms;
    if (ir_opcode(counter->next) == LLVMAdd)
        constant_integer(LLVMGetOperand(counter->next, 1), &counter->step);
    else if (ir_opcode(counter->next) == LLVMGetElementPtr &&
             gep_terms(counter->next, module_of(phi), &terms) && terms.count == 0)
        counter->step = terms.constant;
    return counter->step != 0 && llabs(counter->step) <= LARGEST_STEP &&
           LLVMGetOperand(counter->next, 0) == phi;
}

static bool is_state(const InnerLoop *loop, LLVMValueRef instruction, unsigned operand)
{
    return map_get(&loop->sums_by_value, LLVMGetOperand(instruction, operand)) != NULL;
}

/* The operand that is the sum so far, if the instruction adds to it. */
static int added_operand(const InnerLoop *loop, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (is_intrinsic(instruction, "fma"))
        return 2;
    if (opcode == LLVMFSub || opcode == LLVMSub)
        return 0;
    if (opcode == LLVMFAdd || opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMXor)
        return is_state(loop, instruction, 1);
    return NO_OPERAND;
}

/* For an instruction that uses the state of a sum. False unless it is the next state of that. */
static bool follow_sum(InnerLoop *loop, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    int added = added_operand(loop, instruction);
    if (added == NO_OPERAND && opcode != LLVMPHI && opcode != LLVMSelect)
        return false;
    LLVMValueRef sum = NULL;
    for (unsigned index = 0; index < operand_count(instruction); index++) {
        LLVMValueRef own = map_get(&loop->sums_by_value, LLVMGetOperand(instruction, index));
        bool carries = added != NO_OPERAND ? (int)index == added : opcode == LLVMPHI || index > 0;
        if (carries != (own != NULL) || (carries && sum != NULL && own != sum))
            return false;
        if (carries)
            sum = own;
        else if (added != NO_OPERAND)
            array_push(&loop->addends, (LoopAddend){instruction, index});
    }
    map_set(&loop->sums_by_value, instruction, sum);
    return true;
}

static bool can_widen(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore)
        return !is_volatile_or_atomic(instruction);
    if (opcode == LLVMCall && !is_pure(instruction))
        return is_hint(instruction) || !has_side_effects(instruction);
    return opcode != LLVMAlloca && !has_side_effects(instruction);
}

static bool follow_sums(InnerLoop *loop)
{
    for (int node = loop->header; node <= loop->latch; node++) {
        FOR_INSTRUCTIONS (instruction, loop->graph->nodes[node].block) {
            if (node == loop->header && ir_opcode(instruction) == LLVMPHI)
                continue;
            bool uses_sum = false;
            for (unsigned index = 0; index < operand_count(instruction); index++)
                uses_sum |= is_state(loop, instruction, index);
            if (!can_widen(instruction) || (uses_sum && !follow_sum(loop, instruction)))
                return false;
        }
    }
    FOR_EACH (sum, &loop->sums)
        if (map_get(&loop->sums_by_value, next_value_of(loop, *sum)) != *sum)
            return false;
    return loop->addends.count <= MOST_ADDENDS;
}

static bool read_end_test(InnerLoop *loop)
{
    const Node *latch = &loop->graph->nodes[loop->latch];
    if (latch->successor_count != 2)
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch->block);
    LLVMValueRef test = LLVMGetCondition(branch);
    bool leaves_if_true = LLVMGetSuccessor(branch, 0) != loop->graph->nodes[loop->header].block;
    loop->exit = LLVMGetSuccessor(branch, !leaves_if_true);
    if (ir_opcode(test) != LLVMICmp || is_inside(loop, LLVMGetOperand(test, 1)))
        return false;
    static const LLVMIntPredicate opposites[][2] = {{LLVMIntSLT, LLVMIntSGE},
                                                    {LLVMIntULT, LLVMIntUGE},
                                                    {LLVMIntSLE, LLVMIntSGT},
                                                    {LLVMIntULE, LLVMIntUGT},
                                                    {LLVMIntNE, LLVMIntEQ}};
    for (size_t index = 0; index < COUNT_OF(opposites); index++)
        if (LLVMGetICmpPredicate(test) == opposites[index][leaves_if_true])
            loop->predicate = opposites[index][0];
    LLVMValueRef tested = LLVMGetOperand(test, 0);
    loop->bound = LLVMGetOperand(test, 1);
    FOR_EACH (counter, &loop->counters)
        if (tested == counter->phi || tested == counter->next)
            loop->counter = *counter;
    loop->offset = tested == loop->counter.next ? loop->counter.step : 0;
    return loop->predicate != LLVMIntEQ && loop->counter.step > 0 &&
           is_integer(LLVMTypeOf(tested)) && LLVMGetIntTypeWidth(LLVMTypeOf(tested)) >= 32;
}

/* All that the code after it may have are the last values of the counters and sums. */
static bool has_known_results(const InnerLoop *loop)
{
    FOR_PHIS (result, loop->exit) {
        LLVMValueRef value = phi_input(result, loop->graph->nodes[loop->latch].block);
        bool is_known = !is_inside(loop, value);
        FOR_PHIS (phi, loop->graph->nodes[loop->header].block)
            is_known |= value == next_value_of(loop, phi);
        if (!is_known)
            return false;
    }
    return true;
}

bool find_inner_loop(const Graph *graph, int header, InnerLoop *loop)
{
    *loop = (InnerLoop){.graph = graph, .header = header, .predicate = LLVMIntEQ};
    if (!graph_is_header(graph, header) || !is_simple_loop(graph, header))
        return false;
    loop->latch = graph_latch_of(graph, header);
    FOR_PHIS (phi, graph->nodes[header].block) {
        LoopCounter counter;
        LLVMTypeRef type = LLVMTypeOf(phi);
        if (find_counter(loop, phi, &counter)) {
            array_push(&loop->counters, counter);
            continue;
        }
        if (!(is_floating(type) || is_integer(type)) ||
            size_in_memory(module_of(phi), type) > ADDEND_BYTES)
            return false;
        array_push(&loop->sums, phi);
        map_set(&loop->sums_by_value, phi, phi);
    }
    return loop->latch == graph->nodes[header].end - 1 && read_end_test(loop) &&
           follow_sums(loop) && has_known_results(loop);
}

void inner_loop_free(InnerLoop *loop)
{
    array_free(&loop->counters);
    array_free(&loop->sums);
    array_free(&loop->addends);
    map_free(&loop->sums_by_value);
}

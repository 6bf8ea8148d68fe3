/* Follows counters through a loop's arithmetic, and marks loops for LLVM's unroller. */
#include "compiler/vectorizer/analysis/loops.h"

#include <math.h>

#include "compiler/ir/build.h"

enum { LONG_STEP = 1024, DEEPEST_ADDRESS = 6 };

int node_of_instruction(const Graph *graph, LLVMValueRef instruction)
{
    return graph_node_of(graph, LLVMGetInstructionParent(instruction));
}

bool is_made_in_loop(const Graph *graph, int header, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) != NULL &&
           graph_loop_contains(graph, header, node_of_instruction(graph, value));
}

bool is_innermost_loop(const Graph *graph, int header)
{
    if (header == NO_NODE || !graph_is_header(graph, header))
        return false;
    for (int node = header; node < graph->nodes[header].end; node++)
        if (graph->nodes[node].loop != header)
            return false;
    return true;
}

bool is_simple_loop(const Graph *graph, int header)
{
    if (!is_innermost_loop(graph, header))
        return false;
    int latch = graph_latch_of(graph, header);
    for (int node = header; node < graph->nodes[header].end; node++) {
        const Node *source = &graph->nodes[node];
        for (int side = 0; side < 2 && node != latch; side++)
            if (side < source->successor_count &&
                !graph_loop_contains(graph, header, source->successors[side]))
                return false;
    }
    return graph->nodes[latch].successor_count == 2;
}

/* A header's phi has one input from before the loop, and one from its latch. */
static LLVMValueRef input_of(const Graph *graph, int header, LLVMValueRef phi, bool from_latch)
{
    bool first_is_latch =
        graph_loop_contains(graph, header, graph_node_of(graph, LLVMGetIncomingBlock(phi, 0)));
    return LLVMGetIncomingValue(phi, first_is_latch != from_latch);
}

bool counter_step(const Graph *graph, int header, LLVMValueRef value, int32_t *step)
{
    if (ir_opcode(value) != LLVMPHI || node_of_instruction(graph, value) != header)
        return false;
    Polynomial now = polynomial_of(value);
    Polynomial next = polynomial_of(input_of(graph, header, value, true));
    *step = next.constant;
    return differ_by_constant(&now, &next);
}

LLVMValueRef counter_ahead_of(const Graph *graph, int header, LLVMValueRef value, int32_t *step)
{
    if (ir_opcode(value) != LLVMPHI || node_of_instruction(graph, value) != header ||
        !is_integer(LLVMTypeOf(value)))
        return NULL;
    LLVMValueRef counter = input_of(graph, header, value, true);
    if (counter == value || !counter_step(graph, header, counter, step))
        return NULL;
    LLVMValueRef behind[] = {input_of(graph, header, value, false), counter};
    LLVMValueRef ahead[] = {input_of(graph, header, counter, false),
                            input_of(graph, header, counter, true)};
    for (size_t index = 0; index < COUNT_OF(ahead); index++) {
        int64_t sides[2];
        bool is_sum = ir_opcode(ahead[index]) == LLVMAdd &&
                      LLVMGetOperand(ahead[index], 0) == behind[index] &&
                      constant_integer(LLVMGetOperand(ahead[index], 1), sides) && sides[0] == *step;
        if (!is_sum && !(constant_integer(behind[index], &sides[0]) &&
                         constant_integer(ahead[index], &sides[1]) &&
                         (uint64_t)sides[1] - (uint64_t)sides[0] == (uint64_t)(int64_t)*step))
            return NULL;
    }
    return counter;
}

void catch_up_with_counters(const Graph *graph, int header, Polynomial *address)
{
    Polynomial old = *address;
    for (unsigned place = 0; place < old.count; place++) {
        const Monomial *term = &old.terms[place];
        int32_t step;
        LLVMValueRef counter = counter_ahead_of(graph, header, term->factors[0], &step);
        if (counter != NULL && term->degree == 1 &&
            substitute_factor(address, term->factors[0], counter))
            address->constant = (int32_t)((uint32_t)address->constant -
                                          (uint32_t)step * (uint32_t)term->coefficient);
    }
}

bool address_step(const Graph *graph, int header, const Polynomial *address, int32_t *step)
{
    *step = 0;
    if (is_made_in_loop(graph, header, address->root) &&
        !counter_step(graph, header, address->root, step))
        return false;
    for (unsigned place = 0; place < address->count; place++) {
        const Monomial *term = &address->terms[place];
        for (unsigned index = 0; index < term->degree; index++) {
            int32_t part;
            if (!is_made_in_loop(graph, header, term->factors[index]))
                continue;
            if (term->degree > 1 || !counter_step(graph, header, term->factors[index], &part))
                return false;
            *step = (int32_t)((uint32_t)*step + (uint32_t)part * (uint32_t)term->coefficient);
        }
    }
    return true;
}

Polynomial first_address(const Graph *graph, int header, Polynomial address)
{
    if (is_made_in_loop(graph, header, address.root))
        address.root = input_of(graph, header, address.root, false);
    for (unsigned place = 0; place < address.count; place++) {
        LLVMValueRef *factor = &address.terms[place].factors[0];
        if (is_made_in_loop(graph, header, *factor))
            *factor = input_of(graph, header, *factor, false);
    }
    return address;
}

/* What is not known until run time is probably the length of a row. */
static double size_of(LLVMValueRef factor)
{
    int64_t number;
    return constant_integer(factor, &number) ? fabs((double)number) : LONG_STEP;
}

static double step_of_counter(const Graph *graph, int header, LLVMValueRef phi)
{
    LLVMValueRef next = input_of(graph, header, phi, true);
    GepTerms terms;
    if (ir_opcode(next) == LLVMAdd)
        return size_of(LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi));
    if (ir_opcode(next) == LLVMGetElementPtr && gep_terms(next, module_of(next), &terms))
        return terms.count > 0 ? LONG_STEP : fabs((double)terms.constant);
    return 0;
}

/* A guess at how much the value changes in each iteration of the loop. */
static double step_of(const Graph *graph, int header, LLVMValueRef value, int depth)
{
    if (depth == DEEPEST_ADDRESS || !is_made_in_loop(graph, header, value))
        return 0;
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMPHI)
        return node_of_instruction(graph, value) == header ? step_of_counter(graph, header, value)
                                                           : 0;
    if (!is_pure(value) || operand_count(value) == 0)
        return 0;
    double step = step_of(graph, header, LLVMGetOperand(value, 0), depth + 1);
    GepTerms terms;
    if (opcode == LLVMGetElementPtr && gep_terms(value, module_of(value), &terms)) {
        for (unsigned term = 0; term < terms.count; term++)
            step += step_of(graph, header, terms.terms[term].index, depth + 1) *
                    fabs((double)terms.terms[term].scale);
    } else if (LLVMIsABinaryOperator(value) != NULL) {
        LLVMValueRef right = LLVMGetOperand(value, 1);
        double other = step_of(graph, header, right, depth + 1);
        if (opcode == LLVMMul)
            return step * size_of(right) + other * size_of(LLVMGetOperand(value, 0));
        int64_t shift;
        if (opcode == LLVMShl && constant_integer(right, &shift))
            return ldexp(step, (int)(shift & 63));
        step += other;
    }
    return step;
}

bool takes_long_steps(const Graph *graph, int header, LLVMValueRef pointer)
{
    return step_of(graph, header, pointer, 0) >= LONG_STEP;
}

void ask_to_unroll(LLVMBasicBlockRef latch, unsigned count)
{
    set_loop_hint(LLVMGetBasicBlockTerminator(latch),
                  count != 0 ? "llvm.loop.unroll.count" : "llvm.loop.unroll.full", count);
}

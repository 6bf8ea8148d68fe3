/* Questions and requests about loops. Each is named by its header. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_LOOPS_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_LOOPS_H

#include "compiler/ir/graph.h"
#include "compiler/vectorizer/analysis/polynomial.h"

int node_of_instruction(const Graph *graph, LLVMValueRef instruction);
bool is_made_in_loop(const Graph *graph, int header, LLVMValueRef value);

/* True of the header of a loop that holds no other. */
bool is_innermost_loop(const Graph *graph, int header);

/* The same, if only its latch leaves it. */
bool is_simple_loop(const Graph *graph, int header);

/* True if `value` is a phi of the header, to which each iteration adds a constant. */
bool counter_step(const Graph *graph, int header, LLVMValueRef value, int32_t *step);

/* LLVM keeps `i - 1` as a phi of its own, that takes the counter's last value. If `value` is such a
 * phi, this gives the counter and its step. Else NULL. */
LLVMValueRef counter_ahead_of(const Graph *graph, int header, LLVMValueRef value, int32_t *step);

/* Writes such phis in terms of their counters. */
void catch_up_with_counters(const Graph *graph, int header, Polynomial *address);

/* True if each iteration adds a constant to the address. */
bool address_step(const Graph *graph, int header, const Polynomial *address, int32_t *step);

/* What such an address is in the first iteration. */
Polynomial first_address(const Graph *graph, int header, Polynomial address);

/* A guess at whether each iteration moves the pointer on by a row of a matrix, or more. */
bool takes_long_steps(const Graph *graph, int header, LLVMValueRef pointer);

/* Asks IR_UNROLL_MARKED for `count` copies, or with 0 for all of them if their number is known. */
void ask_to_unroll(LLVMBasicBlockRef latch, unsigned count);

#endif

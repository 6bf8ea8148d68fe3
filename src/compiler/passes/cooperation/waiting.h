/* Loops in which a work-item waits for another. Find them in a kernel whose callees are inlined,
 * before a variant's facts are in it, so that every variant behaves alike. */
#ifndef CLEAT_COMPILER_PASSES_COOPERATION_WAITING_H
#define CLEAT_COMPILER_PASSES_COOPERATION_WAITING_H

#include "compiler/ir/graph.h"
#include "compiler/ir/query.h"

/* void(): PRIMITIVE_YIELD, before there is an item function. */
#define PRIMITIVE_SPIN "__cleat_spin"

/* True of an atomic or volatile access that other work-items may see, and of a fence. */
bool synchronizes(LLVMValueRef instruction);
bool any_synchronizes(LLVMValueRef function);

/* The headers of the loops that may go on until another work-item has done something. */
NodeSet find_waiting_loops(const Graph *graph);

/* The cmpxchg whose success ends the loop, if it expects what its address last held; or NULL. */
LLVMValueRef exchange_that_ends(const Graph *graph, int header);

/* True if the loop is one of them, or has one inside. */
bool holds_waiting_loop(const Graph *graph, int header, const NodeSet *waiting);

/* Has each of them let other work-items run from time to time. The graph is stale afterwards. */
void yield_in_loops(const Graph *graph, const NodeSet *headers);

#endif

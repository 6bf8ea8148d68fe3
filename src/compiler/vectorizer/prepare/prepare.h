/* The passes that make the item function, and bring it into the form that widening needs. Each
 * returns false if it changed nothing. */
#ifndef CLEAT_COMPILER_VECTORIZER_PREPARE_PREPARE_H
#define CLEAT_COMPILER_VECTORIZER_PREPARE_PREPARE_H

#include "compiler/vectorizer/analysis/shape.h"
#include "compiler/vectorizer/plan/planner.h"

/* ---- kernel.c: before there is an item function ---- */

PlannerPass inline_kernel;
PlannerPass pin_kernel_rounding;
PlannerPass cross_kernel_objects;
PlannerPass infer_kernel_no_wrap;

/* ---- volatile.c: likewise ---- */

PlannerPass settle_volatile_indices;

/* ---- item.c ---- */

/* Chooses the layout, moves the kernel's body to an item function, and replaces the primitives that
 * ask about the launch. The kernel stays, as a declaration. */
PlannerPass make_item;

/* ---- aliasing.c ---- */

/* True if it, or a function that it calls, gets a pointer from memory or from an integer. That may
 * lead to an object of any size, whatever the sizes of the arguments. */
bool makes_pointers(LLVMValueRef item);

/* On the kernel: tells the optimizer which objects each access may touch. */
PlannerPass scope_accesses;

/* Tells the optimizer that no two buffer arguments overlap, unless the item has any other way to
 * reach them, or to hear from other work-items. */
PlannerPass separate_buffers;

/* ---- checked_barriers.c and checked_loops.c ---- */

/* Drops the counts of barriers wherever a group's work-items are sure to come together. */
PlannerPass drop_barrier_counts;

/* Unrolls the short loops that only their checks make too large for that. */
PlannerPass unroll_checked_loops;
PlannerPass hoist_checks_from_loops;

/* ---- components.c: built-in functions of vectors that treat each component alike ---- */

/* For inline_callees. Keeps such a function as a call, for either of the following. */
bool keep_if_by_components(LLVMValueRef function);

/* Inlines a copy for each component. */
PlannerPass split_components;

/* Inlines one copy, with the components as its lanes. */
PlannerPass widen_components;

/* The first of those for functions with branches or tables, and the second for the others. */
bool widen_straight_components(const PlanRequest *request, LLVMValueRef item);

/* ---- pragmas.c ---- */

/* Makes `#pragma unroll` mean "whole, or not at all", and returns how many loops have it. */
size_t ask_for_whole_unrolling(LLVMValueRef function);

/* ---- rejoin.c, whole.c and words.c: a kernel's own vectors ---- */

PlannerPass rejoin_components;

/* May take the place of the item function and its copy with one whose vectors stay whole. */
PlannerPass keep_vectors_whole;
PlannerPass move_words;

/* ---- component_tests.c ---- */

PlannerPass join_component_tests;

/* ---- optimize.c ---- */

/* The first also splits the kernel's own vectors. */
PlannerPass optimize_for_vectors;
PlannerPass optimize_for_scalars;

/* Makes vectors of like statements. */
PlannerPass pack_statements;

/* For a copy of the item function, whose vectors packets may keep whole. */
void optimize_whole_vectors(const PlanRequest *request, LLVMValueRef item);

/* ---- arrays.c ---- */

/* Makes constants of the private arrays that only get constants. */
void share_constant_arrays(LLVMValueRef item);

/* ---- copies.c ---- */

/* Turns each memcpy and memset of a known size into loads and stores. */
void expand_copies(LLVMValueRef item);

/* Makes a vector of each integer in a private array that is wider than its alignment. */
void align_private_accesses(LLVMValueRef item);

/* ---- memory.c and private.c ---- */

/* Lays out local and private memory. */
PlannerPass place_memory;

/* Moves every alloca to ITEM_PRIVATE: as [element][lane] unless its address escapes. */
void place_private_arrays(LLVMValueRef item, PrivateMemory *memory);

/* ---- addresses.c ---- */

/* Rewrites addresses so that widening finds more strides, and gathers use 32-bit offsets. */
PlannerPass narrow_addresses;

/* ---- walks.c ---- */

/* Unrolls the loops that have loads of which is_groupable_walk holds, and joins each one's copies.
 */
PlannerPass group_walks;

#endif

/* The pass of elements.c. */
#ifndef CLEAT_COMPILER_VECTORIZER_PREPARE_ELEMENTS_H
#define CLEAT_COMPILER_VECTORIZER_PREPARE_ELEMENTS_H

#include "compiler/vectorizer/plan/planner.h"

/* Reaches a short private array by selects, where each lane has an index of its own. */
PlannerPass select_elements;

#endif

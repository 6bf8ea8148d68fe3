/* The pass of records.c. */
#ifndef CLEAT_COMPILER_VECTORIZER_PREPARE_RECORDS_H
#define CLEAT_COMPILER_VECTORIZER_PREPARE_RECORDS_H

#include "compiler/vectorizer/plan/planner.h"

/* Joins a work-item's accesses to neighbouring elements. It needs narrowed addresses. */
PlannerPass join_records;

#endif

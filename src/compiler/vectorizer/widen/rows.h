/* Makes one work-item do the work of those in the next rows too, where a region transposes. */
#ifndef CLEAT_COMPILER_VECTORIZER_WIDEN_ROWS_H
#define CLEAT_COMPILER_VECTORIZER_WIDEN_ROWS_H

#include "compiler/vectorizer/plan/planner.h"

/* For a region's function whose bounds tests are assumed. Returns the number of rows, along
 * Layout.axes[1], that it now runs; 1 if it is unchanged. */
unsigned stack_rows(const Planner *planner, LLVMValueRef function);

#endif

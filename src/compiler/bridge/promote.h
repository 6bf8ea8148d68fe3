/* Turns variables into SSA values, in time that is linear in their live ranges. For C++ only. */
#ifndef CLEAT_COMPILER_BRIDGE_PROMOTE_H
#define CLEAT_COMPILER_BRIDGE_PROMOTE_H

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

/* As PromoteMemToReg, for a function without unreachable blocks or debug information. */
void promote_by_live_ranges(llvm::ArrayRef<llvm::AllocaInst *> variables,
                            llvm::DominatorTree &dominators);

#endif

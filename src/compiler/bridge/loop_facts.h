/* A function's loops and the evolution of its values, for the bridge's own use. */
#ifndef CLEAT_COMPILER_BRIDGE_LOOP_FACTS_H
#define CLEAT_COMPILER_BRIDGE_LOOP_FACTS_H

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

struct LoopFacts {
    explicit LoopFacts(llvm::Function &function)
        : dominators(function), loops(dominators), library(function.getParent()->getTargetTriple()),
          library_info(library), assumptions(function),
          evolution(function, library_info, assumptions, dominators, loops)
    {
    }

    llvm::DominatorTree dominators;
    llvm::LoopInfo loops;
    llvm::TargetLibraryInfoImpl library;
    llvm::TargetLibraryInfo library_info;
    llvm::AssumptionCache assumptions;
    llvm::ScalarEvolution evolution;
};

#endif

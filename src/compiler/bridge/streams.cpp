/* Compares the addresses of loads by their evolutions. */
#include "compiler/bridge/streams.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/bridge/loop_facts.h"

using namespace llvm;

size_t keep_distinct_loads(LLVMValueRef *loads, size_t count)
{
    constexpr uint64_t line_bytes = 128;
    if (count == 0)
        return 0;
    LoopFacts facts(*unwrap<LoadInst>(loads[0])->getFunction());
    ScalarEvolution &evolution = facts.evolution;
    SmallVector<const SCEV *> kept;
    for (LLVMValueRef load : SmallVector<LLVMValueRef>(loads, loads + count)) {
        const SCEV *address = evolution.getSCEV(unwrap<LoadInst>(load)->getPointerOperand());
        auto is_apart = [&](const SCEV *other) {
            if (evolution.getPointerBase(other) != evolution.getPointerBase(address))
                return true;
            /* In 32 bits it does not matter how an index was widened. */
            const auto *distance = dyn_cast<SCEVConstant>(evolution.getTruncateOrNoop(
                evolution.getMinusSCEV(address, other), Type::getInt32Ty(evolution.getContext())));
            return distance != nullptr && distance->getAPInt().abs().uge(line_bytes);
        };
        if (all_of(kept, is_apart)) {
            loads[kept.size()] = load;
            kept.push_back(address);
        }
    }
    return kept.size();
}

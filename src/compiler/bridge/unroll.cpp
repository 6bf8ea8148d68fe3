/* A GPU cannot index registers, so a private array stays in slow memory unless every loop over it
 * is unrolled whole. And it runs a work-item in order, so loads overlap only if a short loop of
 * unknown length is unrolled in part. */
#include "compiler/bridge/unroll.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/bridge/loop_facts.h"

using namespace llvm;

namespace
{
constexpr uint64_t LARGEST_ARRAY_BYTES = 512; /* half of a work-item's registers */
constexpr uint64_t LARGEST_UNROLLED_LOOP = 4096;
constexpr uint64_t LARGEST_GROWTH = 32768; /* of the function, to bound the time that it takes */
constexpr unsigned FEW_TRIPS = 16;         /* what depends on the counter then folds */
constexpr uint64_t SHORT_LOOP = 48;

bool depends_on_memory(const SCEV *value)
{
    return SCEVExprContains(value, [](const SCEV *term) {
        const auto *unknown = dyn_cast<SCEVUnknown>(term);
        return unknown != nullptr && isa<LoadInst>(unknown->getValue());
    });
}

class Marker
{
  public:
    Marker(LoopInfo &all_loops, ScalarEvolution &scalars, unsigned short_copies)
        : loops(all_loops), evolution(scalars), copies(short_copies)
    {
    }

    /* Gives the loop's size in instructions, as it will be. */
    uint64_t visit(Loop &loop)
    {
        uint64_t size = 0;
        for (Loop *inner : loop)
            size += visit(*inner);
        for (BasicBlock *block : loop.blocks())
            size += loops.getLoopFor(block) == &loop ? block->size() : 0;
        if (hasUnrollTransformation(&loop) != TM_Unspecified)
            return size;

        unsigned trips = evolution.getSmallConstantTripCount(&loop);
        uint64_t whole = size * trips;
        auto walks = [&](Instruction &access) { return walks_array(loop, access); };
        bool is_few = trips <= FEW_TRIPS && whole <= LARGEST_UNROLLED_LOOP / 2;
        if (whole != 0 && whole <= LARGEST_UNROLLED_LOOP && growth + whole <= LARGEST_GROWTH &&
            (is_few || any_instruction(loop, walks))) {
            growth += whole;
            addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", trips);
            return whole;
        }
        if (trips == 0 && size <= SHORT_LOOP && is_plain(loop))
            unroll_in_part(loop);
        return size;
    }

  private:
    template <typename Test> static bool any_instruction(Loop &loop, Test test)
    {
        return any_of(loop.blocks(), [&](BasicBlock *block) { return any_of(*block, test); });
    }

    /* Without a follow-up, LLVM would forbid the GPU's own assembler to unroll it further.
     * That is better only where the length is data, and so differs among the lanes. */
    void unroll_in_part(Loop &loop) const
    {
        LLVMContext &context = loop.getHeader()->getContext();
        auto name = [&](const char *text) { return MDString::get(context, text); };
        MDNode *follow_up =
            MDNode::get(context, {name("llvm.loop.unroll.followup_unrolled"),
                                  MDNode::get(context, name("llvm.loop.unroll.runtime.disable"))});
        if (!depends_on_memory(evolution.getBackedgeTakenCount(&loop)))
            loop.setLoopID(
                makePostTransformationMetadata(context, loop.getLoopID(), {}, follow_up));
        addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", copies);
    }

    bool is_plain(Loop &loop)
    {
        auto writes = [](Instruction &instruction) { return instruction.mayWriteToMemory(); };
        return loop.getNumBlocks() == 1 && evolution.hasLoopInvariantBackedgeTakenCount(&loop) &&
               !any_instruction(loop, writes);
    }

    /* Whether its place in a small private array depends on the loop, and on no load. */
    bool walks_array(Loop &loop, Instruction &access)
    {
        Value *pointer = getLoadStorePointerOperand(&access);
        auto *array =
            pointer != nullptr ? dyn_cast<AllocaInst>(getUnderlyingObject(pointer)) : nullptr;
        if (array == nullptr || loop.isLoopInvariant(pointer))
            return false;
        auto size = array->getAllocationSize(access.getDataLayout());
        return size && *size <= LARGEST_ARRAY_BYTES &&
               !depends_on_memory(evolution.getSCEV(pointer));
    }

    LoopInfo &loops;
    ScalarEvolution &evolution;
    unsigned copies;
    uint64_t growth = 0;
};
} // namespace

void mark_loops_to_unroll(LLVMValueRef function, unsigned copies)
{
    LoopFacts facts(*unwrap<Function>(function));
    Marker marker(facts.loops, facts.evolution, copies);
    for (Loop *loop : facts.loops)
        marker.visit(*loop);
}

/* Registers cannot be indexed, so a private array stays in slow memory unless every loop over it
 * is unrolled whole. And a GPU runs a work-item in order, so loads overlap only if a short loop of
 * unknown length is unrolled in part. */
#include "compiler/bridge/unroll.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/bridge/loop_facts.h"

using namespace llvm;

namespace
{
constexpr uint64_t LARGEST_GROWTH = 32768; /* of the function, to bound the time that it takes */
constexpr uint64_t SHORT_LOOP = 48;
constexpr uint64_t COUNTED_LOOP = 128; /* one of known length needs no loop for the remainder */
constexpr uint64_t COSTLY_CALL = 64;
constexpr size_t LONGEST_INDEX = 64; /* in instructions */

bool depends_on_memory(const SCEV *value)
{
    return SCEVExprContains(value, [](const SCEV *term) {
        const auto *unknown = dyn_cast<SCEVUnknown>(term);
        return unknown != nullptr && isa<LoadInst>(unknown->getValue());
    });
}

bool reads_table(const LoadInst &load)
{
    const auto *table = dyn_cast<GlobalVariable>(getUnderlyingObject(load.getPointerOperand()));
    return table != nullptr && table->isConstant();
}

/* Tables of constants are no obstacle, as in `state[order[i]]`. */
bool follows_from_counter(const Loop &loop, Value *value)
{
    SmallSetVector<Value *, 16> sources;
    sources.insert(value);
    bool counts = false;
    for (size_t next = 0; next < sources.size(); next++) {
        auto *source = dyn_cast<Instruction>(sources[next]);
        if (source == nullptr)
            continue;
        auto *load = dyn_cast<LoadInst>(source);
        if (next > LONGEST_INDEX || (load != nullptr && !reads_table(*load)))
            return false;
        counts |= isa<PHINode>(source) && source->getParent() == loop.getHeader();
        if (loop.contains(source))
            sources.insert_range(source->operand_values());
    }
    return counts;
}

class Marker
{
  public:
    Marker(LoopInfo &all_loops, ScalarEvolution &scalars, UnrollLimits given)
        : loops(all_loops), evolution(scalars), limits(given)
    {
    }

    /* Gives the loop's size in instructions, as it will be. */
    uint64_t visit(Loop &loop)
    {
        uint64_t size = 0;
        for (Loop *inner : loop)
            size += visit(*inner);
        for (BasicBlock *block : loop.blocks())
            size += loops.getLoopFor(block) == &loop ? size_of(*block) : 0;
        if (hasUnrollTransformation(&loop) != TM_Unspecified)
            return size;

        unsigned trips = evolution.getSmallConstantTripCount(&loop);
        uint64_t whole = size * trips;
        auto walks = [&](Instruction &access) { return walks_array(loop, access); };
        bool is_few = (trips <= limits.few_trips && whole <= limits.loop_size / 2) ||
                      (limits.short_copies != 0 && whole <= limits.loop_size / 8);
        if (whole != 0 && whole <= limits.loop_size && growth + whole <= LARGEST_GROWTH &&
            (is_few || any_instruction(loop, walks))) {
            growth += whole;
            marked = true;
            addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", trips);
            return whole;
        }
        if (limits.short_copies == 0)
            return size;
        if (trips == 0 ? size <= SHORT_LOOP && is_plain(loop)
                       : size <= COUNTED_LOOP && only_reads(loop))
            unroll_in_part(loop);
        else if (trips == 0 && shares_counter(loop))
            addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", 1);
        return size;
    }

    bool has_marked() const
    {
        return marked;
    }

  private:
    uint64_t size_of(const BasicBlock &block) const
    {
        uint64_t size = 0;
        for (const Instruction &instruction : block) {
            const auto *call = dyn_cast<CallInst>(&instruction);
            size += call != nullptr && call->getCalledOperand() == unwrap(limits.costly)
                        ? COSTLY_CALL
                        : 1;
        }
        return size;
    }

    template <typename Test> static bool any_instruction(Loop &loop, Test test)
    {
        return any_of(loop.blocks(), [&](BasicBlock *block) { return any_of(*block, test); });
    }

    /* Without a follow-up, LLVM would forbid the GPU's own assembler to unroll it further.
     * That is better only where the length is data, and so differs among the lanes. */
    void unroll_in_part(Loop &loop)
    {
        marked = true;
        LLVMContext &context = loop.getHeader()->getContext();
        auto name = [&](const char *text) { return MDString::get(context, text); };
        MDNode *follow_up =
            MDNode::get(context, {name("llvm.loop.unroll.followup_unrolled"),
                                  MDNode::get(context, name("llvm.loop.unroll.runtime.disable"))});
        if (!depends_on_memory(evolution.getBackedgeTakenCount(&loop)))
            loop.setLoopID(
                makePostTransformationMetadata(context, loop.getLoopID(), {}, follow_up));
        addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", limits.short_copies);
    }

    static bool only_reads(Loop &loop)
    {
        auto reads = [](Instruction &instruction) { return isa<LoadInst>(instruction); };
        auto writes = [](Instruction &instruction) { return instruction.mayWriteToMemory(); };
        return any_instruction(loop, reads) && !any_instruction(loop, writes);
    }

    bool is_plain(Loop &loop)
    {
        auto writes = [](Instruction &instruction) { return instruction.mayWriteToMemory(); };
        return loop.getNumBlocks() == 1 && evolution.hasLoopInvariantBackedgeTakenCount(&loop) &&
               !any_instruction(loop, writes);
    }

    /* Lanes that update one address together make one atomic, and copies would part them. */
    static bool shares_counter(Loop &loop)
    {
        return any_instruction(loop, [&](Instruction &instruction) {
            auto *update = dyn_cast<AtomicRMWInst>(&instruction);
            return update != nullptr && loop.isLoopInvariant(update->getPointerOperand());
        });
    }

    /* Whether its place in a small private array depends on the loop, and on no data. */
    bool walks_array(const Loop &loop, Instruction &access) const
    {
        Value *pointer = getLoadStorePointerOperand(&access);
        auto *array =
            pointer != nullptr ? dyn_cast<AllocaInst>(getUnderlyingObject(pointer)) : nullptr;
        if (array == nullptr)
            return false;
        auto size = array->getAllocationSize(access.getDataLayout());
        return size && *size <= limits.array_bytes && follows_from_counter(loop, pointer);
    }

    LoopInfo &loops;
    ScalarEvolution &evolution;
    UnrollLimits limits;
    uint64_t growth = 0;
    bool marked = false;
};
} // namespace

bool mark_loops_to_unroll(LLVMValueRef function, UnrollLimits limits)
{
    LoopFacts facts(*unwrap<Function>(function));
    Marker marker(facts.loops, facts.evolution, limits);
    for (Loop *loop : facts.loops)
        marker.visit(*loop);
    return marker.has_marked();
}

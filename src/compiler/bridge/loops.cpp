/* Scalar evolution, cloning and unrolling, for the passes written in C. */
#include "compiler/bridge/loops.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

struct Evolution {
    explicit Evolution(Function &function)
        : functions(function.getParent()->getTargetTriple()), library(functions),
          assumptions(function), dominators(function), loops(dominators),
          values(function, library, assumptions, dominators, loops)
    {
    }

    TargetLibraryInfoImpl functions;
    TargetLibraryInfo library;
    AssumptionCache assumptions;
    DominatorTree dominators;
    LoopInfo loops;
    ScalarEvolution values;
    DenseMap<std::pair<Value *, BasicBlock *>, std::pair<int64_t, int64_t>> bounds;
};

Evolution *evolution_create(LLVMValueRef function)
{
    return new Evolution(*unwrap<Function>(function));
}

void evolution_free(Evolution *evolution)
{
    delete evolution;
}

unsigned loop_length(Evolution *evolution, LLVMBasicBlockRef header)
{
    const Loop *loop = evolution->loops.getLoopFor(unwrap(header));
    return loop != nullptr ? evolution->values.getSmallConstantTripCount(loop) : 0;
}

/* The bound nearest to `inside` that can be proved, given that `outside` is one. Ranges alone know
 * nothing of the tests that guard a block, or of where a triangular loop ends. */
static int64_t tighten(ScalarEvolution &values, const SCEV *number, const BasicBlock *block,
                       int64_t inside, int64_t outside)
{
    const CmpInst::Predicate predicate = inside < outside ? CmpInst::ICMP_SLE : CmpInst::ICMP_SGE;
    const auto *counter = dyn_cast<SCEVAddRecExpr>(number);
    auto holds = [&](int64_t bound) {
        const SCEV *limit = values.getConstant(number->getType(), bound, /*isSigned=*/true);
        return values.isKnownPredicateAt(predicate, number, limit, block->getTerminator()) ||
               (counter != nullptr && values.isKnownOnEveryIteration(predicate, counter, limit));
    };
    const int64_t direction = inside < outside ? 1 : -1;
    if (inside == outside || !holds(outside - direction))
        return outside;
    for (outside -= direction; inside != outside;) {
        const int64_t middle = inside + (outside - inside) / 2;
        if (holds(middle))
            outside = middle;
        else
            inside = middle + direction;
    }
    return outside;
}

bool integer_bounds(Evolution *evolution, LLVMValueRef integer, LLVMBasicBlockRef block,
                    int64_t limit, int64_t bounds[2])
{
    if (unwrap(integer)->getType()->getIntegerBitWidth() > 64)
        return false;
    auto [entry, is_new] = evolution->bounds.try_emplace({unwrap(integer), unwrap(block)});
    auto &[least, greatest] = entry->second;
    if (is_new) {
        ScalarEvolution &values = evolution->values;
        const SCEV *number = values.getSCEV(unwrap(integer));
        least = std::clamp(values.getSignedRangeMin(number).getSExtValue(), -limit, limit);
        greatest = std::clamp(values.getSignedRangeMax(number).getSExtValue(), -limit, limit);
        greatest = tighten(values, number, unwrap(block), least, greatest);
        least = tighten(values, number, unwrap(block), greatest, least);
    }
    bounds[0] = least;
    bounds[1] = greatest;
    return least > -limit && greatest < limit;
}

LLVMBasicBlockRef unroll_loop(Evolution *evolution, LLVMBasicBlockRef header, unsigned count)
{
    Loop *loop = evolution->loops.getLoopFor(unwrap(header));
    if (loop == nullptr || loop->getHeader() != unwrap(header))
        return nullptr;
    UnrollLoopOptions options{};
    options.Count = count;
    options.Runtime = evolution->values.getSmallConstantTripMultiple(loop) % count != 0;
    options.AllowExpensiveTripCount = true;
    const TargetTransformInfo costs(unwrap(header)->getDataLayout());
    Loop *rest = nullptr;
    UnrollLoop(loop, options, &evolution->loops, &evolution->values, &evolution->dominators,
               &evolution->assumptions, &costs, nullptr, /*PreserveLCSSA=*/true, &rest);
    return rest != nullptr ? wrap(rest->getHeader()) : nullptr;
}

static Value *fits_in_int(IRBuilder<> &builder, Value *number)
{
    return builder.CreateICmpULT(builder.CreateAdd(number, builder.getInt64(1ULL << 31)),
                                 builder.getInt64(1ULL << 32));
}

namespace
{
/* The values from `first` to `first + step * steps`. */
struct Course {
    const SCEV *first = nullptr;
    const SCEV *step = nullptr;
    const SCEV *steps = nullptr;
};
} // namespace

static Course course_of_counter(ScalarEvolution &values, const Loop &loop, const SCEV *number)
{
    const auto *counter = dyn_cast<SCEVAddRecExpr>(number);
    const SCEV *steps = values.getSymbolicMaxBackedgeTakenCount(&loop);
    if (counter == nullptr || counter->getLoop() != &loop || !counter->isAffine() ||
        isa<SCEVCouldNotCompute>(steps) || values.getTypeSizeInBits(steps->getType()) > 64)
        return {};
    return {counter->getStart(), counter->getStepRecurrence(values), steps};
}

/* Moves `number` on to its one operand that changes in the loop, and returns the other. */
static const SCEV *take_fixed_operand(ScalarEvolution &values, const Loop &loop,
                                      const SCEV *&number)
{
    if (!isa<SCEVSMinExpr, SCEVSMaxExpr>(number) || number->operands().size() != 2)
        return nullptr;
    const bool first_changes = !values.isLoopInvariant(number->operands()[0], &loop);
    const SCEV *fixed = number->operands()[first_changes];
    number = number->operands()[!first_changes];
    return values.isLoopInvariant(fixed, &loop) ? fixed : nullptr;
}

/* `start + clamp(anything, low, high)`, as at the edges of a filter. */
static Course course_of_clamp(ScalarEvolution &values, const Loop &loop, const SCEV *sum)
{
    const SCEV *clamp = sum;
    if (isa<SCEVAddExpr>(sum))
        for (const SCEV *term : sum->operands())
            clamp = values.isLoopInvariant(term, &loop) ? clamp : term;
    const SCEV *start = values.getMinusSCEV(sum, clamp);
    const SCEVTypes outer = clamp->getSCEVType();
    const SCEV *one_end = take_fixed_operand(values, loop, clamp);
    if (one_end == nullptr || clamp->getSCEVType() == outer || !sum->getType()->isIntegerTy(32) ||
        !values.isLoopInvariant(start, &loop))
        return {};
    const SCEV *other_end = take_fixed_operand(values, loop, clamp);
    if (other_end == nullptr)
        return {};
    Type *wide = Type::getInt64Ty(values.getContext());
    return {values.getAddExpr(start, one_end),
            values.getMinusSCEV(values.getSignExtendExpr(other_end, wide),
                                values.getSignExtendExpr(one_end, wide)),
            values.getOne(wide)};
}

/* Both ends pass, and the index cannot wrap round between them. */
static Value *bound_index(ScalarEvolution &values, const Loop &loop, CmpInst::Predicate predicate,
                          const SCEV *index, const SCEV *bound)
{
    if ((predicate != CmpInst::ICMP_ULT && predicate != CmpInst::ICMP_ULE) ||
        !values.isLoopInvariant(bound, &loop) ||
        !(index->getType()->isIntegerTy(32) || index->getType()->isIntegerTy(64)))
        return nullptr;
    const Course course = isa<SCEVAddRecExpr>(index) ? course_of_counter(values, loop, index)
                                                     : course_of_clamp(values, loop, index);
    if (course.first == nullptr)
        return nullptr;
    Instruction *place = loop.getLoopPreheader()->getTerminator();
    SCEVExpander expander(values, "");
    const SCEV *parts[] = {course.first, course.step, course.steps, bound};
    if (!all_of(parts, [&](const SCEV *part) { return expander.isSafeToExpandAt(part, place); }))
        return nullptr;
    expander.disableCanonicalMode();
    auto expand = [&](const SCEV *part) { return expander.expandCodeFor(part, nullptr, place); };

    IRBuilder<> builder(place);
    Value *first = expand(course.first);
    Value *step = builder.CreateSExt(expand(course.step), builder.getInt64Ty());
    Value *count = builder.CreateZExt(expand(course.steps), builder.getInt64Ty());
    Value *limit = expand(bound);
    Value *span = builder.CreateMul(step, count);
    Value *last = builder.CreateAdd(first, builder.CreateTrunc(span, first->getType()));
    return builder.CreateAnd(
        {builder.CreateICmpULT(count, builder.getInt64(1ULL << 31)), fits_in_int(builder, step),
         fits_in_int(builder, span), builder.CreateIsNotNeg(limit),
         builder.CreateICmp(predicate, first, limit), builder.CreateICmp(predicate, last, limit)});
}

LLVMValueRef build_loop_guarantee(Evolution *evolution, LLVMValueRef branch, unsigned successor)
{
    auto *choice = unwrap<BranchInst>(branch);
    const Loop *loop = evolution->loops.getLoopFor(choice->getParent());
    if (loop == nullptr || loop->getLoopPreheader() == nullptr)
        return nullptr;
    Value *condition = choice->getCondition();
    if (loop->isLoopInvariant(condition)) {
        IRBuilder<> builder(loop->getLoopPreheader()->getTerminator());
        return wrap(successor == 0 ? condition : builder.CreateNot(condition));
    }
    auto *test = dyn_cast<ICmpInst>(condition);
    if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy())
        return nullptr;
    ScalarEvolution &values = evolution->values;
    const CmpInst::Predicate predicate =
        successor == 0 ? test->getPredicate() : test->getInversePredicate();
    const SCEV *left = values.getSCEV(test->getOperand(0));
    const SCEV *right = values.getSCEV(test->getOperand(1));
    if (values.isLoopInvariant(left, loop))
        return wrap(
            bound_index(values, *loop, CmpInst::getSwappedPredicate(predicate), right, left));
    return wrap(bound_index(values, *loop, predicate, left, right));
}

static void feed_exits(BasicBlock *block, ValueToValueMapTy &copies)
{
    for (BasicBlock *exit : successors(block)) {
        if (copies.count(exit) != 0)
            continue;
        for (PHINode &phi : exit->phis()) {
            Value *input = phi.getIncomingValueForBlock(block);
            Value *copy = copies.lookup(input);
            phi.addIncoming(copy != nullptr ? copy : input, cast<BasicBlock>(copies[block]));
        }
    }
}

LLVMBasicBlockRef copy_loop(const LLVMBasicBlockRef *blocks, size_t count)
{
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> made;
    for (LLVMBasicBlockRef block : ArrayRef(blocks, count)) {
        made.push_back(CloneBasicBlock(unwrap(block), copies, "", unwrap(block)->getParent()));
        copies[unwrap(block)] = made.back();
    }
    remapInstructionsInBlocks(made, copies);
    for (LLVMBasicBlockRef block : ArrayRef(blocks, count))
        feed_exits(unwrap(block), copies);

    LLVMContext &context = made.front()->getContext();
    Metadata *hint = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
    MDNode *identity = MDNode::getDistinct(context, {nullptr, hint});
    identity->replaceOperandWith(0, identity);
    for (BasicBlock *latch : predecessors(made.front()->getSingleSuccessor()))
        if (latch != made.front())
            latch->getTerminator()->setMetadata(LLVMContext::MD_loop, identity);
    return wrap(made.front());
}

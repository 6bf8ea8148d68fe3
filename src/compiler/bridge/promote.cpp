/* LLVM's own promotion walks the dominator tree below each store, which for a variable in each of
 * many blocks takes quadratic time. This walks back from the loads, and no further than the stores:
 * it puts a phi at each join on the way, and then removes those that choose nothing. */
#include "compiler/bridge/promote.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

using namespace llvm;

namespace
{
using Accesses = SmallVector<Instruction *>; /* in each block's order */

class Promoter
{
  public:
    Promoter(Type *held, SmallVectorImpl<WeakVH> &all_phis) : type(held), phis(all_phis)
    {
    }

    void promote(const Accesses &accesses)
    {
        SmallVector<LoadInst *> exposed;
        for (Instruction *access : accesses) {
            if (auto *store = dyn_cast<StoreInst>(access))
                last_stores[store->getParent()] = store;
            else if (StoreInst *earlier = last_stores.lookup(access->getParent()))
                access->replaceAllUsesWith(earlier->getValueOperand());
            else
                exposed.push_back(cast<LoadInst>(access));
        }
        for (LoadInst *load : exposed)
            load->replaceAllUsesWith(value_on_entry(load->getParent()));
        while (!unfilled.empty()) {
            PHINode *phi = unfilled.pop_back_val();
            for (BasicBlock *from : predecessors(phi->getParent())) {
                StoreInst *store = last_stores.lookup(from);
                phi->addIncoming(store != nullptr ? store->getValueOperand() : value_on_entry(from),
                                 from);
            }
        }
        for (Instruction *access : accesses)
            access->eraseFromParent();
    }

  private:
    Value *value_on_entry(BasicBlock *block)
    {
        for (BasicBlock *from; (from = block->getSinglePredecessor()) != nullptr; block = from)
            if (StoreInst *store = last_stores.lookup(from))
                return store->getValueOperand();
        if (pred_empty(block))
            return PoisonValue::get(type);
        PHINode *&phi = joins[block];
        if (phi == nullptr) {
            phi = PHINode::Create(type, 2, "", block->begin());
            unfilled.push_back(phi);
            phis.emplace_back(phi);
        }
        return phi;
    }

    Type *type;
    SmallVectorImpl<WeakVH> &phis;
    SmallDenseMap<BasicBlock *, StoreInst *> last_stores;
    SmallDenseMap<BasicBlock *, PHINode *> joins;
    SmallVector<PHINode *> unfilled;
};

void remove_needless(SmallVectorImpl<WeakVH> &phis, const SimplifyQuery &query)
{
    while (!phis.empty()) {
        auto *phi = cast_or_null<PHINode>(phis.pop_back_val());
        Value *only = phi != nullptr ? simplifyInstruction(phi, query) : nullptr;
        if (only == nullptr)
            continue;
        for (User *user : phi->users())
            if (isa<PHINode>(user))
                phis.emplace_back(user);
        phi->replaceAllUsesWith(only);
        phi->eraseFromParent();
    }
}
} // namespace

void promote_by_live_ranges(ArrayRef<AllocaInst *> variables, DominatorTree &dominators)
{
    Function &function = *dominators.getRoot()->getParent();
    DenseMap<Value *, Accesses> accesses;
    for (AllocaInst *variable : variables)
        accesses[variable];
    for (Instruction &instruction : instructions(function)) {
        auto found = accesses.find(getLoadStorePointerOperand(&instruction));
        if (found != accesses.end())
            found->second.push_back(&instruction);
    }
    SmallVector<WeakVH> phis;
    for (AllocaInst *variable : variables) {
        Promoter(variable->getAllocatedType(), phis).promote(accesses[variable]);
        remove_needless(phis, SimplifyQuery(function.getDataLayout(), nullptr, &dominators));
        if (variable->use_empty())
            variable->eraseFromParent();
    }
}

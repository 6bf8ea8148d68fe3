/* Holds the candidates of one variant, and finds the best for a launch. */
#include "driver/program/code_choice.h"

#include "base/setting.h"
#include "driver/program/kernel_variant.h"

bool choice_may_change(const CodeChoice *choice)
{
    return choice->kernel != NULL && (choice->kernel->flags & KERNEL_USES_ENQUEUE) == 0 &&
           is_optimized(choice->build->binary.flags, choice->variant.flags);
}

CodeChoice *choice_create(Build *build, const KernelInfo *kernel, const Variant *variant)
{
    CodeChoice *choice = calloc(1, sizeof *choice);
    if (choice == NULL)
        return NULL;
    choice->build = build;
    choice->kernel = kernel;
    choice->variant = *variant;
    if (build->device->root->policy.is_tuned && choice_may_change(choice) &&
        setting_number(SETTING_TUNING, 1) != 0)
        atomic_init(&choice->timed, TIME_ALL);
    return choice;
}

void choice_free(CodeChoice *choice)
{
    CodeCandidate *older = NULL;
    for (CodeCandidate *candidate = choice->newest; candidate != NULL; candidate = older) {
        older = candidate->older;
        candidate_free(choice->build, candidate);
    }
    free(choice->tuning);
    free(choice);
}

void choice_keep(CodeChoice *choice, CodeCandidate *candidate)
{
    candidate->older = choice->newest;
    choice->newest = candidate;
}

void choice_install(CodeChoice *choice, CodeCandidate *candidate)
{
    choice_keep(choice, candidate);
    if (choice->first != NULL)
        return;
    if (!candidate_is_quick(candidate))
        choice->first = candidate;
    atomic_store(&choice->general, candidate);
}

bool choice_facts_hold(const CodeChoice *choice, const CodeCandidate *candidate,
                       const void *arguments)
{
    const Variant *variant = &candidate->variant;
    for (uint32_t index = choice->variant.fact_count; index < variant->fact_count; index++) {
        const ArgumentFact *fact = &variant->facts[index];
        if (integer_argument(choice->kernel, fact->index, arguments) != fact->value)
            return false;
    }
    return true;
}

const CodeCandidate *choice_best(const CodeChoice *choice, const void *arguments)
{
    for (; choice != NULL; choice = choice->lender) {
        const CodeCandidate *best =
            atomic_load_explicit(&choice->specialized, memory_order_acquire);
        if (best == NULL || !choice_facts_hold(choice, best, arguments))
            best = atomic_load_explicit(&choice->general, memory_order_acquire);
        if (best != NULL)
            return best;
    }
    return NULL;
}

/* Keeps track of the doubtful choices. */
#include "compiler/vectorizer/plan/strategy.h"

/* Estimates are seldom wrong by more than a factor of four. */
static const double LEAST_DOUBT = 0.25;

bool is_reversed(const Strategy *strategy, Choice choice)
{
    return (strategy->reversed >> choice & 1) != 0;
}

bool choose(Strategy *strategy, Choice choice, bool guess, double doubt)
{
    if (doubt > strategy->doubts[choice])
        strategy->doubts[choice] = doubt;
    return guess != (doubt > 0 && is_reversed(strategy, choice));
}

double doubt_between(double first, double second)
{
    if (first <= 0 || second <= 0)
        return 0;
    return first < second ? first / second : second / first;
}

void list_alternatives(const Strategy *strategy, uint64_t *alternatives, size_t count)
{
    uint32_t listed = strategy->reversed;
    for (size_t place = 0; place < count; place++) {
        uint32_t best = 0;
        double most = LEAST_DOUBT;
        for (unsigned choice = 0; choice < CHOICE_COUNT; choice++) {
            if ((listed >> choice & 1) == 0 && strategy->doubts[choice] > most) {
                best = UINT32_C(1) << choice;
                most = strategy->doubts[choice];
            }
        }
        listed |= best;
        alternatives[place] = best == 0 ? 0 : strategy->reversed | best;
    }
}

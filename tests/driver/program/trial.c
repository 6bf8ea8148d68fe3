/* The verdicts of trials on made-up times. */
#include "driver/program/trial.h"

#include <stdlib.h>

#include "support/unit.h"

enum { USUAL = 400 * 1000, TRIALS = 300 };

typedef struct Conditions {
    double ratio;     /* of the challenger's time to the rival's */
    double spread;    /* of the work in a piece, either way */
    double stalls;    /* the share of pieces that lose their core for twenty times as long */
    double rare_cost; /* to the challenger, of one piece in eight that is 50 times the work */
} Conditions;

static unsigned short noise[3] = {1, 2, 3};

static uint64_t time_piece(Conditions conditions, double cost)
{
    double work = 1 + conditions.spread * (2 * erand48(noise) - 1);
    return (uint64_t)(USUAL * (work * cost + (erand48(noise) < conditions.stalls ? 20 : 0)));
}

static TrialResult run_trial(Conditions conditions, unsigned *pairs)
{
    Trial trial = {0};
    TrialResult result = TRIAL_OPEN;
    for (*pairs = 0; result == TRIAL_OPEN; ++*pairs) {
        assert_true(*pairs < 1000);
        bool is_rare = conditions.rare_cost != 0 && *pairs % 8 == 4;
        TimePair pair = {time_piece(conditions, is_rare ? 50 : 1), 0};
        pair.challenger =
            time_piece(conditions, is_rare ? 50 * conditions.rare_cost : conditions.ratio);
        result = trial_add(&trial, pair);
    }
    return result;
}

static unsigned count_wins(Conditions conditions)
{
    unsigned wins = 0;
    unsigned pairs = 0;
    for (int count = 0; count < TRIALS; count++)
        wins += run_trial(conditions, &pairs) == TRIAL_WON;
    return wins;
}

static void clear_cases_end_soon(void **state)
{
    (void)state;
    unsigned pairs = 0;
    assert_int_equal(run_trial((Conditions){.ratio = 0.9}, &pairs), TRIAL_WON);
    assert_int_equal(pairs, 9);
    assert_int_equal(run_trial((Conditions){.ratio = 0.98}, &pairs), TRIAL_LOST);
    assert_int_equal(pairs, 9);
    assert_int_equal(run_trial((Conditions){.ratio = 10}, &pairs), TRIAL_LOST);
    assert_int_equal(pairs, 4);
}

static void gain_is_found_in_noise(void **state)
{
    (void)state;
    assert_in_range(count_wins((Conditions){0.8, .spread = 0.5, .stalls = 0.03}), TRIALS * 9 / 10,
                    TRIALS);
}

static void noise_makes_no_loser_win(void **state)
{
    (void)state;
    assert_in_range(count_wins((Conditions){1.0, .spread = 0.5, .stalls = 0.03}), 0, TRIALS / 15);
    assert_in_range(count_wins((Conditions){1.1, .spread = 0.5, .stalls = 0.03}), 0, TRIALS / 100);
}

static void rare_heavy_work_counts(void **state)
{
    (void)state;
    assert_int_equal(count_wins((Conditions){0.5, .spread = 0.1, .rare_cost = 2}), 0);
}

static void order_follows_no_period(void **state)
{
    (void)state;
    for (uint64_t period = 1; period <= 64; period++) {
        unsigned leads = 0;
        for (uint64_t number = 0; number < 400; number++)
            leads += trial_challenger_leads(number * period);
        assert_in_range(leads, 160, 240);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clear_cases_end_soon),     cmocka_unit_test(gain_is_found_in_noise),
        cmocka_unit_test(noise_makes_no_loser_win), cmocka_unit_test(rare_heavy_work_counts),
        cmocka_unit_test(order_follows_no_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A record names the general code and the specialized code, each by what it adds to the variant: a
 * strategy and some facts. The code itself is in the cache like any other. */
#include "driver/program/choice_record.h"

#include "compile_client/variant.h"
#include "driver/program/kernel_variant.h"
#include "driver/threads/lock.h"

static void encode_winner(const CodeChoice *choice, const CodeCandidate *winner, Text *wire)
{
    const Variant *variant = winner != NULL ? &winner->variant : &choice->variant;
    wire_put_u32(wire, variant->strategy);
    wire_put_u32(wire, variant->fact_count - choice->variant.fact_count);
    for (uint32_t index = choice->variant.fact_count; index < variant->fact_count; index++) {
        wire_put_u32(wire, variant->facts[index].index);
        wire_put_u32(wire, variant->facts[index].value);
    }
}

void choice_record(const CodeChoice *choice)
{
    Request request = candidate_request(choice->build, choice->kernel->name, &choice->variant);
    Text wire = {0};
    encode_winner(choice, atomic_load(&choice->general), &wire);
    encode_winner(choice, atomic_load(&choice->specialized), &wire);
    if (!wire.failed)
        compile_write_note(&request, text_bytes(&wire));
    text_free(&wire);
}

static void recall_winner(CodeChoice *choice, WireReader *reader)
{
    const KernelInfo *kernel = choice->kernel;
    Variant variant = choice->variant;
    variant.strategy = wire_get_u32(reader);
    for (uint32_t left = wire_get_below(reader, VARIANT_MAX_FACTS + 1); left > 0; left--) {
        uint32_t index = wire_get_below(reader, (uint32_t)kernel->arguments.count);
        uint32_t value = wire_get_u32(reader);
        if (!reader->failed)
            assume_integer(&variant, kernel, index, value);
    }
    if (reader->failed || variants_equal(&variant, &choice->variant))
        return;
    CodeCandidate *winner = candidate_from_cache(choice->build, kernel->name, &variant);
    if (winner == NULL)
        return;
    lock_take(LOCK_CHOICES);
    choice_keep(choice, winner);
    atomic_store(variant.fact_count > choice->variant.fact_count ? &choice->specialized
                                                                 : &choice->general,
                 winner);
    lock_drop(LOCK_CHOICES);
}

void choice_recall(CodeChoice *choice)
{
    if (atomic_load(&choice->timed) == TIME_NONE)
        return;
    Request request = candidate_request(choice->build, choice->kernel->name, &choice->variant);
    Text note = {0};
    if (compile_read_note(&request, &note)) {
        WireReader reader = {.rest = text_bytes(&note)};
        recall_winner(choice, &reader);
        recall_winner(choice, &reader);
    }
    text_free(&note);
}

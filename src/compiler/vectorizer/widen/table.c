/* Loads a small table whole, and picks each lane's words from it.
 *
 *     table[x & 63]    ->    x & 32 ? permute(table[32..63], x) : permute(table[0..31], x)
 *
 * A buffer may end before its table does. So a table is read only if it lies on one page, which
 * an active lane touches, or in local memory, which has margins. */
#include <stdio.h>

#include "compiler/vectorizer/widen/memory.h"

/* Where a table is in this packet. */
typedef struct TablePlace {
    LLVMValueRef start;
    LLVMValueRef offsets; /* of the lanes, from there */
    LLVMValueRef usable;
} TablePlace;

static LLVMValueRef words_of(const Widener *widener, int64_t number)
{
    return ir_integer(LLVMVectorType(integer_type(widener->builder, 32), widener->width), number);
}

static LLVMValueRef sum_of(const Widener *widener, const GepTerms *terms, LLVMTypeRef type)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef sum = ir_integer(type, terms->constant);
    for (unsigned term = 0; term < terms->count; term++) {
        LLVMValueRef index = terms->terms[term].index;
        index = is_vector(type) ? vector_of(widener, index, 0) : base_of(widener, index);
        index = LLVMBuildMul(builder, LLVMBuildIntCast2(builder, index, type, true, ""),
                             ir_integer(type, terms->terms[term].scale), "");
        sum = LLVMIsNull(sum) ? index : LLVMBuildAdd(builder, index, sum, "");
    }
    return sum;
}

LLVMValueRef offsets_apart(const Widener *widener, const SplitAddress *address)
{
    return sum_of(widener, &address->apart, LLVMTypeOf(words_of(widener, 0)));
}

LLVMValueRef address_at(const Widener *widener, const SplitAddress *address, LLVMValueRef offset)
{
    LLVMBuilderRef builder = widener->builder;
    offset = LLVMBuildAdd(builder, sum_of(widener, &address->shared, address->type),
                          LLVMBuildSExt(builder, offset, address->type, ""), "");
    return build_offset(builder, base_of(widener, address->root), offset);
}

/* `first` is in bytes. */
static LLVMValueRef piece_at(const Widener *widener, const Table *table, const TablePlace *place,
                             unsigned first)
{
    LLVMBuilderRef builder = widener->builder;
    if (table->kind != TABLE_LITERAL) {
        LLVMTypeRef held = LLVMVectorType(integer_type(builder, 8 * table->stride), table->piece);
        return LLVMBuildZExtOrBitCast(
            builder, build_load(builder, held, build_field(builder, place->start, first), 1),
            LLVMVectorType(integer_type(builder, 32), table->piece), "");
    }
    IrValues words = {0};
    uint32_t kept = table->stride < WORD_BYTES ? (1U << 8 * table->stride) - 1 : UINT32_MAX;
    for (unsigned entry = 0; entry < table->piece; entry++) {
        uint32_t word = literal_word(widener->shapes, table, first + entry * table->stride);
        array_push(&words, build_i32(builder, (int32_t)(word & kept)));
    }
    LLVMValueRef piece = LLVMConstVector(words.items, table->piece);
    array_free(&words);
    return piece;
}

LLVMValueRef permute_entries(const Widener *widener, LLVMValueRef table, LLVMValueRef indices)
{
    char name[48];
    snprintf(name, sizeof name, "%s.%u.%u%s", PRIMITIVE_PERMUTE,
             LLVMGetVectorSize(LLVMTypeOf(table)), widener->width,
             LLVMGetIntTypeWidth(ir_scalar_type(LLVMTypeOf(table))) == 64 ? ".long" : "");
    LLVMValueRef call = build_primitive(widener->builder, name, LLVMTypeOf(indices),
                                        (LLVMValueRef[]){table, indices}, 2);
    ir_mark_pure(ir_callee(call));
    return call;
}

/* Picks from `count` entries that start `first` bytes into the table. */
static LLVMValueRef pick(const Widener *widener, const Table *table, const TablePlace *place,
                         LLVMValueRef indices, unsigned first, unsigned count)
{
    if (count == table->piece)
        return permute_entries(widener, piece_at(widener, table, place, first), indices);
    LLVMBuilderRef builder = widener->builder;
    unsigned bit = 31 - (unsigned)__builtin_clz(count - 1);
    unsigned half = 1U << bit;
    LLVMValueRef low = pick(widener, table, place, indices, first, half);
    LLVMValueRef high =
        pick(widener, table, place, indices, first + half * table->stride, count - half);
    LLVMValueRef is_high = LLVMBuildIsNotNull(
        builder, LLVMBuildAnd(builder, indices, words_of(widener, half), ""), "");
    return LLVMBuildSelect(builder, is_high, high, low, "");
}

static void pick_records(const Widener *widener, const MemoryAccess *load, const Table *table,
                         const TablePlace *place, LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef indices =
        LLVMBuildLShr(builder, place->offsets, words_of(widener, __builtin_ctz(table->stride)), "");
    LLVMValueRef words[2 * MAX_PARTS] = {0};
    for (unsigned word = 0; word < table->words; word++)
        words[word] = table->stride == WORD_BYTES
                          ? pick(widener, table, place,
                                 LLVMBuildAdd(builder, indices, words_of(widener, word), ""), 0,
                                 table->entries)
                          : pick(widener, table, place, indices, word * WORD_BYTES, table->entries);
    if (table->address.step < table->stride) {
        LLVMValueRef bits = LLVMBuildShl(builder, place->offsets, words_of(widener, 3), "");
        words[0] = LLVMBuildLShr(builder, words[0],
                                 LLVMBuildAnd(builder, bits, words_of(widener, 24), ""), "");
    }
    parts_from_words(widener, load, words, parts);
}

/* A few constant doubles or longs need not be split into words. */
static bool picks_longs(const Widener *widener, const MemoryAccess *load, const Table *table)
{
    return table->kind == TABLE_LITERAL && load->count == 1 && load->element_bytes == 8 &&
           table->stride == 8 && table->entries <= widener->unit->memory.long_entries;
}

static LLVMValueRef pick_longs(const Widener *widener, const MemoryAccess *load, const Table *table)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMVectorType(integer_type(builder, 64), widener->width);
    LLVMValueRef entries[16];
    unsigned count = table->entries <= 8 ? 8 : 16;
    for (int64_t entry = 0; entry < count; entry++) {
        uint64_t high = literal_word(widener->shapes, table, 8 * entry + WORD_BYTES);
        entries[entry] =
            LLVMConstInt(LLVMGetElementType(type),
                         high << 32 | literal_word(widener->shapes, table, 8 * entry), false);
    }
    LLVMValueRef indices = LLVMBuildLShr(builder, sum_of(widener, &table->address.apart, type),
                                         ir_integer(type, 3), "");
    return LLVMBuildBitCast(builder,
                            permute_entries(widener, LLVMConstVector(entries, count), indices),
                            LLVMVectorType(load->element, widener->width), "");
}

/* As an i32. */
static LLVMValueRef place_on_page(const Widener *widener, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = widener->builder;
    return LLVMBuildAnd(builder, ir_coerce(builder, pointer, integer_type(builder, 32)),
                        build_i32(builder, widener->unit->memory.page_bytes - 1), "");
}

static LLVMValueRef all_that_are_on(const Widener *widener, LLVMValueRef truths)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef others = LLVMBuildNot(builder, LLVMBuildFreeze(builder, truths, ""), "");
    return LLVMBuildNot(builder,
                        build_any(builder, LLVMBuildAnd(builder, others, widener->mask, "")), "");
}

static LLVMValueRef holds_every_lane(const Widener *widener, const MemoryAccess *load,
                                     const Table *table, LLVMValueRef offsets)
{
    int64_t last =
        (int64_t)table->entries * table->stride - (int64_t)load->count * load->element_bytes;
    return all_that_are_on(
        widener, LLVMBuildICmp(widener->builder, LLVMIntULE, offsets, words_of(widener, last), ""));
}

static TablePlace place_table(const Widener *widener, const MemoryAccess *load, const Table *table)
{
    LLVMBuilderRef builder = widener->builder;
    TablePlace place = {.offsets = offsets_apart(widener, &table->address),
                        .usable = LLVMConstAllOnes(integer_type(builder, 1))};
    if (table->kind == TABLE_LITERAL)
        return place;
    LLVMValueRef start = build_i32(builder, 0);
    if (table->kind == TABLE_WINDOW) {
        LLVMValueRef offsets = LLVMBuildFreeze(builder, place.offsets, "");
        LLVMValueRef first = LLVMBuildExtractElement(builder, offsets, first_lane(widener), "");
        start = LLVMBuildSub(builder, first, build_i32(builder, table->before), "");
        offsets = LLVMBuildSub(builder, offsets, build_splat(builder, first, widener->width), "");
        place.offsets = LLVMBuildAdd(builder, offsets, words_of(widener, table->before), "");
    }
    place.start = address_at(widener, &table->address, start);
    int64_t last_start = widener->unit->memory.page_bytes - table->entries * table->stride;
    if (space_of(place.start) != IR_LOCAL)
        place.usable = LLVMBuildICmp(builder, LLVMIntULE, place_on_page(widener, place.start),
                                     build_i32(builder, last_start), "");
    if (table->kind != TABLE_BOUNDED)
        place.usable = build_both(builder, holds_every_lane(widener, load, table, place.offsets),
                                  place.usable);
    return place;
}

void widen_table(Widener *widener, const MemoryAccess *load, const Table *table,
                 LLVMValueRef *parts, bool rare)
{
    if (picks_longs(widener, load, table)) {
        parts[0] = pick_longs(widener, load, table);
        return;
    }
    TablePlace place = place_table(widener, load, table);
    if (place.usable == LLVMConstAllOnes(LLVMTypeOf(place.usable))) {
        pick_records(widener, load, table, &place, parts);
        return;
    }
    LLVMValueRef picked[MAX_PARTS];
    LLVMValueRef gathered[MAX_PARTS];
    Fork fork = fork_begin(widener->builder, place.usable, table->kind != TABLE_GUESSED);
    pick_records(widener, load, table, &place, picked);
    fork_else(&fork);
    widen_scattered(widener, load, gathered, rare);
    fork_end(&fork);
    for (unsigned part = 0; part < load->count; part++)
        parts[part] = fork_value(&fork, picked[part], gathered[part]);
}

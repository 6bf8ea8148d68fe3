/* Loads a small table whole, and picks each lane's words from it.
 *
 *     table[x & 63]    ->    x & 32 ? permute(table[32..63], x) : permute(table[0..31], x)
 *
 * A buffer may end before its table does. So a table is read only if it lies on pages that active
 * lanes touch, or in local memory, which has margins. */
#include <stdio.h>

#include "compiler/vectorizer/widen/memory.h"

/* Where a table is in this packet. */
typedef struct TablePlace {
    LLVMValueRef start;
    LLVMValueRef offsets; /* of the lanes, from there */
    LLVMValueRef usable;  /* NULL if it always is */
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

static LLVMValueRef permute(const Widener *widener, LLVMValueRef piece, LLVMValueRef indices)
{
    char name[48];
    snprintf(name, sizeof name, "%s.%u.%u", PRIMITIVE_PERMUTE, LLVMGetVectorSize(LLVMTypeOf(piece)),
             widener->width);
    LLVMValueRef call = build_primitive(widener->builder, name, LLVMTypeOf(indices),
                                        (LLVMValueRef[]){piece, indices}, 2);
    ir_mark_pure(ir_callee(call));
    return call;
}

/* Picks from `count` entries that start `first` bytes into the table. */
static LLVMValueRef pick(const Widener *widener, const Table *table, const TablePlace *place,
                         LLVMValueRef indices, unsigned first, unsigned count)
{
    if (count == table->piece)
        return permute(widener, piece_at(widener, table, place, first), indices);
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

/* As an i32. */
static LLVMValueRef place_on_page(const Widener *widener, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = widener->builder;
    return LLVMBuildAnd(builder, ir_coerce(builder, pointer, integer_type(builder, 32)),
                        build_i32(builder, widener->unit->memory.page_bytes - 1), "");
}

/* Centres the window between the first lane and the last, and moves it onto their pages. Returns
 * its offset from `base`. */
static LLVMValueRef window_start(const Widener *widener, const Table *table, LLVMValueRef base,
                                 LLVMValueRef offsets)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef first = build_get_part(builder, offsets, 0);
    LLVMValueRef last = build_get_part(builder, offsets, widener->width - 1);
    int64_t size = (int64_t)table->entries * table->stride;
    int64_t record = table->stride < WORD_BYTES ? table->stride : table->words * WORD_BYTES;
    LLVMValueRef start = LLVMBuildAdd(builder, LLVMBuildAdd(builder, first, last, ""),
                                      build_i32(builder, record - size), "");
    start = LLVMBuildAShr(builder, start, build_i32(builder, 1), "");
    unsigned step = table->address.step < WORD_BYTES ? table->address.step : WORD_BYTES;
    start = LLVMBuildAnd(builder, start, build_i32(builder, -(int64_t)step), "");
    if (space_of(base) == IR_LOCAL)
        return start;

    LLVMValueRef least = build_binary_intrinsic(builder, "llvm.smin", first, last);
    LLVMValueRef most = build_binary_intrinsic(builder, "llvm.smax", first, last);
    least = LLVMBuildSub(builder, least, place_on_page(widener, build_offset(builder, base, least)),
                         "");
    most =
        LLVMBuildSub(builder, most, place_on_page(widener, build_offset(builder, base, most)), "");
    most = LLVMBuildAdd(builder, most, build_i32(builder, widener->unit->memory.page_bytes - size),
                        "");
    return build_binary_intrinsic(builder, "llvm.smin", most,
                                  build_binary_intrinsic(builder, "llvm.smax", least, start));
}

/* The offsets are from the root. The first lane and the last must be on. */
static TablePlace place_window(const Widener *widener, const MemoryAccess *load, const Table *table,
                               LLVMValueRef shared, LLVMValueRef offsets)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef root = base_of(widener, table->address.root);
    offsets = LLVMBuildFreeze(builder, offsets, "");
    LLVMValueRef start = window_start(widener, table, build_offset(builder, root, shared), offsets);
    TablePlace place = {
        .start = build_offset(builder, root, LLVMBuildAdd(builder, shared, start, "")),
        .offsets = LLVMBuildSub(builder, offsets, build_splat(builder, start, widener->width), "")};
    unsigned bytes = load->count * load->element_bytes;
    LLVMValueRef is_inside =
        LLVMBuildICmp(builder, LLVMIntULE, place.offsets,
                      words_of(widener, (int64_t)table->entries * table->stride - bytes), "");
    LLVMValueRef needed = LLVMBuildOr(
        builder, build_mask_bits(builder, widener->mask),
        ir_integer(integer_type(builder, widener->width), 1 | -(1LL << (widener->width - 1))), "");
    is_inside = build_mask_bits(builder, LLVMBuildAnd(builder, is_inside, widener->mask, ""));
    place.usable = LLVMBuildICmp(builder, LLVMIntEQ, is_inside, needed, "");
    /* A page's end may cut through the elements of a misaligned array. */
    unsigned step = table->address.step < WORD_BYTES ? table->address.step : WORD_BYTES;
    LLVMValueRef skew = LLVMBuildAnd(builder, start, build_i32(builder, step - 1), "");
    place.usable = LLVMBuildAnd(builder, place.usable, LLVMBuildIsNull(builder, skew, ""), "");
    return place;
}

static TablePlace place_table(const Widener *widener, const MemoryAccess *load, const Table *table)
{
    LLVMBuilderRef builder = widener->builder;
    const SplitAddress *address = &table->address;
    TablePlace place = {.offsets =
                            sum_of(widener, &address->apart, LLVMTypeOf(words_of(widener, 0)))};
    if (table->kind == TABLE_LITERAL)
        return place;
    LLVMValueRef shared = sum_of(widener, &address->shared, address->type);
    if (table->kind == TABLE_WINDOW)
        return place_window(widener, load, table, shared, place.offsets);
    place.start = build_offset(builder, base_of(widener, address->root), shared);
    int64_t last_start = widener->unit->memory.page_bytes - table->entries * table->stride;
    if (space_of(place.start) != IR_LOCAL)
        place.usable = LLVMBuildICmp(builder, LLVMIntULE, place_on_page(widener, place.start),
                                     build_i32(builder, last_start), "");
    return place;
}

void widen_table(Widener *widener, const MemoryAccess *load, const Table *table,
                 LLVMValueRef *parts)
{
    TablePlace place = place_table(widener, load, table);
    if (place.usable == NULL) {
        pick_records(widener, load, table, &place, parts);
        return;
    }
    LLVMValueRef gathered[MAX_PARTS];
    Fork fork = fork_begin(widener->builder, place.usable, true);
    pick_records(widener, load, table, &place, parts);
    fork_else(&fork);
    widen_scattered(widener, load, gathered, false);
    fork_end(&fork);
    for (unsigned part = 0; part < load->count; part++)
        parts[part] = fork_value(&fork, parts[part], gathered[part]);
}

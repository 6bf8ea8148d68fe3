/* Loads and stores whose lanes have unrelated addresses.
 *
 * Addresses are one pointer and a vector of 32-bit offsets where the object is known to be small,
 * which halves the work. A lane's elements move together: as one integer in a hardware gather, or
 * as one short vector by hand. By hand, idle lanes repeat what the first active lane does, so there
 * are no branches. */
#include "compiler/bridge/analysis.h"
#include "compiler/vectorizer/widen/block.h"
#include "compiler/vectorizer/widen/memory.h"

/* Recognizes the form that addresses.c leaves: a pointer, a 32-bit offset and a displacement. */
Addresses addresses_of(const Widener *widener, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = widener->builder;
    const Shapes *shapes = widener->shapes;
    int64_t displacement = 0;
    LLVMValueRef offsets = NULL;
    LLVMValueRef root = pointer;
    GepTerms terms;
    while (offsets == NULL && shape_has_vector(shape_of(shapes, root)) &&
           ir_opcode(root) == LLVMGetElementPtr && gep_terms(root, shapes->module, &terms) &&
           terms.count <= 1) {
        displacement += terms.constant;
        if (terms.count == 1) {
            LLVMValueRef index = narrow_index(shapes, root, terms.terms[0].index);
            if (LLVMTypeOf(index) != integer_type(builder, 32) || terms.terms[0].scale != 1)
                break;
            offsets = vector_of(widener, index, 0);
        }
        root = LLVMGetOperand(root, 0);
    }
    Shape shape = shape_of(shapes, root);
    if (shape_has_vector(shape))
        return (Addresses){.offsets = vector_of(widener, pointer, 0)};
    LLVMValueRef steps =
        build_steps(builder, build_i32(builder, 0), lane_numbers(widener), shape.stride);
    return (Addresses){.base = build_field(builder, base_of(widener, root), displacement),
                       .offsets =
                           offsets == NULL ? steps : LLVMBuildAdd(builder, offsets, steps, "")};
}

LLVMValueRef pointer_at(const Widener *widener, const Addresses *addresses, LLVMValueRef offsets)
{
    return addresses->base == NULL ? offsets
                                   : build_offset(widener->builder, addresses->base, offsets);
}

LLVMValueRef fill_idle_lanes(const Widener *widener, LLVMValueRef vector)
{
    if (mask_is_full(widener))
        return vector;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef first = LLVMBuildExtractElement(builder, vector, first_lane(widener), "");
    return LLVMBuildSelect(builder, widener->mask, vector,
                           build_splat(builder, first, widener->width), "");
}

static void move_in_hardware(const Widener *widener, const MemoryAccess *access,
                             const Addresses *addresses, LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    int count = (int)access->count;
    LLVMTypeRef flat = LLVMVectorType(access->element, widener->width * access->count);
    LLVMTypeRef records =
        count == 1
            ? flat
            : LLVMVectorType(integer_type(builder, 8 * access->count * access->element_bytes),
                             widener->width);
    LLVMValueRef value = NULL;
    if (access->stores)
        value =
            LLVMBuildBitCast(builder, zip_parts(widener, parts, access->count, count), records, "");
    value =
        build_masked(builder, records, value, pointer_at(widener, addresses, addresses->offsets),
                     widener->mask, access->alignment);
    if (!access->stores)
        unzip_parts(widener, LLVMBuildBitCast(builder, value, flat, ""), count, parts,
                    access->count);
}

/* Gathers a word around each lane's record of fewer than 4 or 8 bytes. The word starts early enough
 * to end with the record, or with the aligned word that holds it, and so is on the same pages. */
static void gather_within_words(const Widener *widener, const MemoryAccess *access,
                                const Addresses *addresses, LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    unsigned bytes = access->count * access->element_bytes;
    unsigned size = bytes < WORD_BYTES ? WORD_BYTES : 2 * WORD_BYTES;
    LLVMTypeRef type = LLVMTypeOf(addresses->offsets);
    LLVMTypeRef words = LLVMVectorType(integer_type(builder, 8 * size), widener->width);
    LLVMValueRef base = ir_coerce(builder, addresses->base, LLVMGetElementType(type));
    LLVMValueRef early =
        LLVMBuildAdd(builder, addresses->offsets, build_splat(builder, base, widener->width), "");
    early = build_binary_intrinsic(builder, "llvm.umin",
                                   LLVMBuildAnd(builder, early, ir_integer(type, size - 1), ""),
                                   ir_integer(type, size - bytes));
    LLVMValueRef pointers =
        pointer_at(widener, addresses, LLVMBuildSub(builder, addresses->offsets, early, ""));
    LLVMValueRef shifts = LLVMBuildZExtOrBitCast(
        builder, LLVMBuildShl(builder, early, ir_integer(type, 3), ""), words, "");
    LLVMValueRef bits = LLVMBuildLShr(
        builder, build_masked(builder, words, NULL, pointers, widener->mask, 1), shifts, "");
    LLVMValueRef halves[2];
    unsigned count = size / WORD_BYTES;
    bits = LLVMBuildBitCast(builder, bits,
                            LLVMVectorType(LLVMGetElementType(type), count * widener->width), "");
    unzip_parts(widener, bits, (int)count, halves, count);
    parts_from_words(widener, access, halves, parts);
}

/* Records of three go through the network for four. */
static unsigned padded_count(const MemoryAccess *access)
{
    return access->count == 1 ? 1 : 2U << (31 - __builtin_clz(access->count - 1));
}

static LLVMValueRef padded_record(const Widener *widener, const MemoryAccess *access,
                                  LLVMValueRef record)
{
    int indices[MAX_PARTS];
    for (unsigned part = 0; part < padded_count(access); part++)
        indices[part] = part < access->count ? (int)part : -1;
    return build_shuffle(widener->builder, record, NULL, indices, padded_count(access));
}

static void load_by_hand(const Widener *widener, const MemoryAccess *access,
                         const Addresses *addresses, LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = accessed_type(access->instruction);
    LLVMValueRef offsets = fill_idle_lanes(widener, addresses->offsets);
    LLVMValueRef records[MAX_WIDTH];
    for (unsigned lane = 0; lane < widener->width; lane++) {
        LLVMValueRef place = pointer_at(widener, addresses, build_get_part(builder, offsets, lane));
        records[lane] = build_load(builder, type, place, access->alignment);
    }
    if (is_vector(type)) {
        for (unsigned lane = 0; lane < widener->width; lane++)
            records[lane] = padded_record(widener, access, records[lane]);
        LLVMValueRef flat = build_concatenation(builder, records, widener->width);
        unzip_parts(widener, flat, (int)padded_count(access), parts, access->count);
        return;
    }
    parts[0] = LLVMGetPoison(LLVMVectorType(type, widener->width));
    for (unsigned lane = 0; lane < widener->width; lane++)
        parts[0] = build_set_part(builder, parts[0], lane, records[lane]);
}

static void store_by_hand(const Widener *widener, const MemoryAccess *access,
                          const Addresses *addresses, const LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef offsets = fill_idle_lanes(widener, addresses->offsets);
    LLVMValueRef filled[MAX_PARTS];
    for (unsigned part = 0; part < access->count; part++)
        filled[part] = fill_idle_lanes(widener, parts[part]);
    LLVMValueRef flat = zip_parts(widener, filled, access->count, (int)padded_count(access));
    int indices[MAX_PARTS];
    for (unsigned lane = 0; lane < widener->width; lane++) {
        for (unsigned part = 0; part < access->count; part++)
            indices[part] = (int)(lane * padded_count(access) + part);
        LLVMValueRef record = access->count == 1
                                  ? build_get_part(builder, flat, lane)
                                  : build_shuffle(builder, flat, NULL, indices, access->count);
        build_store(builder, record,
                    pointer_at(widener, addresses, build_get_part(builder, offsets, lane)),
                    access->alignment);
    }
}

static void move_by_lanes(const Widener *widener, const MemoryAccess *access,
                          const Addresses *addresses, LLVMValueRef *parts)
{
    LLVMValueRef offsets = fill_idle_lanes(widener, addresses->offsets);
    LLVMValueRef places[MAX_WIDTH];
    for (unsigned lane = 0; lane < widener->width; lane++)
        places[lane] =
            pointer_at(widener, addresses, build_get_part(widener->builder, offsets, lane));
    move_block(widener, access, places, parts);
}

static void move_in_a_loop(Widener *widener, const MemoryAccess *access, LLVMValueRef *parts)
{
    if (access->stores) {
        widen_each_lane(widener, access->instruction);
        return;
    }
    /* The slots may already hold what another arm loaded. */
    LLVMValueRef *slots = slots_of(widener, access->instruction);
    for (unsigned part = 0; part < access->count; part++)
        parts[part] = slots[part];
    widen_each_lane(widener, access->instruction);
    for (unsigned part = 0; part < access->count; part++) {
        LLVMValueRef loaded = slots[part];
        slots[part] = parts[part];
        parts[part] = loaded;
    }
}

void widen_scattered(Widener *widener, const MemoryAccess *access, LLVMValueRef *parts, bool rare)
{
    unsigned bytes = access->count * access->element_bytes;
    bool fits = (bytes == 4 || bytes == 8) && (access->count == 1 || !is_pointer(access->element));
    /* Loads at constant distances need no addresses taken from a vector. */
    bool is_plain =
        mask_is_full(widener) && shape_of(widener->shapes, access->pointer).kind == SHAPE_AFFINE;
    /* A hardware scatter is small, but on some processors far slower than separate stores. */
    bool hardware =
        fits && !is_plain &&
        (access->stores ? widener->unit->mask_registers && rare : widener->unit->gathers);
    Addresses addresses = addresses_of(widener, access->pointer);
    LLVMValueRef amount = access->stores ? amount_added(access) : NULL;
    if (hardware)
        move_in_hardware(widener, access, &addresses, parts);
    else if (!access->stores && !is_plain && widener->unit->gathers && bytes < 8 &&
             addresses.base != NULL)
        gather_within_words(widener, access, &addresses, parts);
    else if (rare)
        move_in_a_loop(widener, access, parts);
    else if (moves_as_block(widener, access))
        move_by_lanes(widener, access, &addresses, parts);
    else if (amount != NULL)
        add_by_hand(widener, access, &addresses, amount);
    else if (access->stores)
        store_by_hand(widener, access, &addresses, parts);
    else
        load_by_hand(widener, access, &addresses, parts);
}

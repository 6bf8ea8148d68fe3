/* Loads and stores whose lanes have unrelated addresses.
 *
 * Addresses are one pointer and a vector of 32-bit offsets where the object is known to be small,
 * which halves the work. A lane's elements move together: as one integer in a hardware gather, or
 * as one short vector by hand. By hand, idle lanes repeat what the first active lane does, so there
 * are no branches. */
#include "compiler/bridge/analysis.h"
#include "compiler/spmd/widener.h"

enum { MAX_TERMS = 16 };

/* Lane N is at base + offsets[N] * scale, or at offsets[N] if there is no base. */
typedef struct Addresses {
    LLVMValueRef base;
    LLVMValueRef offsets;
    unsigned scale;
} Addresses;

/* A chain of getelementptrs, as a root plus a sum. */
typedef struct Sum {
    LLVMValueRef root;
    int64_t constant;
    bool in_bounds;
    unsigned count;
    LLVMValueRef indices[MAX_TERMS];
    int64_t scales[MAX_TERMS];
} Sum;

static bool take_apart(const Shapes *shapes, LLVMValueRef pointer, Sum *sum)
{
    *sum = (Sum){.root = pointer, .in_bounds = true};
    /* A pointer that is not in bounds may be far outside the object, so it cannot be the root. */
    while (ir_opcode(sum->root) == LLVMGetElementPtr &&
           (shape_of(shapes, sum->root).kind != SHAPE_UNIFORM || !LLVMIsInBounds(sum->root))) {
        GepTerms terms;
        if (!gep_terms(sum->root, shapes->module, &terms) || sum->count + terms.count > MAX_TERMS)
            return false;
        for (unsigned term = 0; term < terms.count; term++) {
            sum->indices[sum->count] = terms.terms[term].index;
            sum->scales[sum->count++] = terms.terms[term].scale;
        }
        sum->constant += terms.constant;
        sum->in_bounds &= LLVMIsInBounds(sum->root) != 0;
        sum->root = LLVMGetOperand(sum->root, 0);
    }
    return !shape_has_vector(shape_of(shapes, sum->root));
}

/* The largest addressing scale that divides every term which goes into the offsets. */
static unsigned common_scale(const Shapes *shapes, const Sum *sum)
{
    uint64_t bits = 8 | (uint64_t)shape_of(shapes, sum->root).stride;
    if (!sum->in_bounds)
        bits |= (uint64_t)sum->constant;
    for (unsigned term = 0; term < sum->count; term++)
        if (!sum->in_bounds || shape_of(shapes, sum->indices[term]).kind != SHAPE_UNIFORM)
            bits |= (uint64_t)sum->scales[term];
    return 1U << __builtin_ctzll(bits);
}

static LLVMValueRef low_half(const Widener *widener, LLVMValueRef index, LLVMTypeRef type)
{
    bool extends = ir_opcode(index) == LLVMSExt || ir_opcode(index) == LLVMZExt;
    LLVMValueRef narrow = vector_of(widener, extends ? LLVMGetOperand(index, 0) : index, 0);
    return LLVMBuildIntCast2(widener->builder, narrow, type, ir_opcode(index) != LLVMZExt, "");
}

static Addresses addresses_of(const Widener *widener, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = widener->builder;
    const Shapes *shapes = widener->shapes;
    Sum sum;
    if (!points_into_small_object(shapes, pointer) || !take_apart(shapes, pointer, &sum))
        return (Addresses){.offsets = vector_of(widener, pointer, 0)};

    Addresses result = {.base = base_of(widener, sum.root), .scale = common_scale(shapes, &sum)};
    int64_t scale = result.scale;
    result.offsets =
        build_steps(widener->builder, build_i32(builder, sum.in_bounds ? 0 : sum.constant / scale),
                    lane_numbers(widener), shape_of(shapes, sum.root).stride / scale);
    if (sum.in_bounds)
        result.base = build_field(builder, result.base, sum.constant);
    LLVMTypeRef type = LLVMTypeOf(result.offsets);
    for (unsigned term = 0; term < sum.count; term++) {
        LLVMValueRef index = sum.indices[term];
        if (sum.in_bounds && shape_of(shapes, index).kind == SHAPE_UNIFORM) {
            LLVMValueRef size = ir_integer(LLVMTypeOf(index), sum.scales[term]);
            result.base = build_offset(builder, result.base,
                                       LLVMBuildMul(builder, base_of(widener, index), size, ""));
        } else {
            LLVMValueRef steps = LLVMBuildMul(builder, low_half(widener, index, type),
                                              ir_integer(type, sum.scales[term] / scale), "");
            result.offsets = LLVMBuildAdd(builder, steps, result.offsets, "");
        }
    }
    return result;
}

/* `offsets` is the whole vector, or one lane of it. */
static LLVMValueRef pointer_at(const Widener *widener, const Addresses *addresses,
                               LLVMValueRef offsets)
{
    if (addresses->base == NULL)
        return offsets;
    return LLVMBuildGEP2(widener->builder, integer_type(widener->builder, 8 * addresses->scale),
                         addresses->base, &offsets, 1, "");
}

static LLVMValueRef fill_idle_lanes(const Widener *widener, LLVMValueRef vector)
{
    if (mask_is_full(widener))
        return vector;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef first = LLVMBuildExtractElement(builder, vector, first_lane(widener), "");
    return LLVMBuildSelect(builder, widener->mask, vector,
                           build_splat(builder, first, widener->width), "");
}

static void move_in_hardware(const Widener *widener, const Access *access,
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
        value = LLVMBuildBitCast(builder, interleave(widener, parts, access->count, count), records,
                                 "");
    value =
        build_masked(builder, records, value, pointer_at(widener, addresses, addresses->offsets),
                     widener->mask, access->alignment);
    for (unsigned part = 0; part < access->count && !access->stores; part++)
        parts[part] =
            deinterleave(widener, LLVMBuildBitCast(builder, value, flat, ""), part, count);
}

static void load_by_hand(const Widener *widener, const Access *access, const Addresses *addresses,
                         LLVMValueRef *parts)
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
        LLVMValueRef flat = build_concatenation(builder, records, widener->width);
        for (unsigned part = 0; part < access->count; part++)
            parts[part] = deinterleave(widener, flat, part, (int)access->count);
        return;
    }
    parts[0] = LLVMGetPoison(LLVMVectorType(type, widener->width));
    for (unsigned lane = 0; lane < widener->width; lane++)
        parts[0] = build_set_part(builder, parts[0], lane, records[lane]);
}

static void store_by_hand(const Widener *widener, const Access *access, const Addresses *addresses,
                          const LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef offsets = fill_idle_lanes(widener, addresses->offsets);
    LLVMValueRef *filled = (LLVMValueRef *)allocate(access->count, sizeof *filled);
    for (unsigned part = 0; part < access->count; part++)
        filled[part] = fill_idle_lanes(widener, parts[part]);
    LLVMValueRef flat = interleave(widener, filled, access->count, (int)access->count);
    free((void *)filled);

    int *indices = allocate(access->count, sizeof *indices);
    for (unsigned lane = 0; lane < widener->width; lane++) {
        for (unsigned part = 0; part < access->count; part++)
            indices[part] = (int)(lane * access->count + part);
        LLVMValueRef record = access->count == 1
                                  ? build_get_part(builder, flat, lane)
                                  : build_shuffle(builder, flat, NULL, indices, access->count);
        build_store(builder, record,
                    pointer_at(widener, addresses, build_get_part(builder, offsets, lane)),
                    access->alignment);
    }
    free(indices);
}

static void move_in_a_loop(Widener *widener, const Access *access, LLVMValueRef *parts)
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

void widen_scattered(Widener *widener, const Access *access, LLVMValueRef *parts, bool rare)
{
    unsigned bytes = access->count * access->element_bytes;
    bool fits = (bytes == 4 || bytes == 8) && (access->count == 1 || !is_pointer(access->element));
    /* A hardware scatter is small, but on some processors far slower than separate stores. */
    bool hardware =
        fits && (access->stores ? widener->unit.mask_registers && rare : widener->unit.gathers);
    if (rare && !hardware) {
        move_in_a_loop(widener, access, parts);
        return;
    }
    Addresses addresses = addresses_of(widener, access->pointer);
    if (hardware)
        move_in_hardware(widener, access, &addresses, parts);
    else if (access->stores)
        store_by_hand(widener, access, &addresses, parts);
    else
        load_by_hand(widener, access, &addresses, parts);
}

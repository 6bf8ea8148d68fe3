/* Widens loads and stores. Where lanes lie a few elements apart, whole vectors are moved and
 * shuffled; scatter.c does the rest.
 *
 * Idle lanes' memory is never touched, except in local and private memory, which no other thread
 * uses and whose margins make a whole packet safe to read and write back. */
#include "abi/launch.h"
#include "compiler/vectorizer/analysis/walk.h"
#include "compiler/vectorizer/widen/memory.h"

/* Elements are loaded one by one, since each can then be broadcast straight from memory. */
static LLVMValueRef load_uniform(const Widener *widener, const MemoryAccess *access,
                                 LLVMValueRef address)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(access->instruction);
    if (widener->width == 1 || !is_vector(type) || !has_plain_elements(widener->shapes, access) ||
        is_volatile_or_atomic(access->instruction))
        return build_copy(builder, access->instruction, &address);
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned part = 0; part < access->count; part++) {
        LLVMValueRef place = build_field(builder, address, (int64_t)part * access->element_bytes);
        whole = build_set_part(builder, whole, part,
                               build_load(builder, access->element, place, access->alignment));
    }
    return whole;
}

/* Lanes that store different values to one address race, and any of them may win. */
static void store_uniform(const Widener *widener, const MemoryAccess *access)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef source = LLVMGetOperand(access->instruction, 0);
    LLVMValueRef operands[] = {LLVMGetPoison(LLVMTypeOf(source)),
                               base_of(widener, access->pointer)};
    if (shape_of(widener->shapes, source).kind == SHAPE_UNIFORM) {
        operands[0] = base_of(widener, source);
    } else {
        LLVMValueRef lane = first_lane(widener);
        for (unsigned part = 0; part < access->count; part++) {
            LLVMValueRef vector = vector_of(widener, source, part);
            operands[0] = build_set_part(builder, operands[0], part,
                                         LLVMBuildExtractElement(builder, vector, lane, ""));
        }
    }
    build_copy(builder, access->instruction, operands);
}

/* How many narrow elements are loaded, stored and masked as one word. */
static unsigned grain_of(const Widener *widener, const MemoryAccess *access)
{
    int64_t stride = shape_of(widener->shapes, access->pointer).stride;
    return llabs(stride) == (int64_t)access->count * access->element_bytes
               ? parts_in_word(widener, access->element, (int)access->count)
               : 1;
}

/* One run of memory that holds `count` adjacent elements, or words of them, for each lane. */
typedef struct MemoryRun {
    LLVMValueRef start;
    LLVMTypeRef type;
    unsigned count;
    int step; /* from lane to lane, in the same unit */
    bool has_gaps;
} MemoryRun;

static MemoryRun span_of(const Widener *widener, const MemoryAccess *access, unsigned part,
                         unsigned count)
{
    int64_t stride = shape_of(widener->shapes, access->pointer).stride;
    int64_t offset = (int64_t)part * access->element_bytes;
    if (stride < 0)
        offset += stride * (widener->width - 1);
    unsigned grain = grain_of(widener, access);
    unsigned bytes = grain * access->element_bytes;
    LLVMTypeRef unit = grain == 1 ? access->element : integer_type(widener->builder, 8 * bytes);
    int step = (int)(stride / bytes);
    return (MemoryRun){
        .start = build_field(widener->builder, base_of(widener, access->pointer), offset),
        .type = LLVMVectorType(unit, widener->width * (unsigned)abs(step)),
        .count = count / grain,
        .step = step,
        .has_gaps = count / grain < (unsigned)abs(step),
    };
}

static LLVMValueRef span_mask(const Widener *widener, const MemoryRun *span)
{
    int indices[MAX_PARTS * MAX_WIDTH];
    unsigned step = (unsigned)abs(span->step);
    for (unsigned place = 0; place < step * widener->width; place++) {
        unsigned lane = span->step < 0 ? widener->width - 1 - place / step : place / step;
        indices[place] = (int)(place % step < span->count ? lane : widener->width);
    }
    return build_shuffle(widener->builder, widener->mask, LLVMConstNull(LLVMTypeOf(widener->mask)),
                         indices, step * widener->width);
}

static bool is_owned(const MemoryAccess *access)
{
    return space_of(access->pointer) == IR_LOCAL || space_of(access->pointer) == SPACE_LANES;
}

static bool can_mask(const Widener *widener, const MemoryAccess *access)
{
    return widener->unit->mask_registers ||
           (widener->unit->gathers && grain_of(widener, access) * access->element_bytes >= 4);
}

static LLVMValueRef load_span(const Widener *widener, const MemoryAccess *access,
                              const MemoryRun *span)
{
    LLVMBuilderRef builder = widener->builder;
    if (is_owned(access) || (mask_is_full(widener) && !span->has_gaps))
        return build_load(builder, span->type, span->start, access->alignment);
    /* A masked load that misses the cache is slow on some processors, even with every lane on. */
    if (can_mask(widener, access) && !span->has_gaps) {
        Fork fork = fork_begin(builder, build_all(builder, widener->mask), true);
        LLVMValueRef whole = build_load(builder, span->type, span->start, access->alignment);
        fork_else(&fork);
        LLVMValueRef part = build_masked(builder, span->type, NULL, span->start,
                                         span_mask(widener, span), access->alignment);
        fork_end(&fork);
        return fork_value(&fork, whole, part);
    }
    if (can_mask(widener, access))
        return build_masked(builder, span->type, NULL, span->start, span_mask(widener, span),
                            access->alignment);
    /* Every lane is on. The gaps between them can be read, but not the one after the last. */
    unsigned length = LLVMGetVectorSize(span->type) - (unsigned)abs(span->step) + span->count;
    return build_load(builder, LLVMVectorType(LLVMGetElementType(span->type), length), span->start,
                      access->alignment);
}

static void load_dense(const Widener *widener, const MemoryAccess *access, LLVMValueRef *parts)
{
    int64_t stride = shape_of(widener->shapes, access->pointer).stride;
    if (stride == 0) {
        LLVMValueRef whole = load_uniform(widener, access, base_of(widener, access->pointer));
        for (unsigned part = 0; part < access->count; part++)
            parts[part] = build_splat(
                widener->builder, build_get_part(widener->builder, whole, part), widener->width);
        return;
    }
    bool overlap = llabs(stride) < (int64_t)access->count * access->element_bytes;
    unsigned together = overlap ? 1 : access->count;
    unsigned grain = grain_of(widener, access);
    for (unsigned first = 0; first < access->count; first += together) {
        MemoryRun span = span_of(widener, access, first, together);
        LLVMValueRef flat = load_span(widener, access, &span);
        LLVMTypeRef elements =
            LLVMVectorType(access->element, grain * LLVMGetVectorSize(LLVMTypeOf(flat)));
        unzip_parts(widener, LLVMBuildBitCast(widener->builder, flat, elements, ""),
                    span.step * (int)grain, parts + first, together);
    }
}

static void store_dense(const Widener *widener, const MemoryAccess *access,
                        const LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    MemoryRun span = span_of(widener, access, 0, access->count);
    int step = span.step * (int)grain_of(widener, access);
    LLVMValueRef flat =
        LLVMBuildBitCast(builder, zip_parts(widener, parts, access->count, step), span.type, "");
    bool blends = is_owned(access);
    if ((mask_is_full(widener) && !span.has_gaps) || (!blends && !can_mask(widener, access))) {
        build_store(builder, flat, span.start, access->alignment);
    } else if (blends) {
        LLVMValueRef old = build_load(builder, span.type, span.start, access->alignment);
        /* Otherwise LLVM makes a masked store of this, which is slow and stalls a later load. */
        LLVMSetVolatile(old, can_mask(widener, access));
        build_store(builder, LLVMBuildSelect(builder, span_mask(widener, &span), flat, old, ""),
                    span.start, access->alignment);
    } else if (widener->unit->mask_registers && (span.count != 3 || span.has_gaps)) {
        build_masked(builder, span.type, flat, span.start, span_mask(widener, &span),
                     access->alignment);
    } else {
        /* AVX2's masked store is slow on some processors, even with every lane on. So is making
         * a mask with three places for each lane. */
        Fork fork = fork_begin(builder, build_all(builder, widener->mask), true);
        build_store(builder, flat, span.start, access->alignment);
        fork_else(&fork);
        build_masked(builder, span.type, flat, span.start, span_mask(widener, &span),
                     access->alignment);
        fork_end(&fork);
    }
}

/* What must be true at run time for load_dense or store_dense to be right. */
static LLVMValueRef dense_condition(const Widener *widener, const MemoryAccess *access)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef holds = holds_of(widener, access->pointer);
    int64_t stride = shape_of(widener->shapes, access->pointer).stride;
    if (is_owned(access) || widener->unit->mask_registers || stride == 0)
        return holds;
    if (access->stores && llabs(stride) > (int64_t)access->count * access->element_bytes)
        return LLVMConstNull(LLVMTypeOf(holds));
    return can_mask(widener, access)
               ? holds
               : build_both(builder, holds, build_all(builder, widener->mask));
}

static void move_dense(const Widener *widener, const MemoryAccess *access, LLVMValueRef *parts)
{
    if (access->stores) {
        store_dense(widener, access, parts);
        return;
    }
    prefetch_along_row(widener, access);
    load_dense(widener, access, parts);
}

/* For lanes that are not side by side, where a test may yet spare the gather or scatter. */
static void move_apart(Widener *widener, const MemoryAccess *access, LLVMValueRef *parts, bool rare)
{
    Table table = table_to_try(widener->shapes, widener->unit, access);
    if (table.kind != TABLE_NONE)
        widen_table(widener, access, &table, parts, rare);
    else if (!pattern_fails_often(widener->shapes, widener->unit, access->pointer) ||
             !store_in_order(widener, access, parts, rare))
        widen_scattered(widener, access, parts, rare);
}

/* Of `p[i * increment]`, where an increment of 1 puts the lanes side by side: the operand of the
 * product that is `i`. Otherwise -1. */
static int find_increment(const Widener *widener, const MemoryAccess *access, SplitAddress *address)
{
    const Shapes *shapes = widener->shapes;
    if (access->count != 1 || shapes->count > widener->unit->thresholds.short_function ||
        !split_address(shapes, access->pointer, address) || address->apart.count != 1 ||
        LLVMGetIntTypeWidth(address->type) != 32)
        return -1;
    LLVMValueRef product = address->apart.terms[0].index;
    if (ir_opcode(product) != LLVMMul || LLVMTypeOf(product) != address->type)
        return -1;
    unsigned moving = operand_shape(shapes, product, 0).kind == SHAPE_UNIFORM;
    Shape shape = operand_shape(shapes, product, moving);
    bool fits = operand_shape(shapes, product, !moving).kind == SHAPE_UNIFORM &&
                shape.kind != SHAPE_VARYING &&
                shape.stride * address->apart.terms[0].scale == access->element_bytes;
    return fits ? (int)moving : -1;
}

/* Libraries take their increments from memory, and those are nearly always 1. */
static void move_by_increment(Widener *widener, const MemoryAccess *access, LLVMValueRef *parts)
{
    LLVMBuilderRef builder = widener->builder;
    SplitAddress address;
    int moving = find_increment(widener, access, &address);
    if (moving < 0) {
        move_apart(widener, access, parts, false);
        return;
    }
    LLVMValueRef index = LLVMGetOperand(address.apart.terms[0].index, (unsigned)moving);
    LLVMValueRef increment =
        base_of(widener, LLVMGetOperand(address.apart.terms[0].index, !moving));
    LLVMValueRef is_one = LLVMBuildICmp(builder, LLVMIntEQ, increment, build_i32(builder, 1), "");
    is_one = build_both(builder, is_one, build_all(builder, widener->mask));
    Fork fork = fork_begin(builder, build_both(builder, is_one, holds_of(widener, index)), false);
    LLVMValueRef start =
        address_at(widener, &address,
                   LLVMBuildMul(builder, base_of(widener, index),
                                build_i32(builder, address.apart.terms[0].scale), ""));
    LLVMValueRef whole = NULL;
    if (access->stores)
        build_store(builder, parts[0], start, access->alignment);
    else
        whole = build_load(builder, LLVMVectorType(access->element, widener->width), start,
                           access->alignment);
    fork_else(&fork);
    widen_scattered(widener, access, parts, false);
    fork_end(&fork);
    if (!access->stores)
        parts[0] = fork_value(&fork, whole, parts[0]);
}

static void move_scattered(Widener *widener, const MemoryAccess *access, LLVMValueRef *parts)
{
    Table table = table_of(widener->shapes, widener->unit, access);
    if (table.kind != TABLE_NONE)
        widen_table(widener, access, &table, parts, false);
    else if (is_leftover_step(access->instruction))
        move_apart(widener, access, parts, true);
    else if (!store_appended(widener, access, parts))
        move_by_increment(widener, access, parts);
}

static void move_dense_if_possible(Widener *widener, const MemoryAccess *access,
                                   LLVMValueRef *parts)
{
    LLVMValueRef condition = dense_condition(widener, access);
    if (LLVMIsAConstantInt(condition) != NULL) {
        if (LLVMIsNull(condition))
            widen_scattered(widener, access, parts, false);
        else
            move_dense(widener, access, parts);
        return;
    }
    LLVMValueRef gathered[MAX_PARTS];
    Fork fork = fork_begin(widener->builder, condition, true);
    move_dense(widener, access, parts);
    fork_else(&fork);
    /* Tests of an index's bits fail in whole passes of a butterfly, which are then not rare. */
    bool is_rare = widener->unit->mask_registers || !mask_is_full(widener) ||
                   widener->shapes->count > widener->unit->thresholds.short_function;
    move_apart(widener, access, access->stores ? parts : gathered, is_rare);
    fork_end(&fork);
    for (unsigned part = 0; part < access->count && !access->stores; part++)
        parts[part] = fork_value(&fork, parts[part], gathered[part]);
}

void widen_access(Widener *widener, LLVMValueRef load_or_store)
{
    MemoryAccess access = access_of(widener->shapes, load_or_store);
    AccessKind kind = access_kind(widener->shapes, load_or_store);
    if (kind == ACCESS_EACH_LANE) {
        widen_each_lane(widener, load_or_store);
    } else if (kind == ACCESS_UNIFORM && access.stores) {
        store_uniform(widener, &access);
    } else if (kind == ACCESS_UNIFORM) {
        *slots_of(widener, load_or_store) =
            load_uniform(widener, &access, base_of(widener, access.pointer));
    } else {
        LLVMValueRef stored[MAX_PARTS];
        for (unsigned part = 0; part < access.count && access.stores; part++)
            stored[part] = vector_of(widener, LLVMGetOperand(load_or_store, 0), part);
        LLVMValueRef *parts = access.stores ? stored : slots_of(widener, load_or_store);
        if (kind == ACCESS_SCATTERED)
            move_scattered(widener, &access, parts);
        else
            move_dense_if_possible(widener, &access, parts);
    }
}

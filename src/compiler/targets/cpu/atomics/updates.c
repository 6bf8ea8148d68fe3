/* Collects a thread's atomic sums in a direct-mapped table, and passes a slot on to memory when
 * another address needs it, or the function returns.
 *
 * A slot adds integers up. Reals would round otherwise, so it lists them, and one exchange adds
 * them all in order. */
#include "compiler/targets/cpu/atomics/pending.h"

enum {
    INTEGER_SLOTS = 4096,
    REAL_SLOTS = 1024,
    MISSES_PER_EVICTION = 16,
    LISTED = 16,        /* reals in a slot, */
    LISTED_ALONE = 256, /* and in the only one */
    SPREAD = 1237,      /* of slots between addresses that are a table's length apart */
};

typedef struct UpdateTable {
    LLVMTypeRef type;
    unsigned slots;
    unsigned listed;     /* 0 for integers */
    LLVMValueRef keys;   /* each slot's address, or 0 */
    LLVMValueRef totals; /* each slot's sum, or the length of its list */
    LLVMValueRef lists;
    LLVMValueRef used;  /* the slots that have an address, */
    LLVMValueRef count; /* and their number */
    LLVMValueRef misses;
} UpdateTable;

static UpdateTable start_table(LLVMValueRef atomic, bool has_one_address)
{
    LLVMBuilderRef builder = ir_builder_before(atomic);
    UpdateTable table = {.type = LLVMTypeOf(atomic), .slots = INTEGER_SLOTS};
    if (!is_integer(table.type)) {
        table.slots = REAL_SLOTS;
        table.listed = has_one_address ? LISTED_ALONE : LISTED;
    }
    table.slots = has_one_address ? 1 : table.slots;
    LLVMTypeRef word = integer_type(builder, 32);
    table.keys = stack_array(builder, ir_size_type(module_of(atomic)), table.slots);
    table.totals = stack_array(builder, table.listed > 0 ? word : table.type, table.slots);
    if (table.listed > 0)
        table.lists = stack_array(builder, table.type, table.slots * table.listed);
    table.used = stack_array(builder, word, table.slots);
    table.misses = build_variable(builder, word, build_i32(builder, 0));
    table.count = build_variable(builder, word, build_i32(builder, 0));
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(table.keys));
    LLVMBuildMemSet(builder, table.keys, LLVMConstNull(integer_type(builder, 8)),
                    build_i32(builder, (int64_t)alloca_bytes(table.keys)), 1);
    LLVMDisposeBuilder(builder);
    return table;
}

static LLVMValueRef place_in_list(LLVMBuilderRef builder, const UpdateTable *table,
                                  LLVMValueRef slot, LLVMValueRef index)
{
    return LLVMBuildAdd(builder, LLVMBuildMul(builder, slot, build_i32(builder, table->listed), ""),
                        index, "");
}

static void add_list(LLVMBuilderRef builder, const UpdateTable *table, LLVMValueRef slot,
                     LLVMValueRef address, LLVMValueRef length)
{
    unsigned bytes = (unsigned)size_in_memory(current_module(builder), table->type);
    LLVMTypeRef bits = integer_type(builder, 8 * bytes);
    LLVMValueRef first = build_load(builder, bits, address, bytes);
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
    LLVMValueRef sum = build_variable(builder, table->type, NULL);
    CountedLoop tries = loop_begin(builder, first);
    LLVMBuildStore(builder, LLVMBuildBitCast(builder, tries.index, table->type, ""), sum);
    CountedLoop amounts = loop_begin(builder, build_i32(builder, 0));
    LLVMValueRef amount =
        load_element(builder, table->lists, place_in_list(builder, table, slot, amounts.index));
    LLVMValueRef total = LLVMBuildFAdd(builder, load_variable(builder, sum), amount, "");
    LLVMBuildStore(builder, total, sum);
    loop_end(&amounts, 1, length);
    LLVMValueRef result = LLVMBuildAtomicCmpXchg(
        builder, address, tries.index, LLVMBuildBitCast(builder, total, bits, ""),
        LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef failed = LLVMBuildNot(builder, build_get_part(builder, result, 1), "");
    loop_repeat(&tries, build_get_part(builder, result, 0), failed);
}

static void pass_on(LLVMBuilderRef builder, const UpdateTable *table, LLVMValueRef slot)
{
    LLVMValueRef address = ir_coerce(builder, load_element(builder, table->keys, slot),
                                     LLVMPointerTypeInContext(LLVMGetBuilderContext(builder), 0));
    LLVMValueRef total = load_element(builder, table->totals, slot);
    if (table->listed > 0)
        add_list(builder, table, slot, address, total);
    else
        LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, address, total,
                           LLVMAtomicOrderingMonotonic, false);
}

static LLVMValueRef slot_for(LLVMBuilderRef builder, const UpdateTable *table, LLVMValueRef key)
{
    if (table->slots == 1)
        return build_i32(builder, 0);
    int low = __builtin_ctzll(size_in_memory(current_module(builder), table->type));
    key = LLVMBuildLShr(builder, ir_coerce(builder, key, integer_type(builder, 32)),
                        build_i32(builder, low), "");
    LLVMValueRef high =
        LLVMBuildLShr(builder, key, build_i32(builder, __builtin_ctz(table->slots)), "");
    key =
        LLVMBuildAdd(builder, key, LLVMBuildMul(builder, high, build_i32(builder, SPREAD), ""), "");
    return LLVMBuildAnd(builder, key, build_i32(builder, table->slots - 1), "");
}

static void take_slot(LLVMBuilderRef builder, const UpdateTable *table, LLVMValueRef slot,
                      LLVMValueRef address, LLVMValueRef old_key)
{
    Fork fork = fork_begin(builder, LLVMBuildIsNotNull(builder, old_key, ""), false);
    pass_on(builder, table, slot);
    fork_else(&fork);
    LLVMValueRef count = load_variable(builder, table->count);
    store_element(builder, table->used, count, slot);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, count, build_i32(builder, 1), ""), table->count);
    fork_end(&fork);
    store_element(builder, table->keys, slot, ir_coerce(builder, address, LLVMTypeOf(old_key)));
    store_element(builder, table->totals, slot,
                  LLVMConstNull(LLVMGetElementType(LLVMGetAllocatedType(table->totals))));
}

/* Where there are far more addresses than slots, evicting each time would only add work. So most
 * sums that find their slot taken go straight to memory, in which none of theirs is waiting. */
static void bypass_taken_slot(const UpdateTable *table, Detour detour, LLVMValueRef atomic,
                              LLVMValueRef key, LLVMValueRef old_key)
{
    LLVMBuilderRef builder = detour.builder;
    LLVMValueRef misses =
        LLVMBuildAdd(builder, load_variable(builder, table->misses), build_i32(builder, 1), "");
    LLVMBuildStore(builder, misses, table->misses);
    LLVMValueRef is_taken = LLVMBuildAnd(builder, LLVMBuildIsNotNull(builder, old_key, ""),
                                         LLVMBuildICmp(builder, LLVMIntNE, old_key, key, ""), "");
    LLVMValueRef stays = LLVMBuildIsNotNull(
        builder, LLVMBuildAnd(builder, misses, build_i32(builder, MISSES_PER_EVICTION - 1), ""),
        "");
    LLVMBasicBlockRef evict = build_block(builder, "evict");
    LLVMBasicBlockRef bypass = build_block(builder, "bypass");
    LLVMBuildCondBr(builder, LLVMBuildAnd(builder, is_taken, stays, ""), bypass, evict);
    LLVMPositionBuilderAtEnd(builder, bypass);
    LLVMBuildAtomicRMW(builder, LLVMGetAtomicRMWBinOp(atomic), address_of(atomic),
                       LLVMGetOperand(atomic, 1), LLVMAtomicOrderingMonotonic, false);
    LLVMBuildBr(builder, detour.rest);
    LLVMPositionBuilderAtEnd(builder, evict);
}

static void collect(const UpdateTable *table, LLVMValueRef atomic)
{
    Detour detour = detour_begin(atomic);
    LLVMBuilderRef builder = detour.builder;
    LLVMValueRef key = ir_coerce(builder, address_of(atomic), ir_size_type(module_of(atomic)));
    LLVMValueRef slot = slot_for(builder, table, key);
    LLVMValueRef old_key = load_element(builder, table->keys, slot);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntEQ, old_key, key, "");
    if (table->listed > 0)
        fits = build_both(builder, fits,
                          LLVMBuildICmp(builder, LLVMIntULT,
                                        load_element(builder, table->totals, slot),
                                        build_i32(builder, table->listed), ""));
    Fork fork = fork_begin(builder, fits, true);
    fork_else(&fork);
    if (table->slots > 1)
        bypass_taken_slot(table, detour, atomic, key, old_key);
    take_slot(builder, table, slot, address_of(atomic), old_key);
    fork_end(&fork);

    LLVMValueRef amount = LLVMGetOperand(atomic, 1);
    if (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpSub)
        amount = LLVMBuildNeg(builder, amount, "");
    else if (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpFSub)
        amount = LLVMBuildFNeg(builder, amount, "");
    LLVMValueRef total = load_element(builder, table->totals, slot);
    if (table->listed > 0) {
        store_element(builder, table->lists, place_in_list(builder, table, slot, total), amount);
        amount = build_i32(builder, 1);
    }
    store_element(builder, table->totals, slot, LLVMBuildAdd(builder, total, amount, ""));
    detour_end(detour);
    ir_replace(atomic, LLVMGetPoison(LLVMTypeOf(atomic)));
}

static void pass_all_on(const UpdateTable *table, LLVMValueRef end)
{
    Detour detour = detour_begin(end);
    LLVMBuilderRef builder = detour.builder;
    LLVMValueRef count = load_variable(builder, table->count);
    Fork fork = fork_begin(builder, LLVMBuildIsNotNull(builder, count, ""), false);
    CountedLoop loop = loop_begin(builder, build_i32(builder, 0));
    pass_on(builder, table, load_element(builder, table->used, loop.index));
    loop_end(&loop, 1, count);
    fork_end(&fork);
    detour_end(detour);
}

/* The optimizer makes other operations of some sums with 0, and those can stay as they are. */
static bool is_sum(LLVMValueRef atomic)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    return operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub ||
           operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpFSub;
}

void collect_updates(const IrValues *atomics, bool has_one_address, const IrValues *returns)
{
    UpdateTable table = start_table(atomics->items[0], has_one_address);
    for (size_t index = atomics->count; index-- > 0;)
        if (is_sum(atomics->items[index]))
            collect(&table, atomics->items[index]);
    FOR_EACH (end, returns)
        pass_all_on(&table, *end);
}

/* Decides which loads pick from registers, and how their tables are cut up. */
#include "compiler/vectorizer/analysis/table.h"

#include <math.h>

#include "abi/launch.h"
#include "abi/variant.h"
#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/pattern.h"

enum {
    NEARBY = 32,          /* instructions */
    LEAST_PIECE = 4,      /* entries */
    WIDEST_WINDOW = 4,    /* registers */
    MOST_GROWTH = 24000,  /* a function's length, times the permutations of one load */
    WINDOW_TEST_COST = 8, /* as most of it is scalar, and runs beside the vectors */
    DEEPEST_INDEX = 10,
};

static const Table none = {.kind = TABLE_NONE};

static unsigned power_of_two_from(uint64_t number)
{
    return number <= 1 ? 1 : 2U << (63 - __builtin_clzll(number - 1));
}

/* Numbers, or arrays and structures of them. */
static bool holds_only_numbers(LLVMTypeRef type)
{
    if (member_count(type) == 0)
        return is_floating(type) || (is_integer(type) && LLVMGetIntTypeWidth(type) <= 64);
    unsigned kinds = LLVMGetTypeKind(type) == LLVMStructTypeKind ? member_count(type) : 1;
    for (unsigned member = 0; member < kinds; member++)
        if (!holds_only_numbers(member_type(type, member)))
            return false;
    return true;
}

static uint8_t constant_byte(LLVMModuleRef module, LLVMValueRef constant, uint64_t offset)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (offset >= LLVMStoreSizeOfType(layout, type))
        return 0;
    if (member_count(type) == 0) {
        int64_t bits = 0;
        unsigned width = (unsigned)LLVMSizeOfTypeInBits(layout, type);
        constant_integer(
            LLVMConstBitCast(constant, LLVMIntTypeInContext(LLVMGetTypeContext(type), width)),
            &bits);
        return (uint8_t)((uint64_t)bits >> 8 * offset);
    }
    bool is_structure = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    uint64_t each = is_structure ? 0 : size_in_memory(module, member_type(type, 0));
    unsigned member =
        is_structure ? LLVMElementAtOffset(layout, type, offset) : (unsigned)(offset / each);
    uint64_t start = is_structure ? LLVMOffsetOfElement(layout, type, member) : member * each;
    LLVMValueRef inner = LLVMGetAggregateElement(constant, member);
    return inner == NULL ? 0 : constant_byte(module, inner, offset - start);
}

uint32_t literal_word(const Shapes *shapes, const Table *table, int64_t offset)
{
    LLVMValueRef contents = LLVMGetInitializer(table->address.root);
    uint32_t word = 0;
    for (int byte = 0; byte < WORD_BYTES; byte++)
        word |= (uint32_t)constant_byte(shapes->module, contents,
                                        (uint64_t)(table->address.shared.constant + offset + byte))
                << 8 * byte;
    return word;
}

/* Moves the root of a constant array's part to the start of the array. */
static bool find_literal(const Shapes *shapes, SplitAddress *address)
{
    LLVMValueRef root = address->root;
    int64_t constant = address->shared.constant;
    GepTerms terms;
    while (LLVMIsAConstantExpr(root) != NULL && LLVMGetConstOpcode(root) == LLVMGetElementPtr &&
           gep_terms(root, shapes->module, &terms) && terms.count == 0) {
        constant += terms.constant;
        root = LLVMGetOperand(root, 0);
    }
    /* An offset that large may be meant to wrap. */
    if (address->shared.count > 0 || constant < -VARIANT_SMALL_LIMIT ||
        constant > VARIANT_SMALL_LIMIT || LLVMIsAGlobalVariable(root) == NULL ||
        !LLVMIsGlobalConstant(root) || LLVMGetInitializer(root) == NULL ||
        !holds_only_numbers(LLVMGlobalGetValueType(root)))
        return false;
    address->root = root;
    address->shared.constant = constant;
    return true;
}

/* The values of the lanes' terms for which `bytes` lie within the array. */
static ValueRange range_in_array(const Shapes *shapes, const SplitAddress *address, unsigned bytes)
{
    int64_t size = (int64_t)size_in_memory(shapes->module, LLVMGlobalGetValueType(address->root));
    return (ValueRange){-address->shared.constant, size - bytes - address->shared.constant};
}

/* A whole vector would have to wait for the stores to its elements to leave the core. */
static bool is_written_nearby(const MemoryAccess *load)
{
    LLVMValueRef object = object_of(load->pointer);
    LLVMValueRef near[] = {load->instruction, load->instruction};
    for (int step = 0; step < 2 * NEARBY; step++) {
        LLVMValueRef *other = &near[step % 2];
        if (*other != NULL)
            *other = step % 2 ? LLVMGetNextInstruction(*other) : LLVMGetPreviousInstruction(*other);
        if (*other != NULL && ir_opcode(*other) != LLVMLoad && address_of(*other) != NULL &&
            object_of(address_of(*other)) == object)
            return true;
    }
    return false;
}

/* Narrow records each get an entry if they all fit one piece, and are shifted out of words if not.
 * Only a literal's entries can be further apart than words are. */
static Table cut_up(const Shapes *shapes, const VectorUnit *unit, Table table, uint64_t last,
                    unsigned bytes)
{
    unsigned largest = unit->memory.permute_bytes / WORD_BYTES;
    unsigned step = table.address.step;
    bool is_spaced = step < WORD_BYTES ? last / step < largest : table.kind == TABLE_LITERAL;
    table.stride = is_spaced ? step : WORD_BYTES;
    table.words = (bytes + WORD_BYTES - 1) / WORD_BYTES;
    uint64_t entries = last / table.stride + (table.stride == WORD_BYTES ? table.words : 1);
    if (entries * table.words * WORD_BYTES > unit->memory.table_bytes)
        return none;
    table.piece = entries < LEAST_PIECE ? LEAST_PIECE : power_of_two_from(entries);
    table.piece = table.piece < largest ? table.piece : largest;
    table.entries = (unsigned)round_up(entries, table.piece);

    unsigned permutations = table.words * table.entries / table.piece;
    double registers = fmax(1, 32.0 * shapes->packing.width / unit->register_bits);
    table.cost = registers * (2 * permutations + (step < table.stride ? 3 : 0)) +
                 (table.kind == TABLE_WINDOW ? WINDOW_TEST_COST : 0);
    bool pays = table.cost < unit->costs.gather * shapes->packing.width &&
                (permutations == 1 || permutations * shapes->count <= MOST_GROWTH);
    return pays ? table : none;
}

static Table bounded_table(const Shapes *shapes, const VectorUnit *unit, SplitAddress address,
                           unsigned bytes)
{
    ValueRange offsets;
    if (!range_of_terms(shapes, &address.apart, &offsets))
        offsets = (ValueRange){INT32_MIN, INT32_MAX};
    bool is_literal = find_literal(shapes, &address);
    if (is_literal) {
        ValueRange inside = range_in_array(shapes, &address, bytes);
        offsets.least = offsets.least > inside.least ? offsets.least : inside.least;
        offsets.most = offsets.most < inside.most ? offsets.most : inside.most;
    }
    offsets.least = (offsets.least + address.step - 1) & -(int64_t)address.step;
    if (offsets.least > offsets.most)
        return none;
    address.shared.constant += offsets.least;
    address.apart.constant = -offsets.least;
    Table table = {.kind = is_literal ? TABLE_LITERAL : TABLE_BOUNDED, .address = address};
    return cut_up(shapes, unit, table, (uint64_t)(offsets.most - offsets.least), bytes);
}

static Table window(const Shapes *shapes, const VectorUnit *unit, SplitAddress address,
                    unsigned bytes, double slope)
{
    double span = slope * (shapes->packing.width - 1) + bytes;
    if (LLVMGetIntTypeWidth(address.type) != 32 || span > WIDEST_WINDOW * unit->register_bits / 8.0)
        return none;
    /* There is room on both sides where that costs nothing, as the lanes may also fall. */
    unsigned size = power_of_two_from((uint64_t)span);
    size = size > unit->memory.permute_bytes ? size : unit->memory.permute_bytes;
    if (address.step < WORD_BYTES && 2 * span <= size * address.step / (double)WORD_BYTES)
        size = size * address.step / WORD_BYTES;
    unsigned before = (unsigned)fmin(span, size - span) & -(unsigned)WORD_BYTES;
    return cut_up(shapes, unit, (Table){TABLE_WINDOW, address, .before = before}, size - bytes,
                  bytes);
}

static bool can_be_picked(const Shapes *shapes, const VectorUnit *unit, const MemoryAccess *load,
                          SplitAddress *address)
{
    if (unit->memory.permute_bytes == 0 || load->stores || is_pointer(load->element) ||
        load->element_bytes > 2 * WORD_BYTES || is_volatile_or_atomic(load->instruction) ||
        !split_address(shapes, load->pointer, address))
        return false;
    /* No record may straddle entries. */
    return address->step >= WORD_BYTES || address->step >= load->count * load->element_bytes;
}

Table table_of(const Shapes *shapes, const VectorUnit *unit, const MemoryAccess *load)
{
    SplitAddress address;
    unsigned bytes = load->count * load->element_bytes;
    if (!can_be_picked(shapes, unit, load, &address))
        return none;
    Table table = bounded_table(shapes, unit, address, bytes);
    if (table.kind == TABLE_LITERAL && table.entries == table.piece)
        return table;
    Table near = window(shapes, unit, address, bytes, slope_of_terms(shapes, &address.apart));
    if (near.kind != TABLE_NONE && (table.kind == TABLE_NONE || near.cost < table.cost))
        return near;
    bool is_read = table.kind == TABLE_BOUNDED;
    return is_read && (is_written_nearby(load) || table.entries * table.stride > CPU_ARENA_MARGIN)
               ? none
               : table;
}

/* Arithmetic on the id's low bits, as in a butterfly, fails in whole passes. */
static bool regroups_lanes(const Shapes *shapes, LLVMValueRef value, int depth, int *visits)
{
    if (shape_of(shapes, value).kind != SHAPE_LIKELY || ir_opcode(value) == LLVMPHI ||
        depth == DEEPEST_INDEX || --*visits < 0)
        return false;
    Pattern pattern = pattern_of(shapes, value);
    if ((pattern.rule == RULE_BITS || pattern.rule == RULE_QUOTIENT) &&
        !LLVMIsConstant(LLVMGetOperand(value, !pattern.operand)))
        return true;
    for (unsigned index = 0; index < operand_count(value); index++)
        if (regroups_lanes(shapes, LLVMGetOperand(value, index), depth + 1, visits))
            return true;
    return false;
}

/* A tile in local memory is so narrow that most packets are at its border. */
bool pattern_fails_often(const Shapes *shapes, const VectorUnit *unit, LLVMValueRef pointer)
{
    int visits = 4 * DEEPEST_INDEX;
    return shape_of(shapes, pointer).kind == SHAPE_LIKELY &&
           shapes->count <= unit->thresholds.short_function &&
           (space_of(pointer) == IR_LOCAL || regroups_lanes(shapes, pointer, 0, &visits));
}

Table table_to_try(const Shapes *shapes, const VectorUnit *unit, const MemoryAccess *load)
{
    SplitAddress address;
    unsigned bytes = load->count * load->element_bytes;
    if (shapes->count > 2 * (size_t)unit->thresholds.short_function ||
        !can_be_picked(shapes, unit, load, &address) || LLVMGetIntTypeWidth(address.type) != 32)
        return none;
    if (pattern_fails_often(shapes, unit, load->pointer))
        return window(shapes, unit, address, bytes, 3.0 * address.step);
    if (shape_of(shapes, load->pointer).kind != SHAPE_VARYING || address.apart.count != 1 ||
        address.apart.terms[0].scale <= 0 || address.step > 4 * WORD_BYTES ||
        !depends_on_data(shapes, address.apart.terms[0].index) || is_written_nearby(load))
        return none;
    unsigned size = 2 * unit->memory.permute_bytes;
    return bytes > size ? none
                        : cut_up(shapes, unit, (Table){.kind = TABLE_GUESSED, .address = address},
                                 size - bytes, bytes);
}

/* Makes one access of those to a record's fields, so that a packet needs one gather, or one run of
 * whole vectors. LLVM cannot, where an index might wrap between them; in a small object it does
 * not.
 *
 *     r = p[3 * i]; g = p[3 * i + 1]; b = p[3 * i + 2]    ->    load <3 x i8> &p[3 * i]
 */
#include "compiler/vectorizer/prepare/records.h"

#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/analysis/table.h"

enum { MOST_ELEMENTS = 8, REACH = 200 /* instructions */ };

typedef struct RecordField {
    MemoryAccess access;
    SplitAddress address;
    bool is_split;
    bool is_taken; /* by a record, or by what cannot be part of one */
} RecordField;

typedef struct FieldGroup {
    RecordField *fields[MOST_ELEMENTS]; /* in the order of the code */
    unsigned count;
    int64_t start; /* these two as the addresses' constants are */
    int64_t end;
    unsigned used_bytes;
} FieldGroup;

typedef struct Joiner {
    const Shapes *shapes;
    const VectorUnit *unit;
    bool distinct_buffers;
    RecordField *fields; /* by shape_index */
    ARRAY_OF(FieldGroup) groups;
} Joiner;

static int64_t scale_in(const GepTerms *terms, LLVMValueRef index)
{
    int64_t scale = 0;
    for (unsigned term = 0; term < terms->count; term++)
        scale += terms->terms[term].index == index ? terms->terms[term].scale : 0;
    return scale;
}

static bool has_terms_of(const GepTerms *first, const GepTerms *second)
{
    for (unsigned term = 0; term < second->count; term++)
        if (scale_in(first, second->terms[term].index) !=
            scale_in(second, second->terms[term].index))
            return false;
    return true;
}

static bool differ_by_constant(const RecordField *first, const RecordField *second)
{
    const SplitAddress *left = &first->address;
    const SplitAddress *right = &second->address;
    return first->is_split && second->is_split && left->root == right->root &&
           has_terms_of(&left->apart, &right->apart) && has_terms_of(&right->apart, &left->apart) &&
           has_terms_of(&left->shared, &right->shared) &&
           has_terms_of(&right->shared, &left->shared);
}

static int64_t start_of(const RecordField *field)
{
    return field->address.shared.constant;
}

static int64_t end_of(const RecordField *field)
{
    return start_of(field) + (int64_t)field->access.count * field->access.element_bytes;
}

/* A walk has a pass of its own, which joins more steps. */
static bool is_step_of_walk(const Graph *graph, const RecordField *field)
{
    int loop =
        graph->nodes[graph_node_of(graph, LLVMGetInstructionParent(field->access.instruction))]
            .loop;
    for (unsigned term = 0; loop != NO_NODE && term < field->address.apart.count; term++) {
        LLVMValueRef index = LLVMIsAInstruction(field->address.apart.terms[term].index);
        if (index != NULL &&
            graph_loop_contains(graph, loop, graph_node_of(graph, LLVMGetInstructionParent(index))))
            return false;
    }
    for (unsigned term = 0; loop != NO_NODE && term < field->address.shared.count; term++) {
        LLVMValueRef index = LLVMIsAPHINode(field->address.shared.terms[term].index);
        if (index != NULL && LLVMGetInstructionParent(index) == graph->nodes[loop].block &&
            llabs(field->address.shared.terms[term].scale) == end_of(field) - start_of(field))
            return true;
    }
    return false;
}

static RecordField *field_of(const Joiner *joiner, LLVMValueRef access)
{
    const Shapes *shapes = joiner->shapes;
    RecordField *field = &joiner->fields[shape_index(shapes, access)];
    if (field->access.instruction != NULL)
        return field;
    field->access = access_of(shapes, access);
    field->is_split = points_into_small_object(shapes, field->access.pointer) &&
                      split_address(shapes, field->access.pointer, &field->address);
    Shape shape = shape_of(shapes, field->access.pointer);
    field->is_taken =
        !field->is_split || is_pointer(field->access.element) ||
        !has_plain_elements(shapes, &field->access) ||
        (shape.kind != SHAPE_VARYING && llabs(shape.stride) <= end_of(field) - start_of(field)) ||
        is_step_of_walk(&shapes->graph, field);
    if (!field->is_taken && access_kind(shapes, access) == ACCESS_SCATTERED)
        field->is_taken = table_of(shapes, joiner->unit, &field->access).kind == TABLE_LITERAL;
    return field;
}

static bool is_constant_array(LLVMValueRef object)
{
    return LLVMIsAGlobalVariable(object) != NULL && LLVMIsGlobalConstant(object);
}

static bool is_buffer(LLVMValueRef object)
{
    return LLVMIsAArgument(object) != NULL &&
           (space_of(object) == IR_GLOBAL || space_of(object) == IR_CONSTANT);
}

static bool are_in_different_objects(const Joiner *joiner, LLVMValueRef left, LLVMValueRef right)
{
    left = object_of(left);
    right = object_of(right);
    if (is_buffer(left) && is_buffer(right))
        return left != right && joiner->distinct_buffers;
    return space_of(left) != IR_GENERIC && space_of(right) != IR_GENERIC &&
           space_of(left) != IR_PRIVATE && space_of(right) != IR_PRIVATE &&
           ((space_of(left) == IR_LOCAL) != (space_of(right) == IR_LOCAL) ||
            (space_of(left) == SPACE_LANES) != (space_of(right) == SPACE_LANES) ||
            is_constant_array(left) || is_constant_array(right));
}

static int64_t longest_record(const Joiner *joiner, const RecordField *field)
{
    int64_t longest = 4 * (int64_t)field->access.element_bytes;
    longest = longest > MOST_ELEMENTS ? longest : MOST_ELEMENTS;
    Shape shape = shape_of(joiner->shapes, field->access.pointer);
    return shape.kind != SHAPE_VARYING && llabs(shape.stride) < longest ? llabs(shape.stride)
                                                                        : longest;
}

/* Loads move up to the first, and stores down to the last, so neither may pass this. */
static bool stands_between(const Joiner *joiner, const FieldGroup *group, const RecordField *other)
{
    const RecordField *first = group->fields[0];
    if (!first->access.stores && !other->access.stores)
        return false;
    if (!differ_by_constant(first, other))
        return !are_in_different_objects(joiner, first->access.pointer, other->access.pointer);
    /* Later loads are checked against such a store as they join. */
    return first->access.stores && start_of(other) < group->end && end_of(other) > group->start;
}

/* As far back as a load and a store may move towards each other. */
static bool is_stored_before(const Joiner *joiner, const RecordField *load)
{
    LLVMValueRef between = LLVMGetPreviousInstruction(load->access.instruction);
    for (int step = 0; between != NULL && step < 2 * REACH;
         step++, between = LLVMGetPreviousInstruction(between)) {
        const RecordField *store =
            ir_opcode(between) == LLVMStore ? field_of(joiner, between) : NULL;
        if (store != NULL && differ_by_constant(load, store) && start_of(store) < end_of(load) &&
            end_of(store) > start_of(load))
            return true;
    }
    return false;
}

static bool try_to_add(const Joiner *joiner, FieldGroup *group, RecordField *field)
{
    const RecordField *first = group->fields[0];
    if (field->is_taken || field->access.stores != first->access.stores ||
        field->access.element_bytes != first->access.element_bytes ||
        !differ_by_constant(first, field) ||
        (start_of(field) - start_of(first)) % first->access.element_bytes != 0)
        return false;
    int64_t start = start_of(field) < group->start ? start_of(field) : group->start;
    int64_t end = end_of(field) > group->end ? end_of(field) : group->end;
    for (unsigned index = 0; index < group->count; index++)
        if (start_of(field) < end_of(group->fields[index]) &&
            end_of(field) > start_of(group->fields[index]))
            return false;
    if (end - start > longest_record(joiner, first) ||
        (!field->access.stores && is_stored_before(joiner, field)))
        return false;
    group->fields[group->count++] = field;
    group->start = start;
    group->end = end;
    group->used_bytes += (unsigned)(end_of(field) - start_of(field));
    return true;
}

static bool is_plain_access(LLVMValueRef instruction)
{
    return (ir_opcode(instruction) == LLVMLoad || ir_opcode(instruction) == LLVMStore) &&
           !is_volatile_or_atomic(instruction);
}

/* A load may take in gaps, as they lie between bytes that it reads anyway. */
static void find_group(Joiner *joiner, RecordField *first)
{
    FieldGroup group = {
        {first}, 1, start_of(first), end_of(first), (unsigned)(end_of(first) - start_of(first))};
    FieldGroup best = group;
    LLVMValueRef other = LLVMGetNextInstruction(first->access.instruction);
    for (int step = 0; other != NULL && step < REACH;
         step++, other = LLVMGetNextInstruction(other)) {
        if (!is_plain_access(other)) {
            if (!is_pure(other) && !is_division(other))
                break;
            continue;
        }
        RecordField *field = field_of(joiner, other);
        if (!try_to_add(joiner, &group, field)) {
            if (stands_between(joiner, &group, field))
                break;
        } else if (!first->access.stores || group.used_bytes == group.end - group.start) {
            best = group;
        }
    }
    for (unsigned index = 0; index < best.count; index++)
        best.fields[index]->is_taken = true;
    if (best.count > 1)
        array_push(&joiner->groups, best);
}

static void join(const FieldGroup *group)
{
    bool stores = group->fields[0]->access.stores;
    const RecordField *anchor = group->fields[stores ? group->count - 1 : 0];
    unsigned bytes = anchor->access.element_bytes;
    LLVMBuilderRef builder = ir_builder_before(anchor->access.instruction);
    LLVMTypeRef element = anchor->access.element;
    LLVMTypeRef type = LLVMVectorType(element, (unsigned)(group->end - group->start) / bytes);
    LLVMValueRef pointer = build_field(builder, address_of(anchor->access.instruction),
                                       group->start - start_of(anchor));
    LLVMValueRef record =
        stores ? LLVMGetPoison(type) : build_load(builder, type, pointer, anchor->access.alignment);
    for (unsigned index = 0; index < group->count; index++) {
        const MemoryAccess *access = &group->fields[index]->access;
        unsigned first = (unsigned)(start_of(group->fields[index]) - group->start) / bytes;
        LLVMValueRef value = stores ? LLVMGetOperand(access->instruction, 0)
                                    : LLVMGetPoison(LLVMTypeOf(access->instruction));
        for (unsigned part = 0; part < access->count; part++) {
            LLVMValueRef moved = LLVMBuildBitCast(
                builder,
                build_get_part(builder, stores ? value : record, stores ? part : first + part),
                stores ? element : access->element, "");
            if (stores)
                record = build_set_part(builder, record, first + part, moved);
            else
                value = build_set_part(builder, value, part, moved);
        }
        if (!stores)
            LLVMReplaceAllUsesWith(access->instruction, value);
    }
    if (stores)
        build_store(builder, record, pointer, anchor->access.alignment);
    LLVMDisposeBuilder(builder);
    for (unsigned index = 0; index < group->count; index++)
        LLVMInstructionEraseFromParent(group->fields[index]->access.instruction);
}

bool join_records(Planner *planner)
{
    Shapes *shapes = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    Joiner joiner = {.shapes = shapes,
                     .unit = planner->request->unit,
                     .distinct_buffers =
                         planner->small_buffers &&
                         (planner->request->variant.flags & VARIANT_DISTINCT_BUFFERS),
                     .fields = allocate(shapes->count, sizeof *joiner.fields)};
    FOR_BLOCKS (block, planner->item)
        FOR_INSTRUCTIONS (instruction, block)
            if (is_plain_access(instruction) && !field_of(&joiner, instruction)->is_taken)
                find_group(&joiner, field_of(&joiner, instruction));
    FOR_EACH (group, &joiner.groups)
        join(group);
    bool changed = joiner.groups.count > 0;
    array_free(&joiner.groups);
    free(joiner.fields);
    shapes_free(shapes);
    return changed;
}

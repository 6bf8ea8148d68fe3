/* Tells LLVM which objects each access may touch: local variables and arguments, buffers that the
 * launch shows to be distinct, and `restrict` ones.
 *
 *     store %x, ptr %sums          store %x, ptr %sums, !alias.scope {sums}, !noalias {tile}
 *     load ptr @tile         ->    load ptr @tile, !alias.scope {tile}, !noalias {sums}
 *
 * Unlike `noalias` on a parameter, this says nothing of barriers, fences or calls, so no access
 * moves across one. Programs build locks from relaxed atomic and volatile accesses, so those count
 * as touching every object that the kernel writes. */
#include "compiler/passes/alias_scopes.h"

#include <stdio.h>
#include <string.h>

#include "abi/variant.h"
#include "compiler/bridge/analysis.h"
#include "compiler/ir/map.h"
#include "compiler/ir/query.h"

/* Objects that are not told apart share a scope for their address space. */
enum { SCOPE_OTHER_GLOBAL, SCOPE_OTHER_LOCAL, SCOPE_PRIVATE, FIRST_OWN_SCOPE, MOST_SCOPES = 64 };

typedef uint64_t ScopeSet;

typedef struct Scopes {
    LLVMContextRef context;
    Map sets_by_object; /* into `singles` */
    ScopeSet singles[MOST_SCOPES];
    LLVMMetadataRef nodes[MOST_SCOPES];
    unsigned count;
    ScopeSet global;
    ScopeSet local;
} Scopes;

static bool is_buffer_space(unsigned space)
{
    return space == IR_GLOBAL || space == IR_CONSTANT;
}

static void add_object(Scopes *scopes, LLVMValueRef object, bool is_apart)
{
    bool local = space_of(object) == IR_LOCAL;
    unsigned scope = local ? SCOPE_OTHER_LOCAL : SCOPE_OTHER_GLOBAL;
    if (is_apart && scopes->count < MOST_SCOPES)
        scope = scopes->count++;
    *(local ? &scopes->local : &scopes->global) |= scopes->singles[scope];
    map_set(&scopes->sets_by_object, object, &scopes->singles[scope]);
}

static bool is_restrict(LLVMValueRef kernel, unsigned index)
{
    return ir_attribute(kernel, index + 1, "noalias") != NULL ||
           LLVMGetStringAttributeAtIndex(kernel, index + 1, ATTRIBUTE_RESTRICT,
                                         strlen(ATTRIBUTE_RESTRICT)) != NULL;
}

static void find_objects(Scopes *scopes, LLVMValueRef kernel, bool buffers_are_distinct)
{
    for (unsigned index = 0; index < LLVMCountParams(kernel); index++) {
        LLVMValueRef argument = LLVMGetParam(kernel, index);
        if (!is_pointer(LLVMTypeOf(argument)) || LLVMGetFirstUse(argument) == NULL)
            continue;
        if (space_of(argument) == IR_LOCAL)
            add_object(scopes, argument, true);
        else if (is_buffer_space(space_of(argument)))
            add_object(scopes, argument, buffers_are_distinct || is_restrict(kernel, index));
    }
    FOR_VARIABLES (variable, LLVMGetGlobalParent(kernel))
        if (is_local_variable(variable))
            add_object(scopes, variable, true);
}

static void make_nodes(Scopes *scopes)
{
    LLVMMetadataRef title = LLVMMDStringInContext2(scopes->context, "objects", strlen("objects"));
    LLVMMetadataRef domain = LLVMMDNodeInContext2(scopes->context, &title, 1);
    for (unsigned scope = 0; scope < scopes->count; scope++) {
        char name[24];
        size_t length = (size_t)snprintf(name, sizeof name, "object %u", scope);
        LLVMMetadataRef members[] = {LLVMMDStringInContext2(scopes->context, name, length), domain};
        scopes->nodes[scope] = LLVMMDNodeInContext2(scopes->context, members, COUNT_OF(members));
    }
}

static ScopeSet every_scope(const Scopes *scopes)
{
    return scopes->global | scopes->local | scopes->singles[SCOPE_PRIVATE];
}

static ScopeSet scopes_of_pointer(const Scopes *scopes, LLVMValueRef pointer)
{
    LLVMValueRef object = underlying_object(pointer);
    const ScopeSet *known = map_get(&scopes->sets_by_object, object);
    if (known != NULL)
        return *known;
    if (ir_opcode(object) == LLVMAlloca)
        return scopes->singles[SCOPE_PRIVATE];
    if (space_of(object) == IR_LOCAL)
        return scopes->local;
    return is_buffer_space(space_of(object)) ? scopes->global : every_scope(scopes);
}

/* Where a load, store, atomic, copy or fill writes, or else reads. NULL for anything else. */
static LLVMValueRef target_of(LLVMValueRef instruction)
{
    return LLVMIsAMemIntrinsic(instruction) != NULL ? LLVMGetOperand(instruction, 0)
                                                    : address_of(instruction);
}

static bool may_synchronize(LLVMValueRef access)
{
    LLVMOpcode opcode = ir_opcode(access);
    return opcode == LLVMLoad || opcode == LLVMStore ? is_volatile_or_atomic(access)
                                                     : opcode != LLVMCall;
}

/* Inlining may have left scopes of its own, from a callee's `restrict`. */
static void extend_list(const Scopes *scopes, LLVMValueRef access, const char *kind_name,
                        ScopeSet set)
{
    unsigned kind =
        LLVMGetMDKindIDInContext(scopes->context, kind_name, (unsigned)strlen(kind_name));
    LLVMValueRef old = LLVMGetMetadata(access, kind);
    unsigned count = old == NULL ? 0 : LLVMGetMDNodeNumOperands(old);
    LLVMValueRef *members = (LLVMValueRef *)allocate(count + MOST_SCOPES, sizeof *members);
    if (old != NULL)
        LLVMGetMDNodeOperands(old, members);
    for (unsigned scope = 0; scope < scopes->count; scope++)
        if (set & scopes->singles[scope])
            members[count++] = LLVMMetadataAsValue(scopes->context, scopes->nodes[scope]);
    LLVMSetMetadata(access, kind, LLVMMDNodeInContext(scopes->context, members, count));
    free((void *)members);
}

static bool mark_access(const Scopes *scopes, LLVMValueRef access, ScopeSet written)
{
    ScopeSet touched = scopes_of_pointer(scopes, target_of(access));
    if (LLVMIsAMemCpyInst(access) != NULL || LLVMIsAMemMoveInst(access) != NULL)
        touched |= scopes_of_pointer(scopes, LLVMGetOperand(access, 1));
    if (may_synchronize(access))
        touched |= written;
    if (touched == every_scope(scopes))
        return false;
    extend_list(scopes, access, "alias.scope", touched);
    extend_list(scopes, access, "noalias", ~touched);
    return true;
}

bool add_alias_scopes(LLVMValueRef kernel, uint32_t variant_flags)
{
    Scopes scopes = {.context = LLVMGetValueContext(kernel), .count = FIRST_OWN_SCOPE};
    for (unsigned scope = 0; scope < MOST_SCOPES; scope++)
        scopes.singles[scope] = UINT64_C(1) << scope;
    scopes.global = scopes.singles[SCOPE_OTHER_GLOBAL];
    scopes.local = scopes.singles[SCOPE_OTHER_LOCAL];
    find_objects(&scopes, kernel, (variant_flags & VARIANT_DISTINCT_BUFFERS) != 0);
    make_nodes(&scopes);

    IrValues instructions = instructions_of(kernel);
    ScopeSet written = 0;
    FOR_EACH (instruction, &instructions)
        if (target_of(*instruction) != NULL && ir_opcode(*instruction) != LLVMLoad)
            written |= scopes_of_pointer(&scopes, target_of(*instruction));
    bool changed = false;
    FOR_EACH (instruction, &instructions)
        if (target_of(*instruction) != NULL)
            changed |= mark_access(&scopes, *instruction, written);
    array_free(&instructions);
    map_free(&scopes.sets_by_object);
    return changed;
}

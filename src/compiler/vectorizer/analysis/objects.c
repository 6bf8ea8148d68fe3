/* Keeps the alias scopes that name whole objects. Those of an inlined function's `restrict` hold
 * for one call, and so say nothing of two iterations of a loop around it. */
#include "compiler/vectorizer/analysis/objects.h"

#include <string.h>

static unsigned kind_of(LLVMValueRef instruction, const char *name)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), name, (unsigned)strlen(name));
}

/* The caller frees the array. */
static IrValues members_of(LLVMValueRef node)
{
    IrValues members = {0};
    for (unsigned index = 0; node != NULL && index < LLVMGetMDNodeNumOperands(node); index++)
        array_push(&members, NULL);
    if (members.count > 0)
        LLVMGetMDNodeOperands(node, members.items);
    return members;
}

/* A scope's second member is its domain, whose first is its name. */
static bool names_object(LLVMValueRef scope)
{
    IrValues members = members_of(scope);
    IrValues domain = members_of(members.items[1]);
    unsigned length;
    const char *name = LLVMGetMDString(domain.items[0], &length);
    array_free(&members);
    array_free(&domain);
    return name != NULL && length == strlen("objects") && memcmp(name, "objects", length) == 0;
}

void remember_objects(LLVMValueRef instruction)
{
    IrValues scopes = members_of(LLVMGetMetadata(instruction, kind_of(instruction, "alias.scope")));
    unsigned count = 0;
    FOR_EACH (scope, &scopes)
        if (names_object(*scope))
            scopes.items[count++] = *scope;
    if (count > 0)
        LLVMSetMetadata(instruction, kind_of(instruction, "cleat.objects"),
                        LLVMMDNodeInContext(LLVMGetValueContext(instruction), scopes.items, count));
    array_free(&scopes);
}

static bool scopes_may_meet(LLVMValueRef first, LLVMValueRef second)
{
    unsigned kind = kind_of(first, "cleat.objects");
    IrValues left = members_of(LLVMGetMetadata(first, kind));
    IrValues right = members_of(LLVMGetMetadata(second, kind));
    bool meet = left.count == 0 || right.count == 0;
    FOR_EACH (one, &left)
        FOR_EACH (other, &right)
            meet |= *one == *other;
    array_free(&left);
    array_free(&right);
    return meet;
}

/* A private pointer may lead into SPACE_LANES, and a constant one into a buffer. */
static unsigned memory_of(LLVMValueRef access)
{
    unsigned space = space_of(address_of(access));
    if (space == SPACE_LANES)
        return IR_PRIVATE;
    return space == IR_CONSTANT ? IR_GLOBAL : space;
}

bool may_touch_same_object(LLVMValueRef first, LLVMValueRef second)
{
    return (memory_of(first) == memory_of(second) || memory_of(first) == IR_GENERIC ||
            memory_of(second) == IR_GENERIC) &&
           scopes_may_meet(first, second);
}

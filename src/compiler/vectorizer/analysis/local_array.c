/* Follows a local array's address to its accesses, and divides their offsets by a pitch. */
#include "compiler/vectorizer/analysis/local_array.h"

/* Sums of such terms are far from wrapping, so they can be divided one by one. */
enum { LARGEST_FACTOR = 1 << 16, LARGEST_TERM = 1 << 24, LARGEST_ARGUMENT = 64 << 10 };

static bool add_access(LocalArray *array, LLVMValueRef instruction)
{
    LLVMModuleRef module = module_of(instruction);
    LLVMTypeRef element = ir_scalar_type(accessed_type(instruction));
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), element);
    if (array->element_bytes == 0)
        array->element_bytes = (unsigned)size_in_memory(module, element);
    int32_t size = (int32_t)array->element_bytes;
    LocalAccess access = {instruction, .address = polynomial_of(address_of(instruction))};
    if (is_volatile_or_atomic(instruction) || member_count(element) != 0 || bits == 0 ||
        bits != 8ULL * array->element_bytes || access.address.root != array->object ||
        access.address.constant % size != 0)
        return false;
    for (unsigned place = 0; place < access.address.count; place++)
        if (access.address.terms[place].coefficient % size != 0)
            return false;
    array_push(&array->accesses, access);
    return true;
}

static bool follow_uses(LLVMValueRef function, LLVMValueRef pointer, LocalArray *array)
{
    FOR_USES (use, pointer) {
        LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
        if (user == NULL)
            return false;
        if (ir_function_of(user) != function)
            continue;
        LLVMOpcode opcode = ir_opcode(user);
        bool accesses =
            opcode == LLVMLoad || (opcode == LLVMStore && LLVMGetOperandUse(user, 1) == use);
        if (opcode == LLVMGetElementPtr ? !follow_uses(function, user, array)
                                        : !accesses || !add_access(array, user))
            return false;
    }
    return true;
}

bool find_local_array(LLVMValueRef function, LLVMValueRef object, LocalArray *array)
{
    *array = (LocalArray){.object = object};
    if (LLVMIsAGlobalVariable(object) != NULL)
        array->bytes = size_in_memory(LLVMGetGlobalParent(object), LLVMGlobalGetValueType(object));
    return follow_uses(function, object, array);
}

static IndexBounds bounds_of_term(Evolution *evolution, const Monomial *term,
                                  LLVMBasicBlockRef block)
{
    int64_t bounds[2];
    if (term->degree > 1 ||
        !integer_bounds(evolution, term->factors[0], block, LARGEST_FACTOR, bounds) ||
        llabs(term->coefficient) * (llabs(bounds[0]) + llabs(bounds[1])) > LARGEST_TERM)
        return (IndexBounds){0};
    return (IndexBounds){true, bounds[0], bounds[1]};
}

static IndexBounds bounds_of_sum(const Polynomial *sum, const IndexBounds *terms)
{
    IndexBounds total = {true, sum->constant, sum->constant};
    for (unsigned place = 0; place < sum->count; place++) {
        int64_t coefficient = sum->terms[place].coefficient;
        total.is_known &= terms[place].is_known;
        total.least += coefficient * (coefficient < 0 ? terms[place].greatest : terms[place].least);
        total.greatest +=
            coefficient * (coefficient < 0 ? terms[place].least : terms[place].greatest);
    }
    return total;
}

bool bound_local_array(Evolution *evolution, LocalArray *array)
{
    bool has_size = array->bytes != 0;
    FOR_EACH (access, &array->accesses) {
        for (unsigned place = 0; place < access->address.count; place++)
            access->terms[place] = bounds_of_term(evolution, &access->address.terms[place],
                                                  LLVMGetInstructionParent(access->instruction));
        if (has_size)
            continue;
        IndexBounds offsets = bounds_of_sum(&access->address, access->terms);
        if (!offsets.is_known || offsets.greatest < 0 || offsets.greatest >= LARGEST_ARGUMENT)
            return false;
        uint64_t end =
            (uint64_t)offsets.greatest +
            size_in_memory(module_of(access->instruction), accessed_type(access->instruction));
        array->bytes = end > array->bytes ? end : array->bytes;
    }
    return true;
}

static int64_t floor_quotient(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

MatrixPlace matrix_place(const LocalArray *array, const LocalAccess *access, unsigned part,
                         int32_t pitch)
{
    int32_t row_bytes = pitch * (int32_t)array->element_bytes;
    MatrixPlace place = {.rest.constant = (int32_t)((uint32_t)access->address.constant +
                                                    part * array->element_bytes)};
    IndexBounds bounds[MAX_TERMS] = {0};
    for (unsigned index = 0; index < access->address.count; index++) {
        Monomial term = access->address.terms[index];
        Monomial rows = term;
        rows.coefficient = access->terms[index].is_known ? term.coefficient / row_bytes : 0;
        term.coefficient -= rows.coefficient * row_bytes;
        if (rows.coefficient != 0)
            place.row.terms[place.row.count++] = rows;
        if (term.coefficient != 0) {
            bounds[place.rest.count] = access->terms[index];
            place.rest.terms[place.rest.count++] = term;
        }
    }
    IndexBounds rest = bounds_of_sum(&place.rest, bounds);
    int64_t first_row = floor_quotient(rest.least, row_bytes);
    place.is_in_row = rest.is_known && first_row == floor_quotient(rest.greatest, row_bytes);
    if (place.is_in_row) {
        place.row.constant = (int32_t)first_row;
        place.rest.constant = (int32_t)(place.rest.constant - first_row * row_bytes);
    }
    return place;
}

/* The encoding of kernel metadata. Each kernel and argument is a record, so each can gain fields.
 */
#include "abi/kernel.h"

static void encode_argument(const ArgumentInfo *argument, Text *wire)
{
    size_t record = wire_begin_record(wire);
    wire_put_u32(wire, argument->kind);
    wire_put_u32(wire, argument->size);
    wire_put_u32(wire, argument->offset);
    wire_put_u32(wire, argument->access);
    wire_put_u32(wire, argument->qualifiers);
    wire_put_string(wire, argument->name);
    wire_put_string(wire, argument->type_name);
    wire_put_u32(wire, argument->uses);
    wire_end_record(wire, record);
}

static void encode_kernel(const KernelInfo *kernel, Text *wire)
{
    size_t record = wire_begin_record(wire);
    wire_put_string(wire, kernel->name);
    wire_put_string(wire, kernel->attributes);
    wire_put_u32(wire, kernel->flags);
    for (size_t axis = 0; axis < 3; axis++)
        wire_put_u32(wire, kernel->required_local_size[axis]);
    wire_put_u32(wire, kernel->required_sub_groups);
    wire_put_u32(wire, kernel->argument_bytes);
    wire_put_u64(wire, kernel->local_bytes);
    wire_put_u64(wire, kernel->private_bytes);
    wire_put_u32(wire, (uint32_t)kernel->arguments.count);
    FOR_EACH (argument, &kernel->arguments)
        encode_argument(argument, wire);
    wire_put_u32(wire, kernel->required_sub_group_size);
    wire_end_record(wire, record);
}

void program_info_encode(const ProgramInfo *info, Text *wire)
{
    wire_put_u64(wire, info->globals_bytes);
    wire_put_u32(wire, info->globals_alignment);
    wire_put_string(wire, info->initializer);
    wire_put_u32(wire, (uint32_t)info->kernels.count);
    FOR_EACH (kernel, &info->kernels)
        encode_kernel(kernel, wire);
}

static bool size_suits_kind(const ArgumentInfo *argument, uint32_t pointer_bits)
{
    if (argument->kind == ARGUMENT_VALUE)
        return true;
    return argument->size == (argument->kind == ARGUMENT_SAMPLER ? 4 : pointer_bits / 8);
}

static bool decode_argument(Bytes record, uint32_t block_bytes, ArgumentInfo *argument)
{
    WireReader reader = {.rest = record};
    argument->kind = wire_get_below(&reader, ARGUMENT_KIND_COUNT);
    argument->size = wire_get_below(&reader, block_bytes + 1);
    argument->offset = wire_get_below(&reader, block_bytes - argument->size + 1);
    argument->access = wire_get_below(&reader, ARGUMENT_ACCESS_COUNT);
    argument->qualifiers = wire_get_u32(&reader);
    argument->name = wire_get_string(&reader);
    argument->type_name = wire_get_string(&reader);
    if (reader.rest.length > 0)
        argument->uses = wire_get_u32(&reader);
    return !reader.failed;
}

static bool decode_kernel(Bytes record, uint32_t pointer_bits, KernelInfo *kernel)
{
    WireReader reader = {.rest = record};
    kernel->name = wire_get_string(&reader);
    kernel->attributes = wire_get_string(&reader);
    kernel->flags = wire_get_u32(&reader);
    for (size_t axis = 0; axis < 3; axis++)
        kernel->required_local_size[axis] = wire_get_u32(&reader);
    kernel->required_sub_groups = wire_get_u32(&reader);
    kernel->argument_bytes = wire_get_below(&reader, MAX_ARGUMENT_BLOCK_BYTES + 1);
    kernel->local_bytes = wire_get_u64(&reader);
    kernel->private_bytes = wire_get_u64(&reader);
    wire_get_array(&reader, &kernel->arguments);
    FOR_EACH (argument, &kernel->arguments) {
        if (!decode_argument(wire_get_bytes(&reader), kernel->argument_bytes, argument) ||
            !size_suits_kind(argument, pointer_bits))
            return false;
    }
    if (reader.rest.length > 0)
        kernel->required_sub_group_size = wire_get_u32(&reader);
    return !reader.failed;
}

bool program_info_decode(Bytes encoded, uint32_t pointer_bits, ProgramInfo *info)
{
    WireReader reader = {.rest = encoded};
    *info = (ProgramInfo){.globals_bytes = wire_get_u64(&reader)};
    info->globals_alignment = wire_get_u32(&reader);
    if ((info->globals_alignment & (info->globals_alignment - 1)) != 0)
        reader.failed = true;
    info->initializer = wire_get_string(&reader);
    wire_get_array(&reader, &info->kernels);
    FOR_EACH (kernel, &info->kernels) {
        if (!decode_kernel(wire_get_bytes(&reader), pointer_bits, kernel))
            reader.failed = true;
    }
    if (reader.failed)
        program_info_free(info);
    return !reader.failed;
}

void program_info_free(ProgramInfo *info)
{
    FOR_EACH (kernel, &info->kernels)
        array_free(&kernel->arguments);
    array_free(&info->kernels);
    *info = (ProgramInfo){0};
}

/* The CPU device's table of hooks. */
#include "cpu/device.h"

#include <string.h>

#include "core/target.h"
#include "core/transfer.h"
#include "cpu/launch.h"
#include "cpu/machine.h"
#include "cpu/tiling.h"

static cl_int execute(Device *device, Command *command)
{
    if (command->kind == COMMAND_LAUNCH)
        return cpu_launch(device, &command->launch, event_of(command));
    if (command->kind == COMMAND_COPY)
        transfer_copy(&command->copy, device->traits.compute_units);
    else
        transfer_fill(&command->fill, device->traits.compute_units);
    return CL_COMPLETE;
}

static void *create_globals(Device *device, size_t size, size_t alignment, LoadedCode *initializer)
{
    void *globals = NULL;
    if (posix_memalign(&globals, alignment > DEVICE_ALIGNMENT ? alignment : DEVICE_ALIGNMENT, size))
        return NULL;
    memset(globals, 0, size);
    Launch launch = {
        .range = {1, .global = {1, 1, 1}, .local = {1, 1, 1}},
        .code = initializer,
        .globals = globals,
    };
    if (initializer == NULL || cpu_launch(device, &launch, NULL) == CL_COMPLETE)
        return globals;
    free(globals);
    return NULL;
}

static void free_globals(Device *device, void *globals)
{
    (void)device;
    free(globals);
}

static cl_uint clock_rate(const Device *device)
{
    (void)device;
    return machine_megahertz();
}

static const DeviceHooks hooks = {
    .load_code = cpu_load_code,
    .unload_code = cpu_unload_code,
    .create_globals = create_globals,
    .free_globals = free_globals,
    .choose_local_size = cpu_choose_local_size,
    .execute = execute,
    .clock_rate = clock_rate,
};

Device *cpu_device_create(void)
{
    static Device device;
    object_init(&device.object, OBJECT_DEVICE, NULL);
    device.hooks = &hooks;
    device.root = &device;
    device.target = host_target();
    device.checks = check_level_from_setting();
    machine_describe(&device.target.cpu, &device.traits);
    for (int axis = 0; axis < 3; axis++)
        device.traits.max_group_sides[axis] = device.traits.max_group_size;
    return &device;
}

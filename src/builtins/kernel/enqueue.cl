/* Queues and events on the device. The compiler lowers enqueue_kernel itself. */
#include "builtins/types.h"

#include "abi/service.h"

HELPER long event_call(Service service, DeviceEvent event, ServiceWord value)
{
    EventCall call = {event, value};
    return __cleat_host_call(service, &call);
}

BUILTIN DeviceQueue get_default_queue(void)
{
    return __cleat_host_call(SERVICE_DEFAULT_QUEUE, 0);
}

BUILTIN int enqueue_marker(DeviceQueue queue, uint wait_count, const generic DeviceEvent *wait_list,
                           generic DeviceEvent *event)
{
    EnqueueCall call;
    call.queue = queue;
    call.wait_count = wait_count;
    call.wait_list = (size_t)wait_list;
    call.event_ret = (size_t)event;
    return __cleat_host_call(SERVICE_ENQUEUE_MARKER, &call);
}

BUILTIN DeviceEvent create_user_event(void)
{
    return __cleat_host_call(SERVICE_CREATE_USER_EVENT, 0);
}

BUILTIN void retain_event(DeviceEvent event)
{
    event_call(SERVICE_RETAIN_EVENT, event, 0);
}

BUILTIN void release_event(DeviceEvent event)
{
    event_call(SERVICE_RELEASE_EVENT, event, 0);
}

BUILTIN bool is_valid_event(DeviceEvent event)
{
    return event_call(SERVICE_IS_VALID_EVENT, event, 0) != 0;
}

BUILTIN void set_user_event_status(DeviceEvent event, int status)
{
    event_call(SERVICE_SET_EVENT_STATUS, event, status);
}

BUILTIN void capture_event_profiling_info(DeviceEvent event, clk_profiling_info name,
                                          global void *value)
{
    event_call(SERVICE_CAPTURE_PROFILE, event, (size_t)value);
}

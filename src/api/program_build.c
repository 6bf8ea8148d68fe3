/* Entry points that build, compile and link. Each finishes its work, and calls the application's
 * callback, before it returns: the specification allows that, and the driver needs no thread. */
#include <string.h>

#include "api/answer.h"
#include "api/mimic_limits.h"
#include "core/build_options.h"
#include "core/compiler_pool.h"
#include "core/debug_source.h"
#include "core/program.h"
#include "core/target.h"

typedef void BuildNotify(cl_program program, void *user_data);
typedef struct Order Order;

/* What differs between the three calls. */
typedef struct Operation {
    const char *verb;
    BuildStage stage;
    cl_int bad_options;
    cl_int failure;
    /* Fills in the build for one device. Returns CL_SUCCESS or CL_OUT_OF_HOST_MEMORY. */
    cl_int (*perform)(const Order *order, Build *build);
} Operation;

/* The arguments of one call. */
struct Order {
    const Operation *operation;
    Program *program;
    cl_uint device_count;
    Device *const *devices;
    const char *option_line;
    BuildOptions options;
    BuildNotify *notify;
    void *user_data;
    cl_uint input_count; /* headers to embed, or programs to link */
    Program *const *inputs;
    const char *const *header_names;
};

static cl_int translate_il(const Order *order, Build *build, Request *request)
{
    SpecConstants constants = {0};
    Bytes module = text_bytes(&order->program->spirv);
    if (!mimic_admits_spirv(module, &build->log))
        return CL_SUCCESS;
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    request->kind = REQUEST_IL;
    request->translator = spirv_translator();
    build_options_apply(&order->options, request);
    if (program_copy_specialized(order->program, &constants)) {
        request->inputs.items = &module;
        request->constants.items = constants.items;
        request->constants.count = constants.count;
        status = build_run(build, request);
    }
    array_free(&constants);
    return status;
}

/* Of headers with one name, the first counts. */
static bool list_headers(const Order *order, Request *request)
{
    for (cl_uint index = 0; index < order->input_count; index++) {
        EmbeddedHeader header = {order->header_names[index],
                                 text_bytes(&order->inputs[index]->text)};
        bool is_new = true;
        FOR_EACH (earlier, &request->headers)
            is_new = is_new && strcmp(earlier->name, header.name) != 0;
        if (is_new && !array_try_push(&request->headers, header))
            return false;
    }
    return true;
}

static cl_int translate(const Order *order, Build *build, ModuleType product)
{
    Bytes source = text_bytes(&order->program->text);
    Request request = {.kind = REQUEST_SOURCE, .product = product, .inputs = {&source, 1, 1}};
    if (order->program->origin == FROM_IL)
        return translate_il(order, build, &request);
    request.source_name = "<source>";
    build_options_apply(&order->options, &request);
    if (!mimic_admits_build(&request, order->option_line, &build->log))
        return CL_SUCCESS;
    Text copy = {0};
    if (request.flags & BUILD_DEBUG_INFO) {
        debug_source_keep(source, &copy);
        request.debug_name = text_string(&copy);
    }
    cl_int status =
        list_headers(order, &request) ? build_run(build, &request) : CL_OUT_OF_HOST_MEMORY;
    array_free(&request.headers);
    text_free(&copy);
    mimic_explain_build(build);
    return status;
}

/* A linked program relaxes only what all of its parts did, and keeps any part's precautions. The
 * linker's own options are permissions, which it need not use. */
static cl_int link_modules(Build *build, Build *const *parts, size_t count, ModuleType product)
{
    const uint32_t precautions = BUILD_OPT_DISABLE | BUILD_DEBUG_INFO | BUILD_LINE_TABLES |
                                 BUILD_ARGUMENT_INFO | BUILD_CORRECT_DIVIDE_SQRT;
    Request request = {.kind = REQUEST_LINK, .product = product};
    uint32_t in_all = UINT32_MAX;
    uint32_t in_any = 0;
    bool listed = true;
    for (size_t index = 0; index < count; index++) {
        in_all &= parts[index]->binary.flags;
        in_any |= parts[index]->binary.flags;
        listed = listed && array_try_push(&request.inputs, parts[index]->binary.bitcode);
    }
    request.flags = in_all | (in_any & precautions);
    cl_int status = listed ? build_run(build, &request) : CL_OUT_OF_HOST_MEMORY;
    request_free(&request);
    return status;
}

static cl_int perform_build(const Order *order, Build *build)
{
    Program *program = order->program;
    if (program->origin != FROM_BINARY)
        return translate(order, build, MODULE_EXECUTABLE);

    Build *loaded = program->slots[program_device_index(program, build->device)].loaded;
    if (build_is_linkable(loaded))
        return link_modules(build, &loaded, 1, MODULE_EXECUTABLE);
    const char *problem = NULL;
    cl_int status = build_take_binary(build, text_bytes(&loaded->encoded), &problem);
    if (status == CL_SUCCESS)
        build->status = CL_BUILD_SUCCESS;
    return status;
}

static cl_int perform_compile(const Order *order, Build *build)
{
    return translate(order, build, MODULE_OBJECT);
}

/* The program's object or library for the device, or NULL. The caller releases it. */
static Build *find_part(Program *input, const Device *device)
{
    int index = program_device_index(input, device);
    Build *part = index >= 0 ? program_build_at(input, (size_t)index, NULL) : NULL;
    if (build_is_linkable(part))
        return part;
    build_release(part);
    return NULL;
}

static cl_int perform_link(const Order *order, Build *build)
{
    Build **parts = (Build **)calloc(order->input_count, sizeof(Build *));
    if (parts == NULL)
        return CL_OUT_OF_HOST_MEMORY;
    size_t count = 0;
    for (cl_uint index = 0; index < order->input_count; index++) {
        parts[count] = find_part(order->inputs[index], build->device);
        count += parts[count] != NULL;
    }

    cl_int status = CL_SUCCESS;
    if (count == order->input_count)
        status = link_modules(build, parts, count,
                              order->options.creates_library ? MODULE_LIBRARY : MODULE_EXECUTABLE);
    else if (count == 0)
        build->status = CL_BUILD_NONE;
    else
        text_add(&build->log, "error: an input was built again during the link\n");
    for (size_t index = 0; index < count; index++)
        build_release(parts[index]);
    free((void *)parts);
    return status;
}

static const Operation building = {"build", STAGE_COMPILE, CL_INVALID_BUILD_OPTIONS,
                                   CL_BUILD_PROGRAM_FAILURE, perform_build};
static const Operation compiling = {"compile", STAGE_COMPILE, CL_INVALID_COMPILER_OPTIONS,
                                    CL_COMPILE_PROGRAM_FAILURE, perform_compile};
static const Operation linking = {"link", STAGE_LINK, CL_INVALID_LINKER_OPTIONS,
                                  CL_LINK_PROGRAM_FAILURE, perform_link};

/* Applications look in the log whatever the error was, so bad options make a failed build too. */
static cl_int build_for_device(const Order *order, Device *device, const char *option_problem)
{
    Context *context = order->program->context;
    Build *build = build_create(device, order->option_line);
    cl_int status = build != NULL ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (build != NULL && option_problem != NULL)
        text_format(&build->log, "error: %s\n", option_problem);
    else if (build != NULL)
        status = order->operation->perform(order, build);
    program_finish_build(order->program, device, status == CL_SUCCESS ? build_retain(build) : NULL);

    if (status != CL_SUCCESS)
        status = refuse_no_memory(context);
    else if (build->status == CL_BUILD_ERROR && option_problem == NULL)
        status = refuse(context, order->operation->failure, "the program does not %s:\n%s",
                        order->operation->verb, text_string(&build->log));
    build_release(build);
    return status;
}

static cl_int build_for_devices(const Order *order, const char *option_problem)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint index = 0; index < order->device_count; index++) {
        bool is_repeat = false;
        for (cl_uint earlier = 0; earlier < index; earlier++)
            is_repeat |= order->devices[earlier] == order->devices[index];
        cl_int result =
            is_repeat ? CL_SUCCESS : build_for_device(order, order->devices[index], option_problem);
        if (status == CL_SUCCESS)
            status = result;
    }
    return status;
}

static cl_int carry_out(Order *order)
{
    const Operation *operation = order->operation;
    Program *program = order->program;
    if (order->devices == NULL) {
        order->devices = program->devices;
        order->device_count = program->device_count;
    }
    cl_int status = program_begin_build(program, order->device_count, order->devices);
    if (status != CL_SUCCESS)
        return status;

    Text problem = {0};
    bool understood =
        build_options_parse(order->option_line, operation->stage, &order->options, &problem);
    status = build_for_devices(order, understood ? NULL : text_string(&problem));
    if (problem.failed)
        status = refuse_no_memory(program->context);
    else if (!understood)
        status = refuse(program->context, operation->bad_options, "%s", text_string(&problem));
    build_options_free(&order->options);
    text_free(&problem);

    if (order->notify != NULL && (status == CL_SUCCESS || status == operation->failure))
        order->notify(program, order->user_data);
    return status;
}

/* `program` is NULL for a link, whose devices come from the context. */
static cl_int check_common(Context *context, const Order *order)
{
    const Program *program = order->program;
    if ((order->devices == NULL) != (order->device_count == 0))
        return refuse(context, CL_INVALID_VALUE, "num_devices is %u, but device_list is %s",
                      order->device_count, order->devices == NULL ? "NULL" : "not NULL");
    if (order->notify == NULL && order->user_data != NULL)
        return refuse(context, CL_INVALID_VALUE, "user_data is given without pfn_notify");
    for (cl_uint index = 0; order->devices != NULL && index < order->device_count; index++) {
        const Device *device = order->devices[index];
        if ((program != NULL ? program_device_index(program, device)
                             : context_device_index(context, device)) < 0)
            return refuse(context, CL_INVALID_DEVICE,
                          "device_list[%u] is not one of the %s devices", index,
                          program != NULL ? "program's" : "context's");
    }
    return CL_SUCCESS;
}

static cl_int check_input(Context *context, const Program *input)
{
    if (!object_is(input, OBJECT_PROGRAM))
        return refuse_argument(context, input, OBJECT_PROGRAM);
    if (input->context != context)
        return refuse(context, CL_INVALID_CONTEXT, "an input program belongs to another context");
    return CL_SUCCESS;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, BuildNotify *pfn_notify, void *user_data)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return refuse_handle(program, OBJECT_PROGRAM);
    Order order = {&building,
                   program,
                   num_devices,
                   device_list,
                   options,
                   .notify = pfn_notify,
                   .user_data = user_data};
    cl_int status = check_common(program->context, &order);
    if (status != CL_SUCCESS)
        return status;
    if (program->origin == FROM_LINK)
        return refuse(program->context, CL_INVALID_OPERATION,
                      "a program from clLinkProgram cannot be built again");
    return carry_out(&order);
}

static cl_int check_headers(Context *context, const Order *order)
{
    bool has_headers = order->input_count > 0;
    if (has_headers != (order->inputs != NULL) || has_headers != (order->header_names != NULL))
        return refuse(context, CL_INVALID_VALUE,
                      "num_input_headers is %u, so input_headers and header_include_names must "
                      "both be %s",
                      order->input_count, has_headers ? "given" : "NULL");
    for (cl_uint index = 0; index < order->input_count; index++) {
        cl_int status = check_input(context, order->inputs[index]);
        if (status != CL_SUCCESS)
            return status;
        if (order->header_names[index] == NULL)
            return refuse(context, CL_INVALID_VALUE, "header_include_names[%u] is NULL", index);
        if (order->inputs[index]->origin != FROM_SOURCE)
            return refuse(context, CL_INVALID_OPERATION, "input_headers[%u] has no source", index);
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        BuildNotify *pfn_notify, void *user_data)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return refuse_handle(program, OBJECT_PROGRAM);
    Order order = {&compiling,
                   program,
                   num_devices,
                   device_list,
                   options,
                   .notify = pfn_notify,
                   .user_data = user_data,
                   .input_count = num_input_headers,
                   .inputs = input_headers,
                   .header_names = header_include_names};
    cl_int status = check_common(program->context, &order);
    if (status == CL_SUCCESS && program->origin != FROM_IL)
        status = check_headers(program->context, &order);
    if (status != CL_SUCCESS)
        return status;
    if (program->origin != FROM_SOURCE && program->origin != FROM_IL)
        return refuse(program->context, CL_INVALID_OPERATION,
                      "the program has no source or SPIR-V to compile");
    return carry_out(&order);
}

/* For each device, all inputs must have something to link or none may. Some device must have all.
 */
static cl_int check_parts(const Order *order)
{
    const Program *program = order->program;
    bool has_work = false;
    for (cl_uint place = 0; place < program->device_count; place++) {
        cl_uint count = 0;
        for (cl_uint index = 0; index < order->input_count; index++) {
            Build *part = find_part(order->inputs[index], program->devices[place]);
            count += part != NULL;
            build_release(part);
        }
        if (count != 0 && count != order->input_count)
            return refuse(program->context, CL_INVALID_OPERATION,
                          "only %u of the %u inputs are compiled objects or libraries", count,
                          order->input_count);
        has_work |= count != 0;
    }
    if (!has_work)
        return refuse(program->context, CL_INVALID_OPERATION,
                      "no input is a compiled object or a library");
    return CL_SUCCESS;
}

static cl_int link_programs(Context *context, Order *order)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return refuse_handle(context, OBJECT_CONTEXT);
    cl_int status = check_common(context, order);
    if (status == CL_SUCCESS && (order->input_count == 0 || order->inputs == NULL))
        status = refuse(context, CL_INVALID_VALUE, "input_programs is NULL or empty");
    for (cl_uint index = 0; status == CL_SUCCESS && index < order->input_count; index++)
        status = check_input(context, order->inputs[index]);
    if (status != CL_SUCCESS)
        return status;

    order->program = program_create(context, FROM_LINK, order->device_count, order->devices);
    if (order->program == NULL)
        return refuse_no_memory(context);
    status = check_parts(order);
    return status == CL_SUCCESS ? carry_out(order) : status;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, BuildNotify *pfn_notify, void *user_data,
                         cl_int *errcode_ret)
{
    Order order = {&linking,
                   NULL,
                   num_devices,
                   device_list,
                   options,
                   .notify = pfn_notify,
                   .user_data = user_data,
                   .input_count = num_input_programs,
                   .inputs = input_programs};
    cl_int status = link_programs(context, &order);
    if (errcode_ret != NULL)
        *errcode_ret = status;
    /* A link that began gives a program even if it failed, so that its log can be read. */
    if (status == CL_SUCCESS || status == CL_LINK_PROGRAM_FAILURE)
        return order.program;
    object_release(order.program);
    return NULL;
}

cl_int clUnloadCompiler(void)
{
    compiler_pool_unload();
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    if (!object_is(platform, OBJECT_PLATFORM))
        return refuse_handle(platform, OBJECT_PLATFORM);
    return clUnloadCompiler();
}

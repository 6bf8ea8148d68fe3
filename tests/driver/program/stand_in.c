/* The test's side of the stand-in compiler. */
#include "driver/program/stand_in.h"

#include <stdio.h>
#include <unistd.h>

#include "compile_client/cache_folder.h"
#include "os/file.h"

static const char *path_of(const char *file)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("CLEAT_STAND_IN_FOLDER"), file);
    return path;
}

void stand_in_set(const char *file, bool exists)
{
    if (!exists) {
        unlink(path_of(file));
        return;
    }
    FILE *stream = fopen(path_of(file), "w");
    assert_non_null(stream);
    fclose(stream);
}

int stand_in_reset(void **state)
{
    (void)state;
    CacheFolder folder;
    assert_true(cache_folder_open(&folder, true));
    cache_folder_trim(&folder, 0);
    cache_folder_close(&folder);
    stand_in_set(STAND_IN_LOG, false);
    stand_in_set(STAND_IN_GATE, false);
    stand_in_set(STAND_IN_FAULT, false);
    return 0;
}

const char *stand_in_requests(void)
{
    static Text log;
    text_truncate(&log, 0);
    file_read(path_of(STAND_IN_LOG), 1 << 16, &log);
    stand_in_set(STAND_IN_LOG, false);
    return text_string(&log);
}

static cl_uint references_of(cl_device_id device)
{
    cl_uint count = 0;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

Rig rig_open(const char *source, const char *options, cl_uint threads)
{
    Rig rig = {0};
    cl_int status = CL_SUCCESS;
    if (threads == 0)
        assert_ok(clGetDeviceInfo(fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof threads,
                                  &threads, NULL));
    const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS,
                                                   (cl_device_partition_property)threads,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    assert_ok(clCreateSubDevices(fixture.device, counts, 1, &rig.device, NULL));
    rig.context = clCreateContext(NULL, 1, &rig.device, NULL, NULL, &status);
    assert_ok(status);
    rig.queue = clCreateCommandQueueWithProperties(rig.context, rig.device, NULL, &status);
    assert_ok(status);
    rig.program = clCreateProgramWithSource(rig.context, 1, &source, NULL, &status);
    assert_ok(clBuildProgram(rig.program, 0, NULL, options, NULL, NULL));
    rig.kernel = kernel_of(rig.program, "k");
    rig.device_references = references_of(rig.device);
    return rig;
}

void rig_close(const Rig *rig)
{
    clReleaseKernel(rig->kernel);
    clReleaseProgram(rig->program);
    clReleaseCommandQueue(rig->queue);
    clReleaseContext(rig->context);
    clReleaseDevice(rig->device);
}

void rig_settle(const Rig *rig)
{
    for (int look = 0; look < 60 * 1000 && references_of(rig->device) > rig->device_references;
         look++)
        usleep(1000);
    assert_int_equal(references_of(rig->device), rig->device_references);
}

void rig_run(const Rig *rig, size_t global, size_t local)
{
    assert_ok(clEnqueueNDRangeKernel(rig->queue, rig->kernel, 1, NULL, &global,
                                     local != 0 ? &local : NULL, 0, NULL, NULL));
    assert_ok(clFinish(rig->queue));
}

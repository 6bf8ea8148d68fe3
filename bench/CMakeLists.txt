# The yardstick measures any OpenCL implementation, so it uses nothing from src/.
file(GLOB sources CONFIGURE_DEPENDS harness/*.c workloads/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
add_executable(yardstick ${sources})
cleat_embed_kernels(yardstick workload.h ${kernels})
set_target_properties(yardstick PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(yardstick PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(yardstick PRIVATE harness)
target_link_libraries(yardstick PRIVATE OpenCL m)

# C11 mode forbids fusing a multiply and an add, which is what the probe measures.
set_source_files_properties(harness/peak.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

foreach(name sub_groups host_costs)
    add_executable(gpu_${name} gpu/${name}.c harness/device.c harness/random.c harness/system.c)
    set_target_properties(gpu_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_definitions(gpu_${name} PRIVATE CL_TARGET_OPENCL_VERSION=120)
    target_include_directories(gpu_${name} PRIVATE harness)
    target_link_libraries(gpu_${name} PRIVATE OpenCL)
endforeach()

# A sample is NAME.c and NAME.cl. It is an ordinary OpenCL program and uses nothing from src/.
add_library(sample_common STATIC common/devices.c common/options.c common/sample.c)
target_compile_definitions(sample_common PUBLIC
    CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_include_directories(sample_common PUBLIC .)
target_link_libraries(sample_common PUBLIC OpenCL m)

file(GLOB kernels CONFIGURE_DEPENDS *.cl)
foreach(kernel ${kernels})
    get_filename_component(name ${kernel} NAME_WE)
    add_executable(${name} ${name}.c)
    cleat_embed_kernels(${name} common/sample.h ${kernel})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE sample_common)
endforeach()

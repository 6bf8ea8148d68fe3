# A sample is NAME.c and NAME.cl. It is an ordinary OpenCL program and uses nothing from src/.
add_library(sample_common STATIC common/devices.c common/options.c common/sample.c)
target_compile_definitions(sample_common PUBLIC
    CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_include_directories(sample_common PUBLIC .)
target_link_libraries(sample_common PUBLIC OpenCL m)
add_custom_target(samples)

# add_sample(NAME [LIBRARY...])
function(add_sample name)
    add_executable(${name} ${name}.c)
    cleat_embed_kernels(${name} common/sample.h ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cl)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE ${ARGN} sample_common)
    add_dependencies(samples ${name})
endfunction()

foreach(name vector-add reduction matrix-multiply n-body svm-tree simple-pipe device-enqueue)
    add_sample(${name})
endforeach()

find_library(PNG_LIBRARY png)
if(PNG_LIBRARY)
    add_library(sample_picture STATIC common/picture.c)
    target_link_libraries(sample_picture PUBLIC sample_common ${PNG_LIBRARY})
    add_sample(mandelbrot sample_picture)
    add_sample(image-filter sample_picture)
else()
    message(STATUS "Without libpng, the samples mandelbrot and image-filter are left out")
endif()

# Debian's Open MPI cannot be installed for two architectures at once.
if(NOT CLEAT_PREBUILT)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(OPEN_MPI QUIET IMPORTED_TARGET ompi-c)
endif()
if(OPEN_MPI_FOUND)
    add_sample(mpi-primes PkgConfig::OPEN_MPI)
else()
    message(STATUS "Without Open MPI, the sample mpi-primes is left out")
endif()

# Users build the template themselves. This keeps it free of warnings.
add_library(sample_template OBJECT template/program.c)

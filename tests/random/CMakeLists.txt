add_executable(random_runner runner.c reference.c)
# The plain C kernels call back into the runner.
set_target_properties(random_runner PROPERTIES
    OUTPUT_NAME runner RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    ENABLE_EXPORTS ON C_VISIBILITY_PRESET default)
target_link_libraries(random_runner PRIVATE OpenCL ${CMAKE_DL_LIBS})

# cleat_embed_kernels(TARGET HEADER FILE.cl...) puts kernel sources into a program, so that it needs
# no other file at run time. HEADER declares `const KernelSource kernel_sources[]`, whose rows are a
# file's name without its suffix and its text, and then two NULLs.
function(cleat_embed_kernels target header)
    set(rows "")
    foreach(kernel ${ARGN})
        get_filename_component(name ${kernel} NAME_WE)
        file(READ ${kernel} bytes HEX)
        string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
        string(APPEND rows "    {\"${name}\", \"${bytes}\"},\n")
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})

    set(table ${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels.c)
    file(CONFIGURE OUTPUT ${table} @ONLY CONTENT [[
#include "@header@"
const KernelSource kernel_sources[] = {
@rows@    {NULL, NULL}};
]])
    target_sources(${target} PRIVATE ${table})
endfunction()

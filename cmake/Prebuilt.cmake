# The 32-bit and sanitizer builds have no compiler of their own. They link to the one in the build
# that CLEAT_PREBUILT names, from the place where their driver looks for it.
set(compiler ${CLEAT_PREBUILT}/lib/cleat/cleat-compiler)
if(NOT IS_ABSOLUTE ${compiler} OR NOT EXISTS ${compiler})
    message(FATAL_ERROR "CLEAT_PREBUILT must be the absolute path of a finished build")
endif()
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK ${compiler} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cleat-compiler SYMBOLIC)
add_executable(cleat_compiler IMPORTED GLOBAL)
set_target_properties(cleat_compiler PROPERTIES IMPORTED_LOCATION ${compiler})

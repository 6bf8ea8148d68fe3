file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cleat_abi STATIC ${sources})
target_link_libraries(cleat_abi PUBLIC cleat_base)

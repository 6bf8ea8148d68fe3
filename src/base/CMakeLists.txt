file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cleat_base STATIC ${sources})

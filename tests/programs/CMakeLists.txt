cleat_test_program(options LIBRARIES cleat_core)
cleat_test_program(encodings LIBRARIES cleat_core)

if(NOT CLEAT_PREBUILT)
    set(page ${PROJECT_SOURCE_DIR}/docs/settings.md)
    add_executable(programs_settings_page settings_page.c)
    set_target_properties(programs_settings_page PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(programs_settings_page PRIVATE cleat_base)
    add_custom_target(settings_page COMMAND programs_settings_page --write ${page})
    cleat_test(settings_page COMMAND programs_settings_page --check ${page})

    add_subdirectory(fuzz)
endif()

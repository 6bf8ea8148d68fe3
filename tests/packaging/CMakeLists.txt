foreach(name install packages help)
    cleat_test(${name} COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py
        ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/packaging:${PROJECT_SOURCE_DIR}/packaging/help)
endforeach()
# Each installation rewrites a list of its files in the build folder.
set_tests_properties(packaging.install packaging.packages PROPERTIES RESOURCE_LOCK manifest)

# Each folder tests one part of the product and registers its own tests.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(FILTER suites INCLUDE REGEX /)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
list(FILTER suites EXCLUDE REGEX "/fuzz$")
if(CLEAT_PREBUILT)
    # What runs on the driver, without the command or the compiler's parts.
    list(FILTER suites INCLUDE REGEX
        "^(support|samples|base|os|abi|compile_client|driver.*|language|random|compiler/vectorizer.*)$")
    if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
        list(FILTER suites EXCLUDE REGEX "/gpu")
    endif()
endif()
foreach(suite ${suites})
    add_subdirectory(${suite})
endforeach()

# Cuts the functions that math/borrowed.cl uses out of libclc, and makes them SPIR's.
#
#   cmake -DOPT=opt -DLIBCLC=nvptx64--.bc -DOUTPUT=libclc.ll -P borrow.cmake

# Each name, and the mangled parameters of its overloads.
set(borrowed lgamma_r:fPi:dPi)

function(mangle result name parameters)
    string(LENGTH ${name} length)
    set(${result} _Z${length}${name}${parameters} PARENT_SCOPE)
endfunction()

foreach(row ${borrowed})
    string(REPLACE ":" ";" overloads ${row})
    list(POP_FRONT overloads name)
    foreach(parameters ${overloads})
        mangle(symbol ${name} ${parameters})
        mangle(renamed_${symbol} __libclc_${name} ${parameters})
        list(APPEND symbols ${symbol})
    endforeach()
endforeach()

list(JOIN symbols "," kept)
execute_process(
    COMMAND ${OPT} -S -passes=internalize,globaldce -internalize-public-api-list=${kept} ${LIBCLC}
    OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)

foreach(symbol ${symbols})
    string(REPLACE "@${symbol}(" "@${renamed_${symbol}}(" text "${text}")
endforeach()

# NVPTX's constant address space is SPIR's generic one. Module flags must not reach a program, and
# neither must hints that its vectorizer would have to understand.
string(REPLACE "addrspace(4)" "addrspace(2)" text "${text}")
string(REGEX REPLACE "\n(target |![a-z])[^\n]*" "" text "${text}")
string(REGEX REPLACE "\n +(tail )?call void @llvm.(lifetime|assume)[^\n]*" "" text "${text}")
string(REGEX REPLACE ", !(tbaa|fpmath) ![0-9]+" "" text "${text}")
file(WRITE ${OUTPUT} "${text}")

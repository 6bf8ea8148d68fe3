# The clients are run by their scripts, not by CTest: each needs an application installed. They
# compile the witness themselves; this target only puts it before the compiler's warnings and lint.
add_library(clients_witness OBJECT witness.c)

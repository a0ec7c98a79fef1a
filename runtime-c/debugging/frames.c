// Two things about code and stacks that Go cannot say.
#include "system/os.h"

// The linker defines these for a section whose name is an identifier.
extern const char __start_fv_funcs[], __stop_fv_funcs[], __start_fv_roots[], __stop_fv_roots[];

const void *fv_function_table(void) { return __start_fv_funcs; }
size_t fv_function_table_size(void) { return __stop_fv_funcs - __start_fv_funcs; }
const void *fv_root_table(void) { return __start_fv_roots; }
size_t fv_root_table_size(void) { return __stop_fv_roots - __start_fv_roots; }

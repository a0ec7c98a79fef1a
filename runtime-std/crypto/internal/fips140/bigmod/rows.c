// One row of a multiplication, z += y * m, for the sizes of RSA's moduli.

#include "words.h"

uint64_t fv_bigmod_row1024(uint64_t *z, const uint64_t *y, uint64_t m) { return add_product_run(16, z, z, y, m, 0); }
uint64_t fv_bigmod_row1536(uint64_t *z, const uint64_t *y, uint64_t m) { return add_product_run(24, z, z, y, m, 0); }
uint64_t fv_bigmod_row2048(uint64_t *z, const uint64_t *y, uint64_t m) { return add_product_run(32, z, z, y, m, 0); }

// Galois/Counter Mode (NIST SP 800-38D). The cipher and the hash use different units of the processor, so the main loop
// hashes one block of ciphertext during each of the first eight rounds.

#include "aes.h"
#include "ghash.h"

#define GROUP_BYTES (16 * GROUP)

// kernel.go has the same record. The counter and the hash have their bytes reversed.
typedef struct {
  const stored *keys;
  size_t rounds;
  const power *powers;
  stored counter, hash, tag_mask;
} message;

// Only the lowest 32 bits count.
INLINE vector advance(vector counter, uint32_t n) { return (vector)((quarters)counter + (quarters){n}); }

INLINE vector absorb_lengths(const message *m, uint64_t first_bytes, uint64_t second_bytes) {
  product sum = {0};
  accumulate(&sum, m->hash ^ (vector){8 * second_bytes, 8 * first_bytes}, &m->powers[0]);
  return reduce(sum);
}

void fv_gcm_prepare(power *powers, const stored *keys, size_t rounds) {
  fill_powers(powers, encrypt((vector){0}, keys, rounds));
}

void fv_gcm_absorb(message *m, const uint8_t *p, size_t n) { m->hash = absorb(m->hash, m->powers, p, n); }

// A nonce of any length but 12 must have been absorbed.
void fv_gcm_start(message *m, const uint8_t *nonce, size_t n) {
  vector counter;
  if (n == 12) {
    uint64_t head;
    uint32_t tail;
    __builtin_memcpy(&head, nonce, 8);
    __builtin_memcpy(&tail, nonce + 8, 4);
    counter = reverse_bytes((vector){head, tail | UINT64_C(1) << 56});
  } else {
    counter = absorb_lengths(m, 0, n);
  }
  m->tag_mask = encrypt(reverse_bytes(counter), m->keys, m->rounds);
  m->counter = advance(counter, 1);
  m->hash = (vector){0};
}

void fv_gcm_tag(const message *m, stored *tag, uint64_t data_bytes, uint64_t text_bytes) {
  *tag = reverse_bytes(absorb_lengths(m, data_bytes, text_bytes)) ^ m->tag_mask;
}

// Adds the key stream to whole groups, and meanwhile hashes as many at `hashed`, each before it could be overwritten.
static void crypt_and_absorb(message *m, stored *to, const stored *from, const stored *hashed, size_t groups) {
  const stored *keys = m->keys;
  for (; groups > 0; groups--, to += GROUP, from += GROUP, hashed += GROUP) {
    vector blocks[GROUP], counter = m->counter;
    UNROLLED for (int i = 0; i < GROUP; i++) {
      blocks[i] = begin(reverse_bytes(counter), keys);
      counter = advance(counter, 1);
    }
    m->counter = counter;
    product sum = {0};
    // The first block comes last, since only it waits for the previous group's hash.
    UNROLLED for (int i = 0; i < GROUP; i++) {
      round_all(blocks, GROUP, keys, i + 1);
      vector v = reverse_bytes(hashed[GROUP - 1 - i]);
      accumulate(&sum, i == GROUP - 1 ? v ^ m->hash : v, &m->powers[i]);
    }
    m->hash = reduce(sum);
    finish_all(blocks, GROUP, keys, m->rounds);
    UNROLLED for (int i = 0; i < GROUP; i++) to[i] = from[i] ^ blocks[i];
  }
}

// Adds the key stream to n bytes, without hashing.
static void crypt(message *m, uint8_t *to, const uint8_t *from, size_t n) {
  enum { AT_ONCE = 4 };
  while (n > 0) {
    vector blocks[AT_ONCE], counter = m->counter;
    UNROLLED for (int i = 0; i < AT_ONCE; i++) blocks[i] = reverse_bytes(advance(counter, i));
    m->counter = advance(counter, AT_ONCE);
    encrypt_all(blocks, AT_ONCE, m->keys, m->rounds);
    UNROLLED for (int i = 0; i < AT_ONCE; i++) {
      if (n < 16) {
        vector last = blocks[i];
        for (size_t j = 0; j < n; j++) to[j] = from[j] ^ ((const uint8_t *)&last)[j];
        return;
      }
      store(to, load(from) ^ blocks[i]);
      to += 16, from += 16, n -= 16;
    }
  }
}

// In both directions, only a message's last call may have a length that is not a multiple of GROUP_BYTES.

// The hash runs one group behind the cipher, whose output it needs.
void fv_gcm_encrypt(message *m, uint8_t *to, const uint8_t *from, size_t n) {
  size_t done = 0, hashed = 0;
  if (n >= 2 * GROUP_BYTES) {
    done = n - n % GROUP_BYTES, hashed = done - GROUP_BYTES;
    crypt(m, to, from, GROUP_BYTES);
    crypt_and_absorb(m, (stored *)to + GROUP, (const stored *)from + GROUP, (stored *)to, hashed / GROUP_BYTES);
  }
  crypt(m, to + done, from + done, n - done);
  fv_gcm_absorb(m, to + hashed, n - hashed);
}

void fv_gcm_decrypt(message *m, uint8_t *to, const uint8_t *from, size_t n) {
  size_t done = n - n % GROUP_BYTES;
  if (done > 0) crypt_and_absorb(m, (stored *)to, (const stored *)from, (const stored *)from, done / GROUP_BYTES);
  fv_gcm_absorb(m, from + done, n - done);
  crypt(m, to + done, from + done, n - done);
}

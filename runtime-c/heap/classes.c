// Gives equal object shapes one class, and equal run-time types one layout. Both last for ever, and the Go
// side caches the answers.
#include "heap.h"

enum { BUCKET_BITS = 10 };
// When the table is nearly full, new shapes share the classes that treat every word as a possible pointer.
enum { RESERVED_CLASSES = 320 };

// Each processor may hold a span of each class, which takes memory and time in a pause. Beyond so many, a shape shares a
// class that describes each object, until one epoch sees so many bytes of it for each processor.
#ifdef PERTURBED
enum { FREE_SPANS = 64, COMMON_BYTES = 1 << 10 };
#else
enum { FREE_SPANS = 2048, COMMON_BYTES = 16 << 10 };
#endif

struct interned {
  struct layout layout;
  struct interned *collision;
  uint64_t mask[];
};

struct class fv_classes[MAX_CLASSES];
size_t fv_class_count;

static struct class *class_buckets[1 << BUCKET_BITS];
static struct interned *layout_buckets[1 << BUCKET_BITS];

static uint64_t mix(uint64_t hash, uint64_t word) { return (hash * 31 + word) * 0x9e3779b97f4a7c15; }
static size_t bucket(uint64_t hash) { return hash >> (64 - BUCKET_BITS); }

// The pointers among the first words, at most 64, of an array of objects with this layout.
uint64_t fv_repeat_mask(const struct layout *layout, size_t words) {
  uint64_t mask = layout->mask[0];
  for (size_t covered = layout->stride / WORD; covered < words; covered *= 2) mask |= mask << covered;
  return mask & low_bits(words);
}

static struct class *find_class(size_t size, uint64_t mask, bool described) {
  struct class **head = &class_buckets[bucket(mix(size, mask))];
  for (struct class *c = *head; c; c = c->collision)
    if (c->size == size && c->mask == mask && c->described == described) return c;
  if (mask && fv_class_count >= MAX_CLASSES - RESERVED_CLASSES && mask != low_bits(size / WORD))
    return find_class(size, low_bits(size / WORD), false);
  struct class *c = &fv_classes[fv_class_count++];
  *c = (struct class){.size = size, .mask = mask, .described = described, .collision = *head};
  return *head = c;
}

static size_t handle_of(const struct class *c) { return offsetof(struct cache, runs) + (c - fv_classes) * sizeof(struct run); }

// The class for slots of the given size that are filled with objects of this layout, which may be null.
size_t fv_class_handle(size_t size, const struct layout *layout, size_t processors) {
  bool pointers = layout && layout->pointer_words;
  bool described = pointers && size > MAX_MASKED_SIZE;
  uint64_t mask = pointers && !described ? fv_repeat_mask(layout, size / WORD) : 0;
  fv_lock(&fv_heap_lock);
  size_t known = fv_class_count;
  struct class *c = find_class(size, mask, described);
  if (fv_class_count > known && mask && size > WORD && known * processors > FREE_SPANS) c->shared = find_class(size, 0, true);
  fv_unlock(&fv_heap_lock);
  return handle_of(c);
}

// The class to allocate one object from: this one, once its shape is common. The count need not be exact.
size_t fv_usual_handle(size_t handle, size_t processors) {
  struct class *c = &fv_classes[class_index(handle)], *shared = fv_load(&c->shared);
  if (!shared) return handle;
  uint32_t asked = fv_load(&c->asked_in) == fv_heap.epoch ? fv_load(&c->asked) + 1 : 1;
  fv_store(&c->asked_in, fv_heap.epoch);
  fv_store(&c->asked, asked);
  if (asked * c->size >= COMMON_BYTES * processors) fv_store(&c->shared, NULL);
  return handle_of(shared);
}

// Word i of a type descriptor's mask, which is neither aligned nor padded.
static uint64_t mask_word(const uint8_t *mask, size_t bits, size_t i) {
  size_t left = fv_min(bits - i * 64, 64);
  uint64_t word = 0;
  for (size_t byte = 0; byte * 8 < left; byte++) word |= (uint64_t)mask[i * 8 + byte] << byte * 8;
  return word & low_bits(left);
}

static bool describes(const struct layout *layout, size_t size, size_t pointer_words, const uint8_t *mask) {
  if (layout->size != size || layout->pointer_words != pointer_words) return false;
  for (size_t i = 0; i * 64 < pointer_words; i++)
    if (layout->mask[i] != mask_word(mask, pointer_words, i)) return false;
  return true;
}

// Copies the mask, since the descriptors that reflect makes can be collected before their objects.
struct layout *fv_intern_layout(size_t size, size_t pointer_words, const uint8_t *mask) {
  size_t words = (pointer_words + 63) / 64;
  uint64_t hash = mix(0, size);
  for (size_t i = 0; i < words; i++) hash = mix(hash, mask_word(mask, pointer_words, i));

  fv_lock(&fv_heap_lock);
  struct interned **head = &layout_buckets[bucket(hash)], *found = *head;
  while (found && !describes(&found->layout, size, pointer_words, mask)) found = found->collision;
  if (!found) {
    found = fv_permanent(sizeof *found + words * WORD);
    found->layout = (struct layout){.size = size, .stride = size, .pointer_words = pointer_words, .mask = found->mask};
    for (size_t i = 0; i < words; i++) found->mask[i] = mask_word(mask, pointer_words, i);
    found->collision = *head;
    *head = found;
  }
  fv_unlock(&fv_heap_lock);
  return &found->layout;
}

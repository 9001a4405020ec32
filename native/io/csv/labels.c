#include "io/csv/labels.h"

#include "core/integers.h"
#include "core/interrupt.h"

enum { FIRST_SLOTS = 1024, CACHED_SLOTS = 1 << 14, BATCH = 256 };

typedef struct {
  uint32_t hash;
  int32_t code; // 0 if the slot is free
} slot;

typedef struct {
  accel_array *memory;
  slot *slots;
  int64_t size, count;
  csv_label *labels;
} label_table;

HOT bool is_far(const csv_label *label) {
  return label->bytes[LABEL_LAST] == LABEL_IS_FAR;
}

HOT uint64_t fold(uint64_t a, uint64_t b) {
  u128 product = (u128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

HOT uint64_t mix(uint64_t hash, bytes16 bytes) {
  return fold(half_of(bytes, 0) ^ UINT64_C(0x9E3779B97F4A7C15), half_of(bytes, 1) ^ hash);
}

HOT uint32_t hash_of(const csv_label *label) {
  uint64_t hash = UINT64_C(0xC2B2AE3D27D4EB4F);
  bytes16 last = label->bytes;
  if (is_far(label)) {
    const char *at = label->far.begin, *end = at + far_length(label) - 16;
    for (hash += far_length(label); at < end; at += 16) hash = mix(hash, load_bytes(at));
    last = load_bytes(end);
  }
  return (uint32_t)(mix(hash, last) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

HOT bool same_text(const csv_label *a, const csv_label *b) {
  if (half_of(a->bytes, 1) != half_of(b->bytes, 1)) return false;
  if (!is_far(a)) return half_of(a->bytes, 0) == half_of(b->bytes, 0);
  return memcmp(a->far.begin, b->far.begin, far_length(a)) == 0;
}

static accel_status grow(label_table *table) {
  int64_t size = table->size ? 4 * table->size : FIRST_SLOTS;
  accel_array larger;
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_I64, size, &larger));
  slot *slots = memset(accel_array_data(&larger), 0, (size_t)size * sizeof(slot));
  for (int64_t i = 0; i < table->size; i++) {
    if (!table->slots[i].code) continue;
    int64_t at = table->slots[i].hash & (size - 1);
    while (slots[at].code) at = (at + 1) & (size - 1);
    slots[at] = table->slots[i];
  }
  accel_array_release(table->memory);
  *table->memory = larger;
  table->slots = slots;
  table->size = size;
  return ACCEL_OK;
}

HOT int32_t find_or_add(label_table *table, const csv_label *label, uint32_t hash) {
  for (int64_t at = hash;; at++) {
    slot *found = &table->slots[at & (table->size - 1)];
    if (!found->code) {
      table->labels[table->count++] = *label;
      *found = (slot){hash, (int32_t)table->count};
      return found->code;
    }
    if (found->hash == hash && same_text(&table->labels[found->code - 1], label))
      return found->code;
  }
}

// Each step runs over a batch, so that the misses in the cache overlap.
accel_status csv_number_labels(csv_label *labels, int64_t rows, int32_t *codes, int64_t *count) {
  ACCEL_SCOPED_ARRAY(memory);
  label_table table = {.memory = &memory, .labels = labels};
  for (int64_t first = 0; first < rows; first += BATCH) {
    ACCEL_TRY(accel_check_interrupt());
    if (table.count > INT32_MAX - BATCH) return ACCEL_INVALID;
    if (table.size == 0 || 3 * table.count > table.size) ACCEL_TRY(grow(&table));
    const csv_label *batch = labels + first;
    int64_t length = accel_min(BATCH, rows - first);
    uint32_t hashes[BATCH];
    for (int64_t i = 0; i < length; i++)
      if (is_far(&batch[i])) __builtin_prefetch(batch[i].far.begin);
    for (int64_t i = 0; i < length; i++) {
      hashes[i] = hash_of(&batch[i]);
      __builtin_prefetch(&table.slots[hashes[i] & (table.size - 1)]);
    }
    for (int64_t i = 0; i < length && table.size > CACHED_SLOTS; i++)
      __builtin_prefetch(&labels[accel_max(table.slots[hashes[i] & (table.size - 1)].code - 1, 0)]);
    for (int64_t i = 0; i < length; i++)
      codes[first + i] = find_or_add(&table, &batch[i], hashes[i]);
  }
  *count = table.count;
  return ACCEL_OK;
}

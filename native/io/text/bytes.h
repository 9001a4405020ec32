// Looking at text several bytes at a time.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define HOT static inline __attribute__((always_inline))
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

__extension__ typedef unsigned __int128 u128;
typedef signed char bytes16 __attribute__((vector_size(16))); // a comparison gives -1 or 0

typedef struct {
  const char *begin, *end;
} text_span;

// The first byte is the lowest.
HOT uint64_t load_word(const void *from) {
  uint64_t word;
  memcpy(&word, from, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  word = __builtin_bswap64(word);
#endif
  return word;
}

HOT bytes16 load_bytes(const char *from) {
  bytes16 bytes;
  memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

HOT uint64_t half_of(bytes16 bytes, int half) {
  return load_word((const char *)&bytes + 8 * half);
}

HOT bool is_digit(char c) {
  return (unsigned char)(c - '0') < 10;
}

HOT bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

HOT bool is_space(char c) {
  return c == ' ' || c == '\t';
}

HOT char lower_case(char c) {
  return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

HOT text_span span_trimmed(text_span span) {
  while (span.begin < span.end && is_space(*span.begin)) span.begin++;
  while (span.begin < span.end && is_space(span.end[-1])) span.end--;
  return span;
}

// Moves past `word`, which is in lower case, if the span starts with it in any case.
static inline bool span_take(text_span *span, const char *word) {
  const char *at = span->begin;
  for (; *word; word++, at++)
    if (at == span->end || lower_case(*at) != *word) return false;
  span->begin = at;
  return true;
}

static inline bool span_is(text_span span, const char *word) {
  return span_take(&span, word) && span.begin == span.end;
}

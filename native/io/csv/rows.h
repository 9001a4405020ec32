// Parsing one chunk, row by row wherever grid.h cannot.
#pragma once

#include "io/csv/chunks.h"
#include "io/csv/values.h"
#include "io/text/plain.h"

typedef struct {
  const csv_block *block;
  const csv_target *targets; // one for each column, as are the findings, which start zeroed
  csv_findings *findings;
  csv_chunk *chunk;
  void *scratch; // of GRID_BYTES
} csv_parser;

// Stores the chunk's rows from its `first_row` on, and sets its `rows` or its flaw.
void csv_parse_chunk(const csv_parser *self);

// Stores the cell at `at`, whatever it is. Gives its end, or NULL after a flaw.
const char *csv_parse_cell(const csv_parser *self, int64_t column, const char *at,
                           const char *row_start, int64_t row);

// The end of the plain number at `at`, now stored, or NULL.
HOT const char *store_plain(const csv_target *target, const char *at, int64_t row,
                            bool *has_decimal) {
  double value;
  if (target->plain == PLAIN_F64)
    return read_plain_real(at, target->decimal, (double *)target->data + row, has_decimal);
  if (target->plain == PLAIN_I64) return read_plain_integer(at, (int64_t *)target->data + row);
  if (target->plain == PLAIN_NONE) return NULL;
  at = read_plain_real(at, target->decimal, &value, has_decimal);
  if (!at || rounds_twice(value)) return NULL;
  ((float *)target->data)[row] = (float)value;
  return at;
}

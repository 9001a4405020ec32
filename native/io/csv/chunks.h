// Cutting text into runs of whole rows, for threads to parse apart.
#pragma once

#include "core/array.h"
#include "io/csv/cell.h"

typedef struct {
  text_span text;
  int64_t lines; // its rows, blank ones included
  int64_t first_row, rows;
  csv_flaw flaw;
  const char *flaw_at;
  int64_t flaw_column;
} csv_chunk;

// Makes an array of csv_chunk, with `text` and `lines` set. A line end closes a row if an even
// number of quotes come before it. That holds up to the first flaw, the only one reported.
accel_status csv_cut(text_span text, bool quotes, int64_t piece_bytes, accel_array *chunks,
                     int64_t *count);

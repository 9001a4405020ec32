// Turning one cell into one value.
#pragma once

#include "io/csv/read.h"

// A column as the parser's inner loop sees it.
typedef struct {
  enum { PLAIN_NONE, PLAIN_F64, PLAIN_F32, PLAIN_I64 } plain; // the fast path to try first
  char decimal;
  void *data; // the values, or for text a csv_label for each row
  const csv_column *column;
} csv_target;

// Stores any cell in row `cell.row`, and notes what it was.
void csv_store(const csv_block *block, const csv_target *target, csv_example cell, bool quoted,
               csv_findings *findings);

void csv_merge_findings(csv_findings *total, const csv_findings *later, int64_t row_shift);

// Parses a block of whole rows into columns of given types. It keeps no state and guesses nothing:
// it reports the cells that do not fit, and the caller may try again with other types.
#pragma once

#include "core/array.h"
#include "io/csv/cell.h"
#include "io/text/number.h"

typedef enum { CSV_SKIP, CSV_INTEGER, CSV_REAL, CSV_BOOLEAN, CSV_DATE, CSV_TEXT } csv_kind;

// A cell's text and place.
typedef struct {
  text_span text;
  const char *row_start; // NULL if there is no such cell
  int64_t row;
} csv_example;

typedef struct {
  int64_t missing, misfits, marked;
  bool codes, decimals, thousands, both_marks, quoted_blanks;
  csv_example misfit; // the first
  csv_example doubt;  // the first date that could be another, or text with spaces round it
} csv_findings;

// A text cell, as labels.h makes and reads it.
typedef union {
  bytes16 bytes;
  struct {
    const char *begin;
    uint64_t tagged_length;
  } far;
} csv_label;

typedef struct {
  csv_kind kind;
  accel_dtype dtype; // for text, that of the codes: i32
  number_format format;
  bool codes_fit, day_first;
  bool all_marked; // drop an apostrophe from each cell

  accel_array values;
  accel_array labels; // of csv_label: a text column's different cells, in order of appearance
  int64_t label_count;
  csv_findings findings;
} csv_column;

typedef struct {
  csv_dialect dialect;
  text_span text;
  int64_t chunk_bytes; // 0 for the usual
  bool fill;           // a short row's last cells are empty
  int missing_count;   // more spellings of a missing value, and those of them that are numbers
  const text_span *missing_words;
  const double *missing_numbers;
  int64_t width;
  csv_column *columns;

  int64_t rows;
  csv_flaw flaw; // the first, after which the columns hold nothing
  const char *flaw_at;
  int64_t flaw_column; // for the wrong width, the row's count of cells
} csv_block;

accel_status csv_read_block(csv_block *block);
void csv_release_block(csv_block *block);

// Writes columns as rows of text, on all threads.
#pragma once

#include "core/array.h"
#include "io/text/bytes.h"
#include "io/text/gzip.h"

#include <stdio.h>

typedef struct {
  text_span text;
  bool used, quoted, marked; // set by the writer
} csv_text;

typedef struct {
  accel_array values; // a vector on the CPU; for text, i32 positions in `labels` from 1
  csv_text *labels;
  int64_t label_count;
  bool is_text, is_date;
  bool blank_is_text; // whether the reader will take a column of "" for text
} csv_source;

typedef struct {
  FILE *file;
  char separator, decimal;
  text_span head, line_end, missing; // `head` is written as it is, before the rows
  bool guard, mark_text, gzip;
  int64_t width, rows;
  csv_source *columns;

  bool started; // the progress, from which a call that ran out of memory can go on
  int64_t next_row;
  gzip_sum sum;
  int64_t bad_column, bad_row; // from 1: a value that cannot be written, in which case nothing is
} csv_writer;

accel_status csv_write(csv_writer *writer);

HOT int64_t csv_integer_at(const accel_array *values, int64_t row) {
  return load_integer(accel_array_data(values), values->dtype, row * values->strides[0]);
}

HOT double csv_number_at(const accel_array *values, int64_t row) {
  if (!element_is_real(values->dtype)) return (double)csv_integer_at(values, row);
  return load_real(accel_array_data(values), values->dtype, row * values->strides[0]);
}

// Decides how each label is written. Gives the row, from 1, of the first that cannot be, or 0.
int64_t csv_prepare_labels(const csv_writer *writer, csv_source *column);

// The most bytes that rows `begin` to `end` can take; and their text, whose end it gives.
int64_t csv_bound_rows(const csv_writer *writer, int64_t begin, int64_t end);
char *csv_print_rows(const csv_writer *writer, int64_t begin, int64_t end, char *to);

// The text of cells and rows.
#include "io/csv/write.h"

#include "core/integers.h"
#include "io/csv/marks.h"
#include "io/text/date.h"
#include "io/text/encoding.h"
#include "io/text/print.h"

#include <math.h>

HOT int64_t span_length(text_span span) {
  return span.end - span.begin;
}

// Any separator that a reader might guess is quoted, as is padding that it might drop.
static bool needs_quotes(text_span text, char separator) {
  if (text.begin == text.end || is_space(*text.begin) || is_space(text.end[-1])) return true;
  for (const char *at = text.begin; at < text.end; at++)
    if (*at == separator || *at == ',' || *at == ';' || *at == '|' || *at == '"' ||
        (unsigned char)*at < ' ')
      return true;
  return false;
}

static bool would_be_numbers(const csv_writer *writer, const csv_source *column) {
  bool all_empty = true;
  for (csv_text *label = column->labels; label < column->labels + column->label_count; label++) {
    if (!label->used) continue;
    if (!csv_resembles_number(label->text, writer->separator) || csv_is_code(label->text))
      return false;
    all_empty &= span_length(label->text) == 0;
  }
  return !(all_empty && column->blank_is_text);
}

int64_t csv_prepare_labels(const csv_writer *writer, csv_source *column) {
  for (int64_t row = 0; row < writer->rows; row++) {
    int64_t code = csv_integer_at(&column->values, row);
    if (code < 1 || code > column->label_count) return row + 1;
    csv_text *label = &column->labels[code - 1];
    if (label->used) continue;
    int64_t length = span_length(label->text);
    if (accel_utf8_prefix(label->text.begin, length) < length) return row + 1;
    label->used = true;
  }
  bool mark_all = writer->mark_text && would_be_numbers(writer, column);
  for (csv_text *label = column->labels; label < column->labels + column->label_count; label++) {
    if (!label->used) continue;
    bool looks_marked = span_length(label->text) > 0 && *label->text.begin == '\'';
    label->marked = mark_all || ((writer->guard || (writer->mark_text && looks_marked)) &&
                                 csv_is_formula(label->text));
    label->quoted = label->marked || needs_quotes(label->text, writer->separator);
  }
  return 0;
}

int64_t csv_bound_rows(const csv_writer *writer, int64_t begin, int64_t end) {
  int64_t each = accel_max(span_length(writer->missing), 32) + 2;
  int64_t bytes = (end - begin) * (writer->width * each + span_length(writer->line_end));
  for (csv_source *column = writer->columns; column < writer->columns + writer->width; column++)
    for (int64_t row = begin; column->is_text && row < end; row++)
      bytes += 2 * span_length(column->labels[csv_integer_at(&column->values, row) - 1].text);
  return bytes + PRINT_ROOM;
}

HOT char *print_span(char *to, text_span text) {
  return mempcpy(to, text.begin, (size_t)span_length(text));
}

static char *print_label(char *to, const csv_text *label) {
  if (!label->quoted) return print_span(to, label->text);
  *to++ = '"';
  if (label->marked) *to++ = '\'';
  for (const char *at = label->text.begin; at < label->text.end; at++) {
    *to++ = *at;
    if (*at == '"') *to++ = '"';
  }
  *to++ = '"';
  return to;
}

HOT char *print_cell(const csv_writer *writer, const csv_source *column, int64_t row, char *to) {
  if (column->is_text)
    return print_label(to, &column->labels[csv_integer_at(&column->values, row) - 1]);
  double value = csv_number_at(&column->values, row);
  if (isnan(value)) return print_span(to, writer->missing);
  if (column->is_date) return accel_print_date(to, value);
  switch (column->values.dtype) {
  case ACCEL_F64: return accel_print_f64(to, value, writer->decimal);
  case ACCEL_F32: return accel_print_f32(to, (float)value, writer->decimal);
  case ACCEL_BOOL: return stpcpy(to, value != 0 ? "true" : "false");
  default: return accel_print_integer(to, csv_integer_at(&column->values, row));
  }
}

// Readers skip a row of empty cells. So its numbers say NaN, and without any its last cell is bare.
static char *print_empty_row(const csv_writer *writer, char *to) {
  bool has_number = false;
  for (int64_t i = 0; i < writer->width; i++) {
    bool is_text = writer->columns[i].is_text, is_bare = i > 0 && i + 1 == writer->width;
    to = stpcpy(to, !is_text ? "NaN" : is_bare && !has_number ? "" : "\"\"");
    has_number |= !is_text;
    *to++ = writer->separator;
  }
  return to;
}

char *csv_print_rows(const csv_writer *writer, int64_t begin, int64_t end, char *to) {
  for (int64_t row = begin; row < end; row++) {
    char *row_start = to;
    bool is_empty = true;
    for (int64_t i = 0; i < writer->width; i++) {
      char *cell = to;
      to = print_cell(writer, &writer->columns[i], row, to);
      is_empty = is_empty && (to == cell || (to - cell == 2 && *cell == '"'));
      *to++ = writer->separator;
    }
    if (is_empty) to = print_empty_row(writer, row_start);
    to = print_span(to - 1, writer->line_end);
  }
  return to;
}

#include "io/csv/cell.h"

const char *csv_skip_blank_row(csv_dialect dialect, const char *at, const char *end) {
  int64_t cells = 0, quoted = 0;
  for (;; at++) {
    at = skip_padding(dialect, at);
    cells++;
    if (dialect.quotes && at[0] == '"' && at[1] == '"') {
      at = skip_padding(dialect, at + 2);
      quoted++;
    }
    if (!ends_cell(dialect, *at)) return NULL;
    if (is_line_end(*at)) return quoted == 0 || quoted == cells ? past_line_end(at, end) : NULL;
  }
}

static const char *skip_row(csv_dialect dialect, const char *at, const char *end) {
  for (;; at++) {
    csv_cell cell;
    at = take_cell(dialect, at, end, &cell);
    if (cell.flaw) return end;
    if (is_line_end(*at)) return past_line_end(at, end);
  }
}

const char *csv_skip_rows(csv_dialect dialect, text_span text, int64_t rows, const char *enough,
                          bool count_blank) {
  const char *at = text.begin;
  while (rows > 0 && at < enough && at < text.end) {
    rows -= count_blank || !csv_skip_blank_row(dialect, at, text.end);
    at = skip_row(dialect, at, text.end);
  }
  return at;
}

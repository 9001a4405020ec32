// The syntax of a table: where its cells and rows end. The text ends in a line end, and is followed
// by TEXT_PADDING readable bytes.
#pragma once

#include "io/text/bytes.h"

// Which text that is not quoted loses its spaces.
typedef enum { CSV_TRIM_NONE, CSV_TRIM_SURROUNDED, CSV_TRIM_ALL } csv_trim;

typedef struct {
  char separator; // a space means any run of spaces and tabs
  bool quotes;    // whether " encloses cells, or is a character like any other
  csv_trim trim;
  bool unguard; // drop the apostrophes of marks.h
} csv_dialect;

typedef enum {
  CSV_SOUND,
  CSV_UNCLOSED_QUOTE,
  CSV_STRAY_QUOTE,
  CSV_WRONG_WIDTH,
  CSV_HUGE_CELL,
} csv_flaw;

typedef struct {
  text_span text; // inside any quotes, with inner ones still doubled
  bool quoted;
  csv_flaw flaw;
} csv_cell;

HOT bool ends_cell(csv_dialect dialect, char c) {
  return c == dialect.separator || is_line_end(c) || (dialect.separator == ' ' && c == '\t');
}

HOT const char *skip_padding(csv_dialect dialect, const char *at) {
  while (is_space(*at) && !ends_cell(dialect, *at)) at++;
  return at;
}

HOT const char *start_of_row(csv_dialect dialect, const char *at) {
  while (dialect.separator == ' ' && is_space(*at)) at++;
  return at;
}

// From the end of a cell to its separator or line end.
HOT const char *close_cell(csv_dialect dialect, const char *at) {
  if (dialect.separator != ' ') return at;
  const char *next = start_of_row(dialect, at);
  return is_line_end(*next) ? next : next - 1;
}

HOT const char *past_line_end(const char *at, const char *end) {
  return at + 1 + (at[0] == '\r' && at + 1 < end && at[1] == '\n');
}

HOT const char *find_stop(csv_dialect dialect, const char *at) {
  signed char quote = dialect.quotes ? '"' : '\n', tab = dialect.separator == ' ' ? '\t' : '\n';
  for (;; at += 16) {
    bytes16 bytes = load_bytes(at);
    bytes16 stops = (bytes == (signed char)dialect.separator) | (bytes == '\n') | (bytes == '\r') |
                    (bytes == quote) | (bytes == tab);
    uint64_t first = half_of(stops, 0), second = half_of(stops, 1);
    if (first | second)
      return at + (first ? __builtin_ctzll(first) : 64 + __builtin_ctzll(second)) / 8;
  }
}

HOT const char *take_quoted(csv_dialect dialect, const char *open, const char *end,
                            csv_cell *cell) {
  const char *close = open - 1;
  do close = memchr(close + 2, '"', (size_t)(end - close - 2));
  while (close && close[1] == '"');
  *cell = (csv_cell){{open + 1, close}, true, close ? CSV_SOUND : CSV_UNCLOSED_QUOTE};
  if (!close) return open;
  const char *after = skip_padding(dialect, close + 1);
  if (!ends_cell(dialect, *after)) cell->flaw = CSV_STRAY_QUOTE;
  return after;
}

// Gives the end of the cell, or the place of its flaw.
HOT const char *take_cell(csv_dialect dialect, const char *at, const char *end, csv_cell *cell) {
  const char *stop = find_stop(dialect, at);
  if (*stop == '"' && skip_padding(dialect, at) == stop)
    return take_quoted(dialect, stop, end, cell);
  *cell = (csv_cell){{at, stop}, false, *stop == '"' ? CSV_STRAY_QUOTE : CSV_SOUND};
  return stop;
}

// The start of the next row if this one is blank, and otherwise NULL. A row that mixes "" with bare
// empty cells is not blank, which is how a row of empty text is written.
const char *csv_skip_blank_row(csv_dialect dialect, const char *at, const char *end);

// The same, with a quick answer for most rows.
HOT const char *past_blank_row(csv_dialect dialect, const char *at, const char *end) {
  bool may_be_blank = *at == dialect.separator || (unsigned char)*at <= '"';
  return may_be_blank ? csv_skip_blank_row(dialect, at, end) : NULL;
}

// The end of the first `rows` rows, or of the first row that reaches `enough`. Gives `end` if one
// of them is malformed.
const char *csv_skip_rows(csv_dialect dialect, text_span text, int64_t rows, const char *enough,
                          bool count_blank);

// The fast way through regular rows. First all their separators are found, 64 bytes at a time; then
// each column is converted in its own loop, where no cell waits for the one before.
#pragma once

#include "io/csv/rows.h"
#include "io/text/avx2.h"

// The scratch memory that it needs.
enum { GRID_BYTES = 1 << 17 };

#ifdef __x86_64__
typedef struct {
  const char *text;
  const uint16_t *starts; // of each cell, and of the row after the last
  int64_t width, rows, first_row;
  bool has_quotes, has_returns;
} csv_grid;

// A cell's text, with any quotes. Only a row's last can end in the first half of a line end.
HOT text_span cell_at(const csv_grid *self, int64_t column, int64_t row) {
  const uint16_t *start = self->starts + row * self->width + column;
  text_span cell = {self->text + start[0], self->text + start[1] - 1};
  if (self->has_returns) cell.end -= (cell.end[-1] == '\r') & (cell.begin < cell.end);
  return cell;
}

// The general way. These two give false after a flaw.
HOT bool store_cell(const csv_parser *parser, const csv_grid *self, int64_t column, int64_t row) {
  const uint16_t *starts = self->starts + row * self->width;
  return csv_parse_cell(parser, column, self->text + starts[column], self->text + starts[0],
                        self->first_row + row);
}

bool csv_store_numbers(const csv_parser *parser, const csv_grid *self, int64_t column);

// A bit for each of 64 bytes that closes a line. It looks at a 65th.
AVX2 HOT uint64_t line_ends_64(const char *at, uint64_t *any_returns) {
  uint64_t feeds = find_64(at, '\n'), returns = find_64(at, '\r');
  *any_returns |= returns;
  if (!*any_returns) return feeds;
  return feeds | (returns & ~(feeds >> 1 | (uint64_t)(at[64] == '\n') << 63));
}
#endif

// Stores the rows that end between `*at` and `stop`, moves `*at` past them and gives their count.
// Gives 0 if any is blank, uneven or malformed. It needs LOOK_BEHIND bytes before `*at`.
int64_t csv_parse_grid(const csv_parser *parser, const char **at, const char *stop, int64_t row);

// How far `stop` should be: enough for several rows, but within the first cache if they allow.
int64_t csv_grid_reach(int64_t width);

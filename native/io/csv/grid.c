#include "io/csv/grid.h"

#include "core/integers.h"
#include "io/csv/labels.h"

int64_t csv_grid_reach(int64_t width) {
  return accel_clamp(width * 256, 12 << 10, 60 << 10);
}

#ifdef __x86_64__
// Writes in bursts, past the last that counts, so that the number of bits seldom costs a branch.
// Volatile, since the compiler would otherwise pack a burst into a vector, which is slower.
AVX2 HOT uint16_t *append_bits(uint16_t *first, uint64_t bits, uint64_t base) {
  volatile uint16_t *to = first;
  uint16_t *end = first + __builtin_popcountll(bits);
  do {
    for (int i = 0; i < 8; i++, bits &= bits - 1) *to++ = (uint16_t)(base + lowest_bit(bits));
  } while (bits);
  return end;
}

// Gives the count of cells that end in the first `length` bytes.
AVX2 static int64_t find_cells(csv_grid *self, csv_dialect dialect, int64_t length,
                               uint16_t *starts) {
  uint16_t *to = starts + 1;
  uint64_t inside = 0, any_quotes = 0, any_returns = 0,
           use_quotes = dialect.quotes ? UINT64_MAX : 0;
  int64_t rows = 0;
  starts[0] = 0;
  for (int64_t offset = 0; offset < length; offset += 64) {
    const char *at = self->text + offset;
    uint64_t counted = length - offset < 64 ? (UINT64_C(1) << (length - offset)) - 1 : UINT64_MAX;
    uint64_t quotes = find_64(at, '"') & use_quotes;
    any_quotes |= quotes;
    if (any_quotes) {
      inside = running_parity(quotes) ^ -(inside >> 63);
      counted &= ~inside;
    }
    uint64_t line_ends = line_ends_64(at, &any_returns) & counted;
    rows += __builtin_popcountll(line_ends);
    to = append_bits(to, line_ends | (find_64(at, dialect.separator) & counted),
                     (uint64_t)offset + 1);
  }
  self->rows = rows;
  self->has_returns = any_returns != 0;
  self->has_quotes = any_quotes != 0;
  return to - starts - 1;
}

static bool is_regular(const csv_grid *self, csv_dialect dialect, const char *end) {
  for (const uint16_t *row = self->starts; row < self->starts + self->rows * self->width;
       row += self->width)
    if (!is_line_end(self->text[row[self->width] - 1]) ||
        (self->width > 1 && past_blank_row(dialect, self->text + *row, end)))
      return false;
  return true;
}

// Whether the cell holds no quote, or is enclosed in them with only pairs between. Then it drops
// the outer ones. A cell of over 64 bytes is left to the general way.
AVX2 HOT bool unquote(text_span *cell) {
  int64_t length = cell->end - cell->begin;
  if (length >= 64) return false;
  uint64_t all = (UINT64_C(1) << length) - 1, quotes = find_64(cell->begin, '"') & all;
  if (quotes == 0) return true;
  cell->begin++, cell->end--;
  return (~running_parity(quotes) & ~quotes & all) == 0;
}

AVX2 static bool store_texts(const csv_parser *parser, const csv_grid *grid, int64_t column) {
  const csv_grid copy = *grid, *self = &copy; // which no store can change
  csv_label *labels = parser->targets[column].data;
  int64_t empty = 0;
  for (int64_t row = 0; row < self->rows; row++) {
    text_span cell = cell_at(self, column, row);
    bool is_simple = !self->has_quotes || unquote(&cell);
    if (is_simple && !labels) continue;
    if (is_simple && !is_space(*cell.begin) && *cell.begin != '\'' && !is_space(cell.end[-1])) {
      csv_set_label(&labels[self->first_row + row], cell);
      empty += cell.begin == cell.end;
    } else if (!store_cell(parser, self, column, row)) {
      return false;
    }
  }
  parser->findings[column].missing += empty;
  return true;
}

static bool store_column(const csv_parser *parser, const csv_grid *self, int64_t column) {
  csv_kind kind = parser->targets[column].column->kind;
  if (parser->targets[column].plain) return csv_store_numbers(parser, self, column);
  if (kind == CSV_SKIP) return !self->has_quotes || store_texts(parser, self, column);
  if (kind == CSV_TEXT && parser->block->missing_count == 0)
    return store_texts(parser, self, column);
  for (int64_t row = 0; row < self->rows; row++)
    if (!store_cell(parser, self, column, row)) return false;
  return true;
}

int64_t csv_parse_grid(const csv_parser *parser, const char **at, const char *stop, int64_t row) {
  csv_dialect dialect = parser->block->dialect;
  csv_grid self = {*at, parser->scratch, parser->block->width, .first_row = row};
  int64_t cells = find_cells(&self, dialect, stop - *at, parser->scratch);
  if (cells < self.rows * self.width || !is_regular(&self, dialect, parser->chunk->text.end))
    return 0;
  if (self.rows > 4) self.rows -= self.rows % 4; // numbers are read in fours
  for (int64_t column = 0; column < self.width; column++)
    if (!store_column(parser, &self, column)) return 0;
  *at += self.starts[self.rows * self.width];
  return self.rows;
}
#else
int64_t csv_parse_grid(const csv_parser *parser, const char **at, const char *stop, int64_t row) {
  (void)parser, (void)at, (void)stop, (void)row;
  return 0;
}
#endif

#include "io/csv/rows.h"

#include "core/integers.h"
#include "io/csv/grid.h"

static const char *fail_at(const csv_parser *self, csv_flaw flaw, const char *at, int64_t column) {
  self->chunk->flaw = flaw;
  self->chunk->flaw_at = at;
  self->chunk->flaw_column = column;
  return NULL;
}

// Kept out of the loop over plain numbers, whose registers it would take.
__attribute__((noinline)) const char *csv_parse_cell(const csv_parser *self, int64_t column,
                                                     const char *at, const char *row_start,
                                                     int64_t row) {
  const csv_target *target = &self->targets[column];
  csv_cell cell;
  at = take_cell(self->block->dialect, at, self->chunk->text.end, &cell);
  if (cell.flaw) return fail_at(self, cell.flaw, at, column + 1);
  if (!target->data) return at;
  if (cell.text.end - cell.text.begin > INT32_MAX)
    return fail_at(self, CSV_HUGE_CELL, cell.text.begin, column + 1);
  text_span inner = span_trimmed(cell.text);
  bool has_decimal = false;
  if (target->plain && store_plain(target, inner.begin, row, &has_decimal) == inner.end)
    self->findings[column].decimals |= has_decimal;
  else
    csv_store(self->block, target, (csv_example){cell.text, row_start, row}, cell.quoted,
              &self->findings[column]);
  return at;
}

// After `cells` cells, `at` is an early line end or one separator too many.
static const char *end_uneven_row(const csv_parser *self, int64_t cells, const char *at,
                                  const char *row_start, int64_t row) {
  const csv_block *block = self->block;
  if (block->fill && is_line_end(*at)) {
    for (; cells < block->width; cells++) csv_parse_cell(self, cells, at, row_start, row);
    return at;
  }
  for (; !is_line_end(*at); cells++) {
    csv_cell cell;
    at = take_cell(block->dialect, at + 1, self->chunk->text.end, &cell);
    if (cell.flaw) return fail_at(self, cell.flaw, at, cells + 1);
    at = close_cell(block->dialect, at);
  }
  return fail_at(self, CSV_WRONG_WIDTH, row_start, cells);
}

// Gives the row's line end, or NULL after a flaw.
HOT const char *parse_row(const csv_parser *self, csv_dialect dialect, int64_t width,
                          const char *row_start, int64_t row) {
  const char *at = start_of_row(dialect, row_start);
  const csv_target *target = self->targets;
  csv_findings *findings = self->findings;
  for (int64_t column = 0;; column++, target++, at++) {
    bool has_decimal = false;
    const char *end = store_plain(target, at, row, &has_decimal);
    if (end && ends_cell(dialect, *end)) {
      if (has_decimal) findings[column].decimals = true;
    } else {
      end = csv_parse_cell(self, column, at, row_start, row);
      if (!end) return NULL;
    }
    at = close_cell(dialect, end);
    bool is_last = column + 1 == width;
    if (!is_last && *at == dialect.separator) continue;
    if (is_last != is_line_end(*at)) return end_uneven_row(self, column + 1, at, row_start, row);
    if (is_last) return at;
  }
}

// Parses the rows that start before `stop`, one by one. Gives their end, or NULL after a flaw.
static const char *parse_rows(const csv_parser *self, const char *at, const char *stop,
                              int64_t *row) {
  const csv_dialect dialect = self->block->dialect;
  const char *end = self->chunk->text.end;
  const int64_t width = self->block->width;
  while (at < stop) {
    const char *next = width > 1 ? past_blank_row(dialect, at, end) : NULL;
    if (!next) {
      at = parse_row(self, dialect, width, at, (*row)++);
      if (!at) return NULL;
      next = past_line_end(at, end);
    }
    at = next;
  }
  return at;
}

void csv_parse_chunk(const csv_parser *self) {
  const csv_block *block = self->block;
  csv_chunk *chunk = self->chunk;
  const char *at = chunk->text.begin, *end = chunk->text.end;
  int64_t row = chunk->first_row, reach = csv_grid_reach(block->width);
  bool has_grid = block->dialect.separator != ' ' && accel_text_has_avx2();
  while (at && at < end) {
    const char *stop = at + accel_min(reach, end - at);
    bool has_room = at - block->text.begin >= LOOK_BEHIND;
    int64_t rows = has_grid && has_room ? csv_parse_grid(self, &at, stop, row) : 0;
    row += rows;
    if (rows == 0) at = parse_rows(self, at, has_room ? stop : at + 1, &row);
  }
  chunk->rows = row - chunk->first_row;
}

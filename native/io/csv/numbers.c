// A grid's column of numbers. Short ones go four at a time, long ones singly, and the rest the
// general way. Each step is a loop over a strip of rows: short loops overlap better than a long
// one.
#include "io/csv/grid.h"

#include "core/integers.h"

#ifdef __x86_64__
enum { STRIP = 128 };

typedef struct {
  const csv_parser *parser;
  const csv_grid *grid;
  int64_t column, first, rows;
  int left[STRIP], left_count; // the rows that are not yet stored, from `first`
  bool decimals;
  const char *ahead, *stored; // to prefetch
} strip;

// Gives how many rows it tried.
AVX2 HOT int split_short(strip *self, four_numbers *fours, char decimal, bool has_returns) {
  const csv_grid grid = {self->grid->text, self->grid->starts, self->grid->width,
                         .has_returns = has_returns};
  const int64_t column = self->column, first = self->first, rows = self->rows;
  const char *ahead = self->ahead, *stored = self->stored;
  int row = 0, decimals = 0, left_count = 0;
  for (; row + 4 <= rows && (left_count < 4 || left_count < row); row += 4) {
    text_span a = cell_at(&grid, column, first + row), b = cell_at(&grid, column, first + row + 1);
    text_span c = cell_at(&grid, column, first + row + 2),
              d = cell_at(&grid, column, first + row + 3);
    // Memory is slow, so the next grid's text and these rows' places are fetched meanwhile.
    __builtin_prefetch(ahead + 16 * row, 0, 2);
    __builtin_prefetch(stored + 8 * row, 1);
    lanes lengths = {a.end - a.begin, b.end - b.begin, c.end - c.begin, d.end - d.begin};
    int refused =
        split_four((const char *[]){a.end, b.end, c.end, d.end}, lengths, decimal, &fours[row / 4]);
    decimals |= decimals_of(&fours[row / 4]) & ~refused;
    for (; refused; refused &= refused - 1)
      self->left[left_count++] = row + __builtin_ctz((unsigned)refused);
  }
  self->decimals = decimals != 0;
  self->left_count = left_count;
  return row;
}

// Gives false if one of them needs the digits themselves to round it.
static bool narrow(const double *values, int count, float *to) {
  bool is_safe = true;
  for (int i = 0; i < count; i++) {
    is_safe &= !rounds_twice(values[i]);
    to[i] = (float)values[i];
  }
  return is_safe;
}

AVX2 static void store_short(strip *self, const csv_target *target, int64_t at) {
  four_numbers fours[STRIP / 4];
  double wide[STRIP];
  bool has_returns = self->grid->has_returns && self->column + 1 == self->grid->width;
  char decimal = (char)(target->plain == PLAIN_I64 ? 0 : target->decimal);
  int tried = has_returns ? split_short(self, fours, decimal, true)
              : decimal   ? split_short(self, fours, decimal, false)
                          : split_short(self, fours, 0, false);
  double *reals = target->plain == PLAIN_F32 ? wide : (double *)target->data + at;
  for (int row = 0; row < tried && !decimal; row += 4)
    store_four_integers(&fours[row / 4], (int64_t *)target->data + at + row);
  for (int row = 0; row < tried && decimal; row += 4)
    store_four_reals(&fours[row / 4], reals + row);
  if (target->plain == PLAIN_F32 && !narrow(wide, tried, (float *)target->data + at))
    tried = self->left_count = 0;
  while (tried < self->rows) self->left[self->left_count++] = tried++;
}

AVX2 static void store_long(strip *self, char decimal, double *values) {
  const csv_grid grid = *self->grid;
  struct {
    uint64_t digits, negative;
    int64_t power;
  } parts[STRIP];
  int count = self->left_count, left_count = 0;
  for (int i = 0; i < count; i++) {
    text_span cell = cell_at(&grid, self->column, self->first + self->left[i]);
    parts[i].negative = *cell.begin == '-';
    parts[i].digits = split_long(cell, decimal, &parts[i].power);
  }
  for (int i = 0; i < count; i++) {
    double value;
    if (parts[i].digits && round_decimal(parts[i].digits, parts[i].power, &value)) {
      set_sign(&value, parts[i].negative);
      values[self->left[i]] = value;
    } else {
      self->left[left_count++] = self->left[i];
    }
  }
  self->decimals |= left_count < count;
  self->left_count = left_count;
}

AVX2 static bool store_others(strip *self, const csv_target *target, int64_t at) {
  for (int *row = self->left; row < self->left + self->left_count; row++) {
    text_span cell = cell_at(self->grid, self->column, self->first + *row);
    bool has_decimal = false;
    if (store_plain(target, cell.begin, at + *row, &has_decimal) == cell.end)
      self->decimals |= has_decimal;
    else if (!store_cell(self->parser, self->grid, self->column, self->first + *row))
      return false;
  }
  return true;
}

bool csv_store_numbers(const csv_parser *parser, const csv_grid *grid, int64_t column) {
  const csv_target *target = &parser->targets[column];
  strip self;
  self.parser = parser, self.grid = grid, self.column = column;
  for (self.first = 0; self.first < grid->rows; self.first += STRIP) {
    int64_t at = grid->first_row + self.first;
    self.rows = accel_min(STRIP, grid->rows - self.first);
    int64_t bytes = grid->starts[grid->rows * grid->width];
    self.ahead = grid->text + bytes +
                 bytes * (column * grid->rows + self.first) / (grid->width * grid->rows);
    self.stored = (const char *)target->data + at * element_size(target->column->dtype);
    store_short(&self, target, at);
    if (target->plain == PLAIN_F64) store_long(&self, target->decimal, (double *)target->data + at);
    if (!store_others(&self, target, at)) return false;
    parser->findings[column].decimals |= self.decimals;
  }
  return true;
}
#endif

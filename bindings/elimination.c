// Gaussian elimination with lua-matrix's choice of pivots. That choice decides whether it calls a
// matrix singular, which rows it swaps and which cells stay integers, so LAPACK cannot stand in.
#include "lists.h"

#include "core/interrupt.h"

#include <math.h>

// Up to here a float holds an integer's square, by which pivots are compared.
#define LARGEST_INTEGER 0x1p26

typedef struct {
  int64_t rows, columns;
  double *cells;
  uint8_t *is_integer;
  int64_t *order; // the row of the input that each row was, from 1
  int64_t rank;   // the pivots found
} tableau;

static inline double *cell(const tableau *t, int64_t row, int64_t column) {
  return t->cells + row * t->columns + column;
}

static void set_integer(const tableau *t, int64_t row, int64_t column, double value) {
  *cell(t, row, column) = value;
  t->is_integer[row * t->columns + column] = true;
}

static void mark_floats_after(const tableau *t, int64_t row, int64_t column) {
  memset(t->is_integer + row * t->columns + column + 1, false, (size_t)(t->columns - column - 1));
}

#define SWAP(type, a, b)                                                                           \
  do {                                                                                             \
    type kept = (a);                                                                               \
    (a) = (b);                                                                                     \
    (b) = kept;                                                                                    \
  } while (0)

static void swap_rows(const tableau *t, int64_t a, int64_t b) {
  SWAP(int64_t, t->order[a], t->order[b]);
  for (int64_t j = 0, width = t->columns; j < width; j++) {
    SWAP(double, t->cells[a * width + j], t->cells[b * width + j]);
    SWAP(uint8_t, t->is_integer[a * width + j], t->is_integer[b * width + j]);
  }
}

static UNFUSED void subtract_multiple(double *restrict target, const double *restrict source,
                                      double factor, int64_t count) {
  for (int64_t j = 0; j < count; j++) target[j] -= factor * source[j];
}

// Clears a cell with the pivot's row. A cell that is 0 already leaves its row untouched.
static void clear_cell(const tableau *t, int64_t row, int64_t column, int64_t pivot_row,
                       double pivot) {
  if (*cell(t, row, column) == 0) return;
  subtract_multiple(cell(t, row, column + 1), cell(t, pivot_row, column + 1),
                    *cell(t, row, column) / pivot, t->columns - column - 1);
  mark_floats_after(t, row, column);
  set_integer(t, row, column, 0);
}

// The row, from the diagonal down, whose cell has the least square above 0; or -1.
static int64_t smallest_pivot(const tableau *t, int64_t column) {
  int64_t best = -1;
  double least = INFINITY;
  for (int64_t row = column; row < t->rows; row++) {
    double square = *cell(t, row, column) * *cell(t, row, column);
    if (square > 0 && square < least) best = row, least = square;
  }
  return best;
}

// Makes the leading square the identity, or stops at the first column without a pivot.
static accel_status reduce(tableau *t) {
  for (; t->rank < t->rows; t->rank++) {
    int64_t k = t->rank, pivot_row = smallest_pivot(t, k);
    if (pivot_row < 0) return ACCEL_OK;
    swap_rows(t, k, pivot_row);
    for (int64_t row = k + 1; row < t->rows; row++) clear_cell(t, row, k, k, *cell(t, k, k));
    ACCEL_TRY(accel_check_interrupt());
  }
  for (int64_t k = t->rows - 1; k >= 0; k--) {
    double *line = cell(t, k, 0), pivot = line[k];
    for (int64_t j = k + 1; j < t->columns; j++) line[j] /= pivot;
    mark_floats_after(t, k, k);
    set_integer(t, k, k, 1);
    for (int64_t row = 0; row < k; row++) clear_cell(t, row, k, k, 1);
    ACCEL_TRY(accel_check_interrupt());
  }
  return ACCEL_OK;
}

// The row, among the first `rows`, whose cell is not 0 and has the square nearest 1; or -1.
static UNFUSED int64_t pivot_nearest_one(const tableau *t, int64_t column, int64_t rows) {
  int64_t best = -1;
  double least = 0;
  for (int64_t row = 0; row < rows; row++) {
    double value = *cell(t, row, column), distance = fabs(value * value - 1);
    if (value != 0 && (best < 0 || distance < least)) best = row, least = distance;
  }
  return best;
}

// Leaves the determinant's factors, signs included, on the diagonal that rises from the last row.
static accel_status triangulate(tableau *t) {
  for (; t->rank < t->rows; t->rank++) {
    int64_t k = t->rank, last = t->rows - 1 - k, pivot_row = pivot_nearest_one(t, k, last + 1);
    if (pivot_row < 0) return ACCEL_OK;
    swap_rows(t, last, pivot_row);
    double *pivot = cell(t, last, k);
    for (int64_t row = 0; row < last; row++) clear_cell(t, row, k, last, *pivot);
    if ((pivot_row != last) != (last % 2 == 1)) *pivot = -*pivot;
    ACCEL_TRY(accel_check_interrupt());
  }
  return ACCEL_OK;
}

// Pushes the cells, mask and order of a copy of the (values, mask) at indices 1 and 2, with an
// identity matrix to its right if it is `augmented`.
static tableau push_tableau(lua_State *L, bool augmented) {
  const accel_array *values = check_host_array(L, 1), *mask = optional_host_array(L, 2);
  check_numbers(L, values, mask);
  if (values->axes != 2 || values->shape[1] < values->shape[0])
    raise_invalid(L, "the matrix has more rows than columns");
  int64_t rows = values->shape[0], given = values->shape[1];
  int64_t shape[] = {rows, given + (augmented ? rows : 0)};
  tableau t = {rows, shape[1], accel_array_data(push_host_array(L, ACCEL_F64, 2, shape))};
  t.is_integer = accel_array_data(push_host_array(L, ACCEL_BOOL, 2, shape));
  t.order = accel_array_data(push_host_array(L, ACCEL_I64, 1, shape));
  const void *data = accel_array_data(values);
  const uint8_t *is_integer = accel_optional_data(mask);
  bool all_integers = values->dtype == ACCEL_I64;
  for (int64_t i = 0, at = 0; i < rows; i++) {
    t.order[i] = i + 1;
    for (int64_t j = 0; j < given; j++, at++) {
      double value = all_integers ? (double)((int64_t *)data)[at] : ((double *)data)[at];
      bool whole = all_integers || (is_integer && is_integer[at]);
      if (whole && fabs(value) > LARGEST_INTEGER)
        raise_invalid(L, "the integers are too large for floats");
      *cell(&t, i, j) = value;
      t.is_integer[i * t.columns + j] = whole;
    }
    for (int64_t j = given; j < t.columns; j++) set_integer(&t, i, j, j - given == i);
  }
  return t;
}

// (values, mask, augmented) gives the reduced values, their mask, the rows' order and the rank.
static int reduce_rows(lua_State *L) {
  lua_settop(L, 3);
  tableau t = push_tableau(L, lua_toboolean(L, 3));
  GUARDED(L, reduce(&t));
  lua_pushinteger(L, t.rank);
  return 4;
}

// (values, mask) gives the determinant of a square matrix, multiplied out in Lua's arithmetic.
static int determinant(lua_State *L) {
  lua_settop(L, 2);
  tableau t = push_tableau(L, false);
  GUARDED(L, triangulate(&t));
  lua_pushinteger(L, 1);
  for (int64_t k = 0; k < t.rank; k++) {
    int64_t at = (t.rows - 1 - k) * t.columns + k;
    if (t.is_integer[at])
      lua_pushinteger(L, (lua_Integer)t.cells[at]);
    else
      lua_pushnumber(L, t.cells[at]);
    lua_arith(L, LUA_OPMUL);
  }
  lua_pushinteger(L, t.rank == t.rows);
  lua_arith(L, LUA_OPMUL);
  for (int index = 3; index <= 5; index++) accel_array_release(check_array(L, index));
  return 1;
}

static const luaL_Reg functions[] = {
    {"reduce_rows", reduce_rows}, {"determinant", determinant}, {NULL, NULL}};

void open_elimination(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}

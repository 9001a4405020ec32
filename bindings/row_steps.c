// The arithmetic of the steps that are fast in C, on one row of doubles.
#include "row.h"

#include <math.h>
#include <string.h>

#define STEP(name)                                                                                 \
  static bool name(const row_step *step __attribute__((unused)), double *restrict row,             \
                   double *restrict spare __attribute__((unused)))

// Separate sums let the compiler use vectors, and hide the delay of each addition.
enum { LANES = 8 };

STEP(check) {
  double limit = step->numbers[0];
  bool takes_nan = step->numbers[1] != 0;
  for (int i = 0; i < step->inputs; i++)
    if (!(fabs(row[i]) <= limit) && !(takes_nan && isnan(row[i]))) return false;
  return true;
}

#define BY_COLUMN(name, operator)                                                                  \
  STEP(name) {                                                                                     \
    for (int i = 0; i < step->inputs; i++) row[i] = row[i] operator step->numbers[i];              \
    return true;                                                                                   \
  }

BY_COLUMN(add, +)
BY_COLUMN(subtract, -)
BY_COLUMN(multiply, *)
BY_COLUMN(divide, /)

STEP(clip) {
  double low = step->numbers[0], high = step->numbers[1];
  for (int i = 0; i < step->inputs; i++)
    row[i] = row[i] < low ? low : row[i] > high ? high : row[i];
  return true;
}

STEP(impute) {
  for (int i = 0; i < step->inputs; i++) row[i] = isnan(row[i]) ? step->numbers[i] : row[i];
  return true;
}

static inline double sum_over(const double *a, const double *b, int length, bool of_squared_gaps) {
  double sums[LANES] = {0}, total = 0;
  int i = 0;
  for (; i + LANES <= length; i += LANES)
    for (int lane = 0; lane < LANES; lane++) {
      double x = a[i + lane], y = b[i + lane];
      sums[lane] += of_squared_gaps ? (x - y) * (x - y) : x * y;
    }
  for (; i < length; i++) total += of_squared_gaps ? (a[i] - b[i]) * (a[i] - b[i]) : a[i] * b[i];
  for (int lane = 0; lane < LANES / 2; lane++) total += sums[lane] + sums[lane + LANES / 2];
  return total;
}

// What to make of results that are not finite is for the batch path to say.
static bool keep_if_finite(const row_step *step, double *restrict row, const double *results) {
  for (int i = 0; i < step->outputs; i++) {
    if (!isfinite(results[i])) return false;
    row[i] = results[i];
  }
  return true;
}

STEP(project) {
  for (int i = 0; i < step->outputs; i++)
    spare[i] = sum_over(row, step->numbers + (int64_t)i * step->inputs, step->inputs, false);
  return keep_if_finite(step, row, spare);
}

STEP(distances) {
  for (int i = 0; i < step->outputs; i++)
    spare[i] = sqrt(sum_over(row, step->numbers + (int64_t)i * step->inputs, step->inputs, true));
  return keep_if_finite(step, row, spare);
}

STEP(against_zero) {
  row[1] = row[0];
  row[0] = 0;
  return true;
}

STEP(softmax) {
  double largest = row[0], total = 0;
  for (int i = 1; i < step->inputs; i++) largest = row[i] > largest ? row[i] : largest;
  for (int i = 0; i < step->inputs; i++) total += row[i] = exp(row[i] - largest);
  for (int i = 0; i < step->inputs; i++) row[i] /= total;
  return isfinite(total);
}

static bool keep_place_of_best(double *row, int length, double sign) {
  int best = 0;
  for (int i = 0; i < length; i++) {
    if (isnan(row[i])) return false;
    if (sign * row[i] > sign * row[best]) best = i;
  }
  row[0] = best + 1;
  return true;
}

STEP(argmax) {
  return keep_place_of_best(row, step->inputs, 1);
}

STEP(argmin) {
  return keep_place_of_best(row, step->inputs, -1);
}

// A count of numbers or of outputs, where it is not a fixed one.
enum { PER_INPUT = -1, BY_ROWS = -2 };

static const struct {
  const char *kind;
  row_function *apply;
  int numbers, outputs;
} kinds[] = {
    {"check", check, 2, PER_INPUT},
    {"add", add, PER_INPUT, PER_INPUT},
    {"subtract", subtract, PER_INPUT, PER_INPUT},
    {"multiply", multiply, PER_INPUT, PER_INPUT},
    {"divide", divide, PER_INPUT, PER_INPUT},
    {"clip", clip, 2, PER_INPUT},
    {"impute", impute, PER_INPUT, PER_INPUT},
    {"project", project, BY_ROWS, BY_ROWS},
    {"distances", distances, BY_ROWS, BY_ROWS},
    {"against_zero", against_zero, 0, 2},
    {"softmax", softmax, 0, PER_INPUT},
    {"argmax", argmax, 0, 1},
    {"argmin", argmin, 0, 1},
};

static int count_of(int declared, int inputs, int rows, int per_row) {
  return declared == PER_INPUT ? inputs : declared == BY_ROWS ? rows * per_row : declared;
}

void choose_row_step(lua_State *L, const char *kind, lua_Integer numbers, row_step *step) {
  int inputs = step->inputs, rows = (int)(numbers / inputs);
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    if (strcmp(kind, kinds[i].kind) != 0) continue;
    step->apply = kinds[i].apply;
    step->outputs = count_of(kinds[i].outputs, inputs, rows, 1);
    if (step->outputs > 0 && numbers == count_of(kinds[i].numbers, inputs, rows, inputs)) return;
  }
  raise_invalid(L, "no step %s takes %d values and %lld numbers", kind, inputs, numbers);
}

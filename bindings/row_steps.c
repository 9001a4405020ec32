// The arithmetic of the steps that are fast in C, on one row of doubles.
#include "row.h"

#include "math/svm_classes.h"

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

#define KERNEL(name, value)                                                                        \
  STEP(name) {                                                                                     \
    const double *numbers = step->numbers;                                                         \
    for (int i = 0; i < step->inputs; i++) row[i] = (value);                                       \
    return true;                                                                                   \
  }

KERNEL(rbf, exp(-numbers[0] * row[i] * row[i]))
KERNEL(poly, pow(numbers[0] * row[i] + numbers[1], numbers[2]))
KERNEL(sigmoid, tanh(numbers[0] * row[i] + numbers[1]))

static int classes_of(int64_t pairs) {
  return (int)sqrt(2 * (double)pairs) + 1;
}

// The numbers are a row of coefficients for each rival, and then each class's count of vectors.
STEP(pair_sums) {
  int classes = classes_of(step->outputs), width = step->inputs, first = 0;
  const double *counts = step->numbers + (int64_t)(classes - 1) * width;
  memset(spare, 0, (size_t)step->outputs * sizeof *spare);
  for (int own = 0; own < classes; own++) {
    if (!(counts[own] >= 0 && counts[own] <= width - first)) return false;
    for (int rival = 0; rival < classes - 1; rival++)
      spare[pair_with_rival(own, rival, classes)] += sum_over(
          row + first, step->numbers + (int64_t)rival * width + first, (int)counts[own], false);
    first += (int)counts[own];
  }
  return keep_if_finite(step, row, spare);
}

STEP(votes) {
  memset(spare, 0, (size_t)step->outputs * sizeof *spare);
  for (int a = 0, pair = 0; a < step->outputs; a++)
    for (int b = a + 1; b < step->outputs; b++) spare[row[pair++] > 0 ? a : b]++;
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

// Each gives the outputs of a step with that many inputs and numbers, or 0 if those do not fit.
#define SHAPE(name, fits, outputs)                                                                 \
  static int64_t name(int64_t inputs __attribute__((unused)), int64_t numbers) {                   \
    return (fits) ? (outputs) : 0;                                                                 \
  }

static int64_t pairs_of(int64_t classes) {
  return classes * (classes - 1) / 2;
}

SHAPE(no_numbers, numbers == 0, inputs)
SHAPE(one_number, numbers == 1, inputs)
SHAPE(two_numbers, numbers == 2, inputs)
SHAPE(three_numbers, numbers == 3, inputs)
SHAPE(by_column, numbers == inputs, inputs)
SHAPE(by_rows, numbers % inputs == 0, numbers / inputs)
SHAPE(to_one, numbers == 0, 1)
SHAPE(to_two, numbers == 0, 2)
SHAPE(to_pairs, (numbers - 1) % (inputs + 1) == 0, pairs_of((numbers + inputs) / (inputs + 1)))
SHAPE(to_classes, numbers == 0 && pairs_of(classes_of(inputs)) == inputs, classes_of(inputs))

static const struct {
  const char *kind;
  row_function *apply;
  int64_t (*outputs)(int64_t inputs, int64_t numbers);
} kinds[] = {
    {"check", check, two_numbers},
    {"add", add, by_column},
    {"subtract", subtract, by_column},
    {"multiply", multiply, by_column},
    {"divide", divide, by_column},
    {"clip", clip, two_numbers},
    {"impute", impute, by_column},
    {"project", project, by_rows},
    {"distances", distances, by_rows},
    {"rbf", rbf, one_number},
    {"poly", poly, three_numbers},
    {"sigmoid", sigmoid, two_numbers},
    {"pair_sums", pair_sums, to_pairs},
    {"votes", votes, to_classes},
    {"against_zero", against_zero, to_two},
    {"softmax", softmax, no_numbers},
    {"argmax", argmax, to_one},
    {"argmin", argmin, to_one},
};

void choose_row_step(lua_State *L, const char *kind, int numbers, row_step *step) {
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    if (strcmp(kind, kinds[i].kind) != 0) continue;
    int64_t outputs = kinds[i].outputs(step->inputs, numbers);
    if (outputs < 1 || outputs > MOST_ROW_NUMBERS) break;
    step->apply = kinds[i].apply;
    step->outputs = (int)outputs;
    return;
  }
  raise_invalid(L, "no step %s takes %d values and %d numbers", kind, step->inputs, numbers);
}

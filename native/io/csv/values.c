#include "io/csv/values.h"

#include "io/csv/labels.h"
#include "io/csv/marks.h"
#include "io/text/date.h"

#include <math.h>

static void note_first(csv_example *first, csv_example cell) {
  if (!first->row_start) *first = cell;
}

HOT bool is_named_missing(const csv_block *block, text_span text) {
  size_t length = (size_t)(text.end - text.begin);
  for (int i = 0; i < block->missing_count; i++) {
    text_span word = block->missing_words[i];
    if ((size_t)(word.end - word.begin) == length && memcmp(word.begin, text.begin, length) == 0)
      return true;
  }
  return false;
}

static bool is_missing_number(const csv_block *block, double value, bool single) {
  for (int i = 0; i < block->missing_count; i++)
    if (single ? (float)block->missing_numbers[i] == (float)value
               : block->missing_numbers[i] == value)
      return true;
  return false;
}

static void store_text(const csv_block *block, const csv_target *target, csv_example cell,
                       bool quoted, csv_findings *findings) {
  text_span text = cell.text, trimmed = span_trimmed(text);
  int padded_sides = quoted ? 0 : (trimmed.begin != text.begin) + (trimmed.end != text.end);
  csv_trim trim = block->dialect.trim;
  if (padded_sides >= (trim == CSV_TRIM_ALL ? 1 : 2) && trim != CSV_TRIM_NONE)
    text = trimmed;
  else if (padded_sides > 0)
    note_first(&findings->doubt, cell);
  if (is_named_missing(block, trimmed)) text.end = text.begin;
  if (quoted && block->dialect.unguard && text.begin < text.end && *text.begin == '\'') {
    findings->marked += csv_resembles_number(text, block->dialect.separator);
    text.begin += target->column->all_marked || csv_is_formula(text);
  }
  findings->missing += text.begin == text.end;
  csv_set_label((csv_label *)target->data + cell.row, text);
}

static bool store_in_range(const csv_target *target, int64_t row, int64_t value) {
  store_integer(target->data, target->column->dtype, row, value);
  return load_integer(target->data, target->column->dtype, row) == value;
}

static bool store_missing(const csv_target *target, int64_t row, csv_findings *findings) {
  csv_kind kind = target->column->kind;
  if (kind != CSV_REAL && kind != CSV_DATE) return false;
  store_real(target->data, target->column->dtype, row, NAN);
  findings->missing++;
  return true;
}

static bool store_number(const csv_block *block, const csv_target *target, int64_t row,
                         text_span text, csv_findings *findings) {
  const csv_column *column = target->column;
  text_number number;
  if (!accel_read_number(text, column->format, &number))
    return accel_spells_missing(text) && store_missing(target, row, findings);
  if (is_missing_number(block, number.real, column->format.single))
    return store_missing(target, row, findings);
  findings->codes |= number.is_code;
  findings->decimals |= number.has_decimal;
  findings->thousands |= number.has_thousands;
  findings->both_marks |= number.has_decimal && number.has_thousands;
  if (number.is_code && !column->codes_fit) return false;
  if (column->kind == CSV_REAL) {
    store_real(target->data, column->dtype, row, number.real);
    return true;
  }
  if (number.is_integer) return store_in_range(target, row, number.integer);
  // Where integers were asked for, 12.0 is one.
  return column->codes_fit && fabs(number.real) < 0x1p53 && number.real == floor(number.real) &&
         store_in_range(target, row, (int64_t)number.real);
}

static bool store_boolean(const csv_target *target, int64_t row, text_span text) {
  bool yes = span_is(text, "true") || span_is(text, "1") || span_is(text, "yes");
  store_in_range(target, row, yes);
  return yes || span_is(text, "false") || span_is(text, "0") || span_is(text, "no");
}

static bool store_date(const csv_target *target, csv_example cell, text_span text,
                       csv_findings *findings) {
  bool ambiguous;
  if (!accel_read_date(text, target->column->day_first, (double *)target->data + cell.row,
                       &ambiguous))
    return (accel_spells_missing(text) || span_is(text, "nat")) &&
           store_missing(target, cell.row, findings);
  if (ambiguous) note_first(&findings->doubt, cell);
  return true;
}

void csv_store(const csv_block *block, const csv_target *target, csv_example cell, bool quoted,
               csv_findings *findings) {
  csv_kind kind = target->column->kind;
  if (kind == CSV_SKIP) return;
  if (kind == CSV_TEXT) {
    store_text(block, target, cell, quoted, findings);
    return;
  }
  text_span text = span_trimmed(cell.text);
  bool blank = text.begin == text.end;
  findings->quoted_blanks |= blank && quoted;
  bool fits = blank || is_named_missing(block, text) ? store_missing(target, cell.row, findings)
              : kind == CSV_DATE                     ? store_date(target, cell, text, findings)
              : kind == CSV_BOOLEAN                  ? store_boolean(target, cell.row, text)
                                    : store_number(block, target, cell.row, text, findings);
  if (fits) return;
  findings->misfits++;
  note_first(&findings->misfit, cell);
}

void csv_merge_findings(csv_findings *total, const csv_findings *later, int64_t row_shift) {
  csv_example misfit = later->misfit, doubt = later->doubt;
  misfit.row += row_shift, doubt.row += row_shift;
  note_first(&total->misfit, misfit);
  note_first(&total->doubt, doubt);
  total->missing += later->missing;
  total->misfits += later->misfits;
  total->marked += later->marked;
  total->codes |= later->codes;
  total->decimals |= later->decimals;
  total->thousands |= later->thousands;
  total->both_marks |= later->both_marks;
  total->quoted_blanks |= later->quoted_blanks;
}

#include "io/csv/marks.h"

#include "core/integers.h"
#include "io/text/number.h"

bool csv_is_formula(text_span text) {
  static const char *const signs[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
  while (text.begin < text.end && *text.begin == '\'') text.begin++;
  if (text.begin < text.end && (*text.begin == '\t' || *text.begin == '\r')) return true;
  while (text.begin < text.end && (is_space(*text.begin) || is_line_end(*text.begin))) text.begin++;
  for (int i = 0; i < ACCEL_LENGTH(signs); i++) {
    text_span rest = text;
    text_number number;
    if (!span_take(&rest, signs[i])) continue;
    return rest.begin < rest.end &&
           !(is_digit(text.end[-1]) && accel_read_number(text, (number_format){'.'}, &number));
  }
  return false;
}

bool csv_resembles_number(text_span text, char separator) {
  const number_format formats[] = {{'.', ','},
                                   {'.', THOUSANDS_TYPESET},
                                   {',', THOUSANDS_TYPESET},
                                   {',', separator == ';' ? '.' : THOUSANDS_NONE}};
  while (text.begin < text.end && (*text.begin == '\'' || is_space(*text.begin))) text.begin++;
  text = span_trimmed(text);
  text_number number;
  for (int i = 0; i < ACCEL_LENGTH(formats); i++)
    if (accel_read_number(text, formats[i], &number)) return true;
  return accel_spells_missing(text);
}

bool csv_is_code(text_span text) {
  text_number number;
  return accel_read_number(text, (number_format){'.'}, &number) && number.is_code &&
         is_digit(*text.begin);
}

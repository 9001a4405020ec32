#include "io/text/date.h"

#include <math.h>
#include <time.h>

enum { DAY = 86400 };

// A run of digits, or a month's name.
typedef struct {
  int value, digits;
} field;

typedef struct {
  int year, month, day;
} civil_date;

static const char *const months[] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};

HOT bool take_any(text_span *span, const char *bytes) {
  for (; *bytes && span->begin < span->end; bytes++)
    if (*span->begin == *bytes) return ++span->begin;
  return false;
}

HOT field take_number(text_span *span, int most_digits) {
  field number = {0, 0};
  for (; number.digits < most_digits && span->begin < span->end && is_digit(*span->begin);
       number.digits++)
    number.value = number.value * 10 + (*span->begin++ - '0');
  return number;
}

// The position, from 1, of the name whose first three letters or more come next; or 0.
static int take_name(text_span *span, const char *const *names, int count) {
  for (int i = 0; i < count; i++) {
    int same = 0;
    while (names[i][same] && same < span->end - span->begin &&
           lower_case(span->begin[same]) == names[i][same])
      same++;
    if (same < 3) continue;
    span->begin += same;
    return i + 1;
  }
  return 0;
}

static field take_field(text_span *span) {
  field number = take_number(span, 8);
  if (number.digits == 0) return (field){take_name(span, months, 12), 0};
  if (span->begin < span->end && *span->begin >= 'n')
    (void)(span_take(span, "st") || span_take(span, "nd") || span_take(span, "rd") ||
           span_take(span, "th"));
  return number;
}

static bool take_gap(text_span *span) {
  bool found = take_any(span, "-/.,");
  while (take_any(span, " ")) found = true;
  return found;
}

// Two digits mean 1969 to 2068, as in POSIX.
static int year_of(field year) {
  if (year.digits == 2) return year.value + (year.value < 69 ? 2000 : 1900);
  return year.digits == 4 ? year.value : 0;
}

static bool take_date(text_span *span, bool day_first, civil_date *date, bool *ambiguous) {
  if (span->begin < span->end && !is_digit(*span->begin) && take_name(span, weekdays, 7))
    take_gap(span);
  field a = take_field(span);
  *date = (civil_date){a.value / 10000, a.value / 100 % 100, a.value % 100};
  if (a.digits == 8) return true;
  *date = (civil_date){a.value, 1, 1};
  if (!take_gap(span)) return a.digits == 4 && span->begin == span->end;
  field b = take_field(span);
  if (span->begin == span->end) { // a month of a year
    *date = a.digits == 4 ? (civil_date){a.value, b.value, 1} : (civil_date){b.value, a.value, 1};
    return (a.digits == 4 && b.digits != 1) || b.digits == 4;
  }
  if (!take_gap(span)) return false;
  field c = take_field(span);
  if (a.digits == 4) {
    *date = (civil_date){a.value, b.value, c.value};
    return c.digits > 0;
  }
  bool in_digits = a.digits > 0 && b.digits > 0, day_leads = in_digits ? day_first : a.digits > 0;
  *date = (civil_date){year_of(c), day_leads ? b.value : a.value, day_leads ? a.value : b.value};
  *ambiguous = in_digits && a.value != b.value && a.value <= 12 && b.value <= 12;
  return a.digits + b.digits > 0;
}

static bool days_since_epoch(civil_date date, int64_t *days) {
  static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  if (date.year < 1 || date.month < 1 || date.month > 12 || date.day < 1) return false;
  bool leap = date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0);
  int64_t years = date.year - 1;
  *days = years * 365 + years / 4 - years / 100 + years / 400 - 719162 + before[date.month - 1] +
          (leap && date.month > 2) + date.day - 1;
  return date.day <= before[date.month] - before[date.month - 1] + (leap && date.month == 2);
}

static bool take_time(text_span *span, int64_t *seconds, double *fraction) {
  field hour = take_number(span, 2), minute = {0, 2}, second = {0, 2};
  bool colons = take_any(span, ":");
  minute = take_number(span, 2);
  if (colons ? take_any(span, ":") : span->begin < span->end && is_digit(*span->begin)) {
    second = take_number(span, 2);
    field part = take_any(span, ".,") ? take_number(span, 9) : (field){0, 0};
    if (part.digits > 0) *fraction = part.value / pow(10, part.digits);
    if (part.digits == 9) take_number(span, 9);
  }
  (void)(take_any(span, " ") || span_take(span, "\u202F"));
  bool afternoon = span_take(span, "pm");
  if (afternoon || span_take(span, "am")) {
    if (hour.value < 1 || hour.value > 12) return false;
    hour.value = hour.value % 12 + 12 * afternoon;
  }
  *seconds = hour.value * 3600 + minute.value * 60 + second.value;
  return hour.digits > 0 && minute.digits == 2 && second.digits == 2 && minute.value < 60 &&
         second.value <= 60 && *seconds <= DAY;
}

static bool take_zone(text_span *span, int64_t *offset) {
  take_any(span, " ");
  (void)(span_take(span, "z") || span_take(span, "utc") || span_take(span, "gmt"));
  bool west = take_any(span, "-");
  if (!west && !take_any(span, "+")) return true;
  field hours = take_number(span, 2);
  take_any(span, ":");
  field minutes = take_number(span, 2);
  *offset = (west ? -1 : 1) * (hours.value * 3600 + minutes.value * 60);
  return hours.digits > 0 && hours.value < 24 && minutes.digits != 1 && minutes.value < 60;
}

bool accel_read_date(text_span span, bool day_first, double *seconds, bool *ambiguous) {
  civil_date date;
  int64_t days, time = 0, offset = 0;
  double fraction = 0;
  *ambiguous = false;
  if (!take_date(&span, day_first, &date, ambiguous) || !days_since_epoch(date, &days))
    return false;
  if (span.begin < span.end) {
    if (!take_any(&span, "Tt ,")) return false;
    span = span_trimmed(span);
    if (!take_time(&span, &time, &fraction) || !take_zone(&span, &offset)) return false;
  }
  *seconds = (double)(days * DAY + time - offset) + fraction;
  return span.begin == span.end;
}

static char *print_field(char *to, int64_t value, int digits, char after) {
  for (int i = digits - 1; i >= 0; i--, value /= 10) to[i] = (char)('0' + value % 10);
  to[digits] = after;
  return to + digits + 1;
}

char *accel_print_date(char *to, double seconds) {
  int64_t micros = llround((seconds - floor(seconds)) * 1e6);
  time_t whole = (time_t)floor(seconds) + micros / 1000000;
  struct tm parts;
  gmtime_r(&whole, &parts);
  micros %= 1000000;
  to = print_field(to, parts.tm_year + 1900, 4, '-');
  to = print_field(to, parts.tm_mon + 1, 2, '-');
  to = print_field(to, parts.tm_mday, 2, 'T');
  to = print_field(to, parts.tm_hour, 2, ':');
  to = print_field(to, parts.tm_min, 2, ':');
  to = print_field(to, parts.tm_sec, 2, micros ? '.' : 'Z');
  return micros ? print_field(to, micros, 6, 'Z') : to;
}

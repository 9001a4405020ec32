// Numbering the different cells of a text column.
#pragma once

#include "io/csv/read.h"

// Short text is held in the label itself, with its length last, so comparing it needs no other
// memory.
enum { LABEL_LAST = 15, LABEL_IS_FAR = -1 };

// The text is padded.
HOT void csv_set_label(csv_label *label, text_span text) {
  const bytes16 places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  int64_t length = text.end - text.begin;
  if (length <= LABEL_LAST) {
    label->bytes = (load_bytes(text.begin) & (places < (signed char)length)) |
                   ((places == LABEL_LAST) & (signed char)length);
  } else {
    label->far.begin = text.begin;
    label->far.tagged_length = load_word(&(uint64_t){(uint64_t)length | UINT64_C(0xFF) << 56});
  }
}

HOT uint32_t far_length(const csv_label *label) {
  return (uint32_t)half_of(label->bytes, 1);
}

HOT text_span csv_label_text(const csv_label *label) {
  int length = (int)label->bytes[LABEL_LAST];
  if (length == LABEL_IS_FAR)
    return (text_span){label->far.begin, label->far.begin + far_length(label)};
  return (text_span){(const char *)label, (const char *)label + length};
}

// Takes a label for each row, and leaves the different ones at the front. Codes count from 1.
accel_status csv_number_labels(csv_label *labels, int64_t rows, int32_t *codes, int64_t *count);

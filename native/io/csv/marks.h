// An apostrophe at the start of a quoted cell says that it is text. The writer puts one before a
// formula, and before each cell of a column that would be read as numbers; the reader takes it off.
// Both tests look past apostrophes, so text that starts with its own gets one more and survives.
#pragma once

#include "io/text/bytes.h"

bool csv_is_formula(text_span text);

// Whether some guess of the reader's would take it for a number, or a missing one.
bool csv_resembles_number(text_span text, char separator);

// Whether it makes its whole column text, as 00501 does.
bool csv_is_code(text_span text);

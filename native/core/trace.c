#include "core/trace.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local struct {
  bool enabled;
  char *text;
  size_t length;
} queue;

void accel_trace_enable(bool enabled) {
  queue.enabled = enabled;
  if (!enabled) accel_trace_clear();
}

void accel_trace(const char *format, ...) {
  if (!queue.enabled) return;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *grown = length < 0 ? NULL : realloc(queue.text, queue.length + (size_t)length + 2);
  if (!grown) return; // losing a trace line must not fail the work it describes
  va_start(arguments, format);
  vsnprintf(grown + queue.length, (size_t)length + 1, format, arguments);
  va_end(arguments);
  queue.text = grown;
  queue.length += (size_t)length;
  grown[queue.length++] = '\n';
  grown[queue.length] = '\0';
}

const char *accel_trace_pending(void) {
  return queue.text;
}

void accel_trace_clear(void) {
  free(queue.text);
  queue.text = NULL;
  queue.length = 0;
}

// The launch trace. Lines wait in a per-thread queue, because the logger is Lua and may raise.
#pragma once

#include <stdbool.h>

void accel_trace_enable(bool enabled);

// Queues a line if tracing is on.
void accel_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The queued lines, each ending in a newline, or NULL. Valid until the next trace call.
const char *accel_trace_pending(void);
void accel_trace_clear(void);

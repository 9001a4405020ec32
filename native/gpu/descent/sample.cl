#include "math/descent.h"

KERNEL void descent_clear(ARRAY(u32, tickets), i64 size) {
  SEEK(tickets);
  FOR_EACH(i, size) tickets[i] = EMPTY_TICKET;
}

KERNEL void descent_enter(ARRAY(u32, tickets), ARRAY(const u64, lists), i64 n, i64 k, i64 seed) {
  SEEK(tickets), SEEK(lists);
  FOR_EACH(i, n * k) enter_link(tickets, n, i / k, lists[i], seed);
}

KERNEL void descent_settle(ARRAY(u32, tickets), ARRAY(u64, lists), i64 n, i64 k, i64 seed) {
  SEEK(tickets), SEEK(lists);
  FOR_EACH(owner, n) settle_draw(tickets + owner * GROUP_ROWS, lists + owner * k, k, owner, seed);
}

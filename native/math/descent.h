// The lists and samples of NN-descent. Both are sorted runs that threads insert into without locks:
// a value takes the first place that holds a greater one, and carries that one on. Whatever the
// order of arrival, a run ends as the least of the different values offered.
#pragma once

#include "math/portable.h"

enum { GROUP_FRESH = 32, GROUP_ROWS = 64, BUCKET_ROWS = 4 };

// A key is 31 bits of distance, 31 of row, and one that is set while the row is fresh.
#define EMPTY_KEY ((u64)I64_MAX)
#define EMPTY_TICKET 0xffffffffU

#ifndef ACCEL_KERNEL
#define READ_32(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define READ_64 READ_32
#define SWAP_32 __sync_val_compare_and_swap
#define SWAP_64 __sync_val_compare_and_swap
#elif defined(__CUDACC__)
#define READ_32(place) (*(place))
#define READ_64 READ_32
#define SWAP_32(place, expected, value) atomicCAS((u32 *)(place), expected, value)
#define SWAP_64(place, expected, value) atomicCAS((u64 *)(place), expected, value)
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define READ_32(place) atomic_or(place, 0U) // OpenCL 1.2 has no atomic load
#define READ_64(place) atom_add(place, 0UL)
#define SWAP_32 atomic_cmpxchg
#define SWAP_64 atom_cmpxchg
#endif

FUNCTION u64 key_of(u32 rank, i64 row) {
  return (u64)rank << 32 | (u64)row << 1 | 1;
}

FUNCTION u32 rank_in(u64 key) {
  return (u32)(key >> 32);
}

FUNCTION i64 row_in(u64 key) {
  return (u32)key >> 1;
}

// Places only ever fall, so one that is seen to be lower can be passed without a swap.
FUNCTION void offer_key(GLOBAL volatile u64 *list, i64 k, u64 key) {
  i64 place = 0;
  for (i64 span = k; span > 1; span -= span / 2)
    place += READ_64(list + place + span / 2 - 1) < key - 1 ? span / 2 : 0;
  while (place < k && key != EMPTY_KEY) {
    u64 seen = READ_64(list + place);
    if (seen > key && SWAP_64(list + place, seen, key) != seen) continue;
    if (seen >> 1 == key >> 1) return;
    key = seen > key ? seen : key;
    place++;
  }
}

FUNCTION void offer_ticket(GLOBAL volatile u32 *bucket, u32 ticket) {
  for (int place = 0; place < BUCKET_ROWS && ticket != EMPTY_TICKET;) {
    u32 seen = READ_32(bucket + place);
    if (seen == ticket) return;
    if (seen > ticket && SWAP_32(bucket + place, seen, ticket) != seen) continue;
    ticket = seen > ticket ? seen : ticket;
    place++;
  }
}

// A ticket is a row's number, scrambled in a way that differs by owner and seed and can be undone.
#define SCRAMBLE 0x9E3779B1U
#define UNSCRAMBLE 0x0E8B2F51U

FUNCTION u32 salt_of(i64 owner, i64 seed) {
  u32 salt = ((u32)owner + (u32)seed * SCRAMBLE) * 0x85EBCA6BU;
  return salt ^ salt >> 15;
}

FUNCTION u32 ticket_of(i64 row, u32 salt) {
  u32 mixed = ((u32)row + salt) * SCRAMBLE;
  return (mixed ^ mixed >> 16) * SCRAMBLE;
}

FUNCTION i64 holder_of(u32 ticket, u32 salt) {
  u32 mixed = ticket * UNSCRAMBLE;
  return (u32)((mixed ^ mixed >> 16) * UNSCRAMBLE - salt);
}

FUNCTION int bucket_of(u32 ticket, bool fresh) {
  return (fresh ? 0 : GROUP_FRESH) + (int)(ticket % (GROUP_FRESH / BUCKET_ROWS)) * BUCKET_ROWS;
}

FUNCTION void enter_draw(GLOBAL u32 *tickets, i64 owner, i64 row, bool fresh, i64 seed) {
  u32 ticket = ticket_of(row, salt_of(owner, seed));
  offer_ticket(tickets + owner * GROUP_ROWS + bucket_of(ticket, fresh), ticket);
}

// Enters the two ends of one link in each other's draws.
FUNCTION void enter_link(GLOBAL u32 *tickets, i64 n, i64 owner, u64 key, i64 seed) {
  if (row_in(key) >= n) return;
  enter_draw(tickets, owner, row_in(key), key & 1, seed);
  enter_draw(tickets, row_in(key), owner, key & 1, seed);
}

// Ages the links that won, and turns the owner's tickets into rows, each half packed to its start.
FUNCTION void settle_draw(GLOBAL u32 *tickets, GLOBAL u64 *list, i64 k, i64 owner, i64 seed) {
  u32 salt = salt_of(owner, seed);
  for (i64 i = 0; i < k; i++) {
    if (!(list[i] & 1) || list[i] == EMPTY_KEY) continue;
    u32 ticket = ticket_of(row_in(list[i]), salt);
    if (ticket <= tickets[bucket_of(ticket, true) + BUCKET_ROWS - 1]) list[i] -= 1;
  }
  for (int first = 0; first < GROUP_ROWS; first += GROUP_FRESH) {
    int filled = first;
    for (int i = first; i < first + GROUP_FRESH; i++) {
      u32 ticket = tickets[i];
      tickets[i] = 0;
      if (ticket != EMPTY_TICKET) tickets[filled++] = (u32)holder_of(ticket, salt) + 1;
    }
  }
}

// Copies a row's candidates, counted from 0, and fills the gaps with the rows that follow it.
FUNCTION void complete_candidates(GLOBAL const i64 *candidates, GLOBAL i64 *rows, i64 k, i64 n,
                                  i64 owner) {
  i64 filled = 0;
  for (i64 i = 0; i < k; i++) {
    i64 named = candidates[i];
    if (named >= 1 && named <= n && named != owner + 1) rows[filled++] = named - 1;
  }
  for (i64 step = 1, given = filled; filled < k; step++) {
    i64 row = (owner + step) % n, i = 0;
    while (i < given && rows[i] != row) i++;
    if (i == given) rows[filled++] = row;
  }
}

#ifdef REAL_BITS

// The leading bits of a total, which order as it does.
FUNCTION u32 rank_of(real total) {
  union {
    real value;
#if REAL_BITS == 32
    u32 bits;
#else
    u64 bits;
#endif
  } number = {total};
  return (u32)(number.bits >> (REAL_BITS - 32));
}

#endif

// A forest's random choices. Each node has a key that follows from its tree's key and its path, so
// the order in which a device grows the nodes makes no difference.
#pragma once

#include "math/random.h"

// One row, from 0, of a tree's bootstrap sample.
FUNCTION i64 drawn_row(i64 key, i64 draw, GLOBAL const i64 *ends, i64 n) {
  i64 target = draw_integer(source_of(key, 0), draw, 0, (ends ? ends[n - 1] : n) - 1), row = 0;
  if (!ends) return target;
  for (i64 left = n - 1; left > 0; left /= 2)
    row += ends[row + left / 2] <= target ? left - left / 2 : 0;
  return row;
}

FUNCTION u64 root_key(i64 key) {
  return draw_bits(source_of(key, 1), 0, 0).low;
}

// A step of SplitMix64 (Steele, Lea and Flood, 2014). `side` is 1 on the right.
FUNCTION u64 child_key(u64 key, int side) {
  key += (u64)(side + 1) * 0x9E3779B97F4A7C15UL;
  key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9UL;
  key = (key ^ key >> 27) * 0x94D049BB133111EBUL;
  return key ^ key >> 31;
}

// The least b for which count <= 2^b.
FUNCTION int bits_for(i64 count) {
  int bits = 0;
  while (((i64)1 << bits) < count) bits++;
  return bits;
}

// The column, from 0, that a node tries in that turn: a Feistel network on `bits` = bits_for(d),
// applied until it lands in range. The last rotation makes every column exactly as likely.
FUNCTION i32 drawn_column(u64 key, i32 turn, i32 d, int bits) {
  u32 all = ((u32)1 << bits) - 1, low = all >> bits / 2, value = (u32)turn;
  do {
    u32 salt = (u32)key;
    UNROLL
    for (int pass = 0; pass < 4; pass++) {
      u32 changed = pass % 2 ? low : all ^ low, mixed = ((value & ~changed) ^ salt) * 0x9E3779B1U;
      mixed = (mixed ^ mixed >> 15) * 0x85EBCA6BU;
      value ^= (mixed ^ mixed >> 16) & changed;
      salt = salt * 0x2C9277B5U + (u32)(key >> 24);
    }
  } while (value >= (u32)d);
  value += (u32)((key >> 32) * (u64)d >> 32);
  return (i32)(value >= (u32)d ? value - (u32)d : value);
}

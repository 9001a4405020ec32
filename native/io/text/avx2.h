// The AVX2 parts of reading text. Beside cpu/simd.h, only this file holds intrinsics.
// Call them only from functions marked AVX2, and those only if accel_text_has_avx2.
#pragma once

#include "io/text/bytes.h"

// The number readers look this far back from a cell's end.
enum { LOOK_BEHIND = 33 };

bool accel_text_has_avx2(void);

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt,pclmul")))

typedef __m256i lanes; // four of 64 bits; a comparison gives -1 or 0

AVX2 HOT __m256i load_32(const void *from) {
  return _mm256_loadu_si256(from);
}

AVX2 HOT __m256i load_halves(const void *low, const void *high) {
  return _mm256_loadu2_m128i(high, low);
}

AVX2 HOT uint32_t bits_equal(__m256i bytes, char byte) {
  return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)));
}

// A bit for each of 64 bytes that is `byte`.
AVX2 HOT uint64_t find_64(const char *at, char byte) {
  return bits_equal(load_32(at), byte) | (uint64_t)bits_equal(load_32(at + 32), byte) << 32;
}

// Each bit becomes the parity of those up to it.
AVX2 HOT uint64_t running_parity(uint64_t bits) {
  return (uint64_t)_mm_cvtsi128_si64(
      _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0));
}

AVX2 HOT uint64_t lowest_bit(uint64_t bits) {
  return _tzcnt_u64(bits);
}

AVX2 HOT __m256i fours_of(__m256i digits) {
  return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                           _mm256_set1_epi32(1 << 16 | 100));
}

// In each half, the two eight-digit numbers of `first` and then those of `second`.
AVX2 HOT __m256i eights_of(__m256i first, __m256i second) {
  return _mm256_madd_epi16(_mm256_packus_epi32(fours_of(first), fours_of(second)),
                           _mm256_set1_epi32(1 << 16 | 10000));
}

AVX2 HOT lanes excess_over_nine(__m256i bytes) {
  return _mm256_subs_epu8(bytes, _mm256_set1_epi8(9));
}

// The last 16 bytes of four cells, one to a lane, with '0' taken from each byte.
typedef struct {
  lanes early, late;
} four_cells;

// Ones from a bit of the 128 on.
AVX2 HOT four_cells from_bit(lanes bit) {
  lanes ones = _mm256_set1_epi64x(-1);
  return (four_cells){_mm256_sllv_epi64(ones, bit),
                      _mm256_sllv_epi64(ones, _mm256_subs_epu16(bit, _mm256_set1_epi64x(64)))};
}

// Closes the gap of each cell's decimal mark, and gives the bit after it, or 0 if it has none.
AVX2 HOT lanes drop_decimal(four_cells *cells, char decimal) {
  const int64_t early_ends = 0x4038302820181008, late_ends = (int64_t)0x8078706860585048;
  __m256i mark = _mm256_set1_epi8((char)(decimal ^ '0'));
  lanes early = cells->early, late = cells->late;
  lanes after = _mm256_sad_epu8((_mm256_cmpeq_epi8(early, mark) & early_ends) |
                                    (_mm256_cmpeq_epi8(late, mark) & late_ends),
                                _mm256_setzero_si256());
  four_cells stays = from_bit(after);
  cells->early = _mm256_blendv_epi8(_mm256_slli_epi64(early, 8), early, stays.early);
  cells->late = _mm256_blendv_epi8(_mm256_slli_epi64(late, 8) | _mm256_srli_epi64(early, 56), late,
                                   stays.late);
  return after;
}

typedef struct {
  __m256i even, odd; // the digits of cells 0 and 2, and of 1 and 3, aligned right
  lanes negative, after_decimal;
} four_numbers;

// Takes cells of up to 15 digits and marks; `decimal` is 0 for integers. Gives a bit for each that
// is anything else, codes such as 007 included.
AVX2 HOT int split_four(const char *const ends[4], lanes lengths, char decimal,
                        four_numbers *four) {
  __m256i even = load_halves(ends[0] - 16, ends[2] - 16) ^ _mm256_set1_epi8('0');
  __m256i odd = load_halves(ends[1] - 16, ends[3] - 16) ^ _mm256_set1_epi8('0');
  four_cells cells = {_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)};
  lanes start = 128 - _mm256_slli_epi64(lengths, 3);
  lanes first =
      (_mm256_srlv_epi64(cells.early, start) | _mm256_srlv_epi64(cells.late, start - 64)) & 0xFF;
  four->negative = first == ('-' ^ '0');
  start += four->negative & 8;
  four_cells kept = from_bit(start);
  cells = (four_cells){cells.early & kept.early, cells.late & kept.late};
  four->after_decimal = decimal ? drop_decimal(&cells, decimal) : _mm256_setzero_si256();
  four->even = _mm256_unpacklo_epi64(cells.early, cells.late);
  four->odd = _mm256_unpackhi_epi64(cells.early, cells.late);
  lanes is_whole = four->after_decimal == 0, spare = 112 - start; // negative for a single byte
  lanes refused = (start - 8) | (spare + (is_whole & 8)) | (is_whole & (first == 0) & ~spare) |
                  ~(excess_over_nine(_mm256_max_epu8(cells.early, cells.late)) == 0);
  return _mm256_movemask_pd((__m256d)refused);
}

AVX2 HOT lanes digits_of(const four_numbers *four) {
  __m256i eights = eights_of(four->even, four->odd);
  return _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)) + _mm256_srli_epi64(eights, 32);
}

AVX2 HOT void store_four_integers(const four_numbers *four, int64_t *values) {
  _mm256_storeu_si256((void *)values, (digits_of(four) ^ four->negative) - four->negative);
}

// The digits and the power of ten are both exact, so their quotient is correctly rounded.
AVX2 HOT void store_four_reals(const four_numbers *four, double *values) {
  const __m256i upper_halves = _mm256_setr_epi32( // of 1 to 1e7, whose lower halves are zero
      0x3FF00000, 0x40240000, 0x40590000, 0x408F4000, 0x40C38800, 0x40F86A00, 0x412E8480,
      0x416312D0);
  lanes places = -_mm256_srli_epi64(four->after_decimal, 3);
  __m256d power = (__m256d)_mm256_slli_epi64(_mm256_permutevar8x32_epi32(upper_halves, places), 32);
  power *= _mm256_blendv_pd(_mm256_set1_pd(1), _mm256_set1_pd(1e8),
                            (__m256d)_mm256_slli_epi64(places, 60));
  __m256d shift = _mm256_set1_pd(0x1p52), whole = (__m256d)(digits_of(four) | (lanes)shift) - shift;
  _mm256_storeu_pd(values, whole / (__m256d)((lanes)power | _mm256_slli_epi64(four->negative, 63)));
}

// A bit for each cell that has a decimal mark.
AVX2 HOT int decimals_of(const four_numbers *four) {
  return _mm256_movemask_pd((__m256d)-four->after_decimal);
}

// The digits of a cell with a decimal mark, no exponent and up to 19 digits that count; or else 0.
AVX2 HOT uint64_t split_long(text_span cell, char decimal, int64_t *power) {
  static const int64_t zeros_then_ones[8] = {0, 0, 0, 0, -1, -1, -1, -1};
  const char *last_bytes = (const char *)zeros_then_ones;
  uint64_t length = (uint64_t)(cell.end - cell.begin) - (*cell.begin == '-');
  __m256i bytes = load_32(cell.end - 32);
  uint64_t places = _lzcnt_u32(bits_equal(bytes, decimal));
  *power = -(int64_t)places;
  if (length > 32 || places >= length) return 0;
  bytes = _mm256_blendv_epi8(load_32(cell.end - 33), bytes, load_32(last_bytes + places));
  bytes = (bytes ^ _mm256_set1_epi8('0')) & load_32(last_bytes + length - 1);
  __m256i eights = eights_of(bytes, bytes), excess = excess_over_nine(bytes);
  uint64_t high = (uint64_t)eights[0], low = (uint64_t)eights[2];
  if (!_mm256_testz_si256(excess, excess) || (uint32_t)high != 0 || high >> 32 >= 1000) return 0;
  return ((high >> 32) * 100000000 + (uint32_t)low) * 100000000 + (low >> 32);
}
#endif

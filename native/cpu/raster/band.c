#include "cpu/raster/band.h"

#include "core/interrupt.h"
#include "cpu/raster/numbers.h"

ALWAYS_INLINE void reduce_columns(const raster_sink *sink, const raster_band *band,
                                  raster_layer layer, i64 kind, u64 *restrict terms) {
  double spare[BAND_COLUMNS];
  i64 columns = band->columns;
  bool has_values = layer.column != 0 && layer.column != RASTER_OWN_VALUE;
  if (!has_values) memset(spare, 0, (size_t)columns * sizeof *spare);
  memset(terms, 0, (size_t)columns * sizeof *terms);
  for (i64 row = 0; row < band->rows; row++) {
    i64 first = band->first_cell + row * band->row_stride;
    const double *values = spare;
    if (has_values)
      values = read_numbers(numbers_of(sink->target->columns[layer.column - 1], 0), first, columns,
                            spare);
    for (i64 i = 0; i < columns; i++) {
      raster_hit hit = {layer.first_row + first + i, values[i], 1, true};
      terms[i] = combine_words(layer_combines(kind), terms[i], layer_term(kind, hit, 0));
    }
  }
}

ALWAYS_INLINE void spread_across(const raster_band *band, int how, const u64 *restrict terms) {
  u64 *restrict line = band->line;
  const pixel_span *spans = band->spans;
  memset(line + band->across.begin, 0,
         (size_t)(band->across.end - band->across.begin) * sizeof *line);
  for (i64 i = 0, columns = band->columns; i < columns; i++)
    for (i32 x = spans[i].begin; x < spans[i].end; x++)
      line[x] = combine_words(how, line[x], terms[i]);
}

static void add_counts(u8 *restrict bytes, u64 *totals, const u64 *restrict counts, i64 length) {
  u64 carried = 0;
  for (i64 i = 0; i < length; i++) carried |= bytes[i] + counts[i];
  for (i64 i = 0; carried > UINT8_MAX && i < length; i++) {
    u64 carry = (bytes[i] + counts[i]) & ~(u64)UINT8_MAX;
    if (carry) add_to_word(totals + i, carry);
  }
  for (i64 i = 0; i < length; i++) bytes[i] += (u8)counts[i];
}

ALWAYS_INLINE void add_band_as(const raster_sink *sink, const raster_band *band, i64 index,
                               i64 kind) {
  raster_layer layer = sink->target->layers[index];
  u64 terms[BAND_COLUMNS], *totals = (u64 *)accel_array_data(sink->target->state) + layer.at;
  int how = layer_combines(kind);
  reduce_columns(sink, band, layer, kind, terms);
  spread_across(band, how, terms);
  const u64 *restrict line = band->line + band->across.begin;
  i64 length = band->across.end - band->across.begin;
  for (i64 y = band->up.begin; y < band->up.end; y++) {
    if ((y - band->up.begin) % 64 == 63 && accel_interrupted()) return;
    i64 first = y * sink->width + band->across.begin;
    if (how == COMBINE_COUNTS) {
      add_counts((u8 *)sink->layers[index] + first, totals + first, line, length);
    } else {
      u64 *restrict words = (u64 *)sink->layers[index] + first;
      for (i64 x = 0; x < length; x++) words[x] = combine_words(how, words[x], line[x]);
    }
  }
}

#define KIND(kind)                                                                                 \
  case kind: add_band_as(sink, band, i, kind); break

void raster_add_band(raster_sink *sink, const raster_band *band) {
  for (i64 i = 0; i < sink->target->layer_count; i++) {
    switch (sink->target->layers[i].kind) {
      KIND(LAYER_SUM);
      KIND(LAYER_HIGHEST);
      KIND(LAYER_LOWEST);
      KIND(LAYER_EARLIEST);
      KIND(LAYER_LATEST);
      KIND(LAYER_COVER_SUM);
      KIND(LAYER_COVER_HIGHEST);
    default: add_band_as(sink, band, i, LAYER_HITS); // every hit is a visit
    }
  }
}

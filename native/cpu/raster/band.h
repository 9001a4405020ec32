// A band is some rows of a mesh's cells that all fall on the same rows of pixels. They are reduced
// down their columns in loops that vectorise, and only the results are spread over the pixels.
#pragma once

#include "cpu/raster/sink.h"
#include "math/raster_quads.h"

enum { BAND_COLUMNS = 1024 };

typedef struct {
  i64 first_cell, row_stride, rows, columns;
  const pixel_span *spans; // of each column
  pixel_span across, up;   // of them all
  u64 *line;               // room for the canvas's width
} raster_band;

// Categories, and layers that follow others, need each hit's own cell.
static inline bool raster_takes_bands(const raster_target *target) {
  for (i64 i = 0; i < target->layer_count; i++)
    if (target->layers[i].label_column || layer_follows(target->layers[i].kind)) return false;
  return true;
}

#define raster_add_band CPU_SHARED(raster_add_band)

void raster_add_band(raster_sink *sink, const raster_band *band);

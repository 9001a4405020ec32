KERNEL void design_rows(ARRAY(const real, x), ARRAY(const real, y), ARRAY(const real, weights),
                        ARRAY(const real, shift), ARRAY(const i64, columns), ARRAY(real, rows),
                        i64 count, i64 d, i64 t, i64 width) {
  SEEK(x), SEEK(y), SEEK(weights), SEEK(shift), SEEK(columns), SEEK(rows);
  i64 taken = width - 1 - t;
  FOR_EACH(at, count * width) {
    i64 i = at / width, column = at % width - 1;
    real value = 1;
    if (column >= taken) {
      value = y[i * t + column - taken] - shift[1 + column];
    } else if (column >= 0) {
      i64 source = columns ? columns[column] - 1 : column;
      value = (source >= 0 && source < d ? x[i * d + source] : 0) - shift[1 + column];
    }
    rows[at] = weights ? value * sqrt(weights[i]) : value;
  }
}

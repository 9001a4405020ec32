KERNEL void design_rows(ARRAY(const real, x), ARRAY(const real, y), ARRAY(const real, weights),
                        ARRAY(const real, shift), ARRAY(real, rows), i64 count, i64 d, i64 t) {
  SEEK(x), SEEK(y), SEEK(weights), SEEK(shift), SEEK(rows);
  i64 width = 1 + d + t;
  FOR_EACH(at, count * width) {
    i64 i = at / width, column = at % width;
    real value = 1;
    if (column > 0)
      value = (column <= d ? x[i * d + column - 1] : y[i * t + column - 1 - d]) - shift[column];
    rows[at] = weights ? value * sqrt(weights[i]) : value;
  }
}

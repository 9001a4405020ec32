#include "io/csv/chunks.h"

#include "core/integers.h"
#include "cpu/parallel.h"
#include "io/csv/grid.h"

typedef struct {
  int64_t line_ends[2]; // after an even and an odd number of the piece's own quotes
  bool odd;
} piece_counts;

typedef struct {
  text_span text;
  bool quotes;
  piece_counts *pieces;
} count_job;

HOT bool closes_line(const char *at, const char *end) {
  return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

HOT bytes16 line_ends(const char *at) {
  bytes16 bytes = load_bytes(at);
  return (bytes == '\n') | ((bytes == '\r') & (load_bytes(at + 1) != '\n'));
}

// Of bytes whose sum is below 256.
HOT int64_t sum_of_bytes(uint64_t word) {
  return (int64_t)(word * EACH_BYTE(1) >> 56);
}

// These leave at least the last byte, whose neighbour may lie outside the text.
static const char *count_bare(const char *at, const char *end, piece_counts *counts) {
  for (; end - at > 16 * 16; at += 16 * 16) {
    bytes16 sums = {0};
    for (int i = 0; i < 16; i++) sums -= line_ends(at + 16 * i);
    counts->line_ends[0] += sum_of_bytes(half_of(sums, 0)) + sum_of_bytes(half_of(sums, 1));
  }
  return at;
}

static const char *count_quoted(const char *at, const char *end, piece_counts *counts) {
  uint64_t quotes = 0;
  int64_t all = 0, odd = 0;
  for (; end - at > 16; at += 16) {
    bytes16 ends = line_ends(at) & 1, marks = (load_bytes(at) == '"') & 1;
    for (int half = 0; half < 2; half++) {
      uint64_t so_far = (half_of(marks, half) + quotes) * EACH_BYTE(1); // a running sum by byte
      all += sum_of_bytes(half_of(ends, half));
      odd += sum_of_bytes(half_of(ends, half) & so_far);
      quotes = so_far >> 56 & 1;
    }
  }
  *counts = (piece_counts){{all - odd, odd}, quotes};
  return at;
}

#ifdef __x86_64__
AVX2 static const char *count_wide(const char *at, const char *end, bool quotes,
                                   piece_counts *counts) {
  uint64_t inside = 0, any_returns = 0, use_quotes = quotes ? UINT64_MAX : 0;
  int64_t all = 0, odd = 0;
  for (; end - at > 64; at += 64) {
    uint64_t ends = line_ends_64(at, &any_returns);
    inside = running_parity(find_64(at, '"') & use_quotes) ^ -(inside >> 63);
    all += __builtin_popcountll(ends);
    odd += __builtin_popcountll(ends & inside);
  }
  *counts = (piece_counts){{all - odd, odd}, inside >> 63};
  return at;
}
#endif

static const char *count_most(const char *at, const char *end, bool quotes, piece_counts *counts) {
#ifdef __x86_64__
  if (accel_text_has_avx2()) return count_wide(at, end, quotes, counts);
#endif
  bool quoted = quotes && memchr(at, '"', (size_t)(end - at));
  return (quoted ? count_quoted : count_bare)(at, end, counts);
}

static void count_piece(const void *data, accel_chunk chunk) {
  const count_job *job = data;
  const char *at = job->text.begin + chunk.begin, *end = job->text.begin + chunk.end;
  piece_counts counts = {{0, 0}, false};
  for (at = count_most(at, end, job->quotes, &counts); at < end; at++) {
    counts.odd ^= job->quotes && *at == '"';
    counts.line_ends[counts.odd] += closes_line(at, job->text.end);
  }
  job->pieces[chunk.index] = counts;
}

// The end of the last row that closes before `at`, where a quote is open if `inside`.
static const char *last_row_end(const count_job *job, const char *at, bool inside) {
  for (; inside || !closes_line(at - 1, job->text.end); at--)
    inside ^= job->quotes && at[-1] == '"';
  return at;
}

accel_status csv_cut(text_span text, bool quotes, int64_t piece_bytes, accel_array *chunks,
                     int64_t *count) {
  int64_t length = text.end - text.begin, pieces = accel_divide_up(length, piece_bytes);
  ACCEL_SCOPED_ARRAY(counts);
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_U8, pieces * (int64_t)sizeof(piece_counts), &counts));
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_U8, (pieces + 1) * (int64_t)sizeof(csv_chunk), chunks));
  count_job job = {text, quotes, accel_array_data(&counts)};
  ACCEL_TRY(accel_parallel_for(length, piece_bytes, 0, count_piece, &job));
  csv_chunk *made = accel_array_data(chunks);
  const char *begin = text.begin;
  bool inside = false;
  *count = 0;
  for (int64_t i = 0; i < pieces; i++) {
    int64_t lines = job.pieces[i].line_ends[inside];
    inside ^= job.pieces[i].odd;
    if (lines == 0) continue;
    const char *piece_end = text.begin + accel_min((i + 1) * piece_bytes, length);
    const char *end = last_row_end(&job, piece_end, inside);
    made[(*count)++] = (csv_chunk){{begin, end}, lines};
    begin = end;
  }
  if (begin < text.end) made[(*count)++] = (csv_chunk){{begin, text.end}, 1};
  return ACCEL_OK;
}

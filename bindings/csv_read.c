// Rows of a text, as cells or as columns. Each function takes the text, two offsets and a dialect.
#include "csv.h"

#include "core/integers.h"
#include "io/csv/labels.h"
#include "io/csv/marks.h"
#include "io/text/buffer.h"
#include "io/text/powers.h"

#include <math.h>

#define BLOCK_TYPE "accel.csv_block"

enum { TEXT = 1, DIALECT = 4, READINGS = 5, MOST_MISSING_WORDS = 256 };

typedef struct {
  csv_block block;
  text_span missing_words[MOST_MISSING_WORDS];
  double missing_numbers[MOST_MISSING_WORDS];
  csv_column columns[];
} owned_block;

static csv_dialect check_dialect(lua_State *L) {
  luaL_checktype(L, DIALECT, LUA_TTABLE);
  csv_trim trim = lua_getfield(L, DIALECT, "trim") == LUA_TNIL ? CSV_TRIM_SURROUNDED
                  : lua_toboolean(L, -1)                       ? CSV_TRIM_ALL
                                                               : CSV_TRIM_NONE;
  lua_pop(L, 1);
  return (csv_dialect){*span_field(L, DIALECT, "separator").begin, flag_field(L, DIALECT, "quotes"),
                       trim, flag_field(L, DIALECT, "unguard")};
}

static lua_Integer offset_of(lua_State *L, const char *at) {
  return at - text_bytes(lua_touserdata(L, TEXT));
}

// Where quotes enclose cells, any left in a cell's text are doubled.
static void push_cell(lua_State *L, text_span text, bool quotes) {
  size_t length = (size_t)(text.end - text.begin);
  if (!quotes || !memchr(text.begin, '"', length)) {
    lua_pushlstring(L, text.begin, length);
    return;
  }
  luaL_Buffer buffer;
  char *begin = luaL_buffinitsize(L, &buffer, length), *to = begin;
  for (const char *at = text.begin; at < text.end; at += 1 + (*at == '"')) *to++ = *at;
  luaL_pushresultsize(&buffer, (size_t)(to - begin));
}

static int push_flaw(lua_State *L, csv_flaw flaw, const char *at, int64_t column) {
  static const char *const names[] = {"", "unclosed_quote", "stray_quote", "width", "huge_cell"};
  lua_pushnil(L);
  lua_createtable(L, 0, 3);
  lua_pushstring(L, names[flaw]);
  lua_setfield(L, -2, "kind");
  set_integer(L, "offset", offset_of(L, at));
  set_integer(L, "column", column);
  return 2;
}

static int split(lua_State *L) {
  text_span text = check_lines(L, TEXT);
  csv_dialect dialect = check_dialect(L);
  lua_Integer most_cells = luaL_checkinteger(L, 5);
  luaL_argcheck(L, text.begin < text.end, 2, "no row is left");
  accel_prepare_powers();
  lua_newtable(L);
  lua_newtable(L);
  const char *at = start_of_row(dialect, text.begin);
  for (lua_Integer column = 1;; column++, at++) {
    csv_cell cell;
    at = take_cell(dialect, at, text.end, &cell);
    if (cell.flaw) return push_flaw(L, cell.flaw, at, column);
    if (column > most_cells) return push_flaw(L, CSV_WRONG_WIDTH, text.begin, column);
    if (cell.quoted && dialect.unguard && *cell.text.begin == '\'')
      cell.text.begin += csv_is_formula(cell.text);
    push_cell(L, cell.text, dialect.quotes);
    lua_rawseti(L, -3, column);
    lua_pushboolean(L, cell.quoted);
    lua_rawseti(L, -2, column);
    at = close_cell(dialect, at);
    if (is_line_end(*at)) break;
  }
  lua_pushinteger(L, offset_of(L, past_line_end(at, text.end)));
  return 3;
}

static int skip_rows(lua_State *L) {
  text_span text = check_lines(L, TEXT);
  int64_t enough = accel_clamp(luaL_checkinteger(L, 6), 0, text.end - text.begin);
  lua_pushinteger(L, offset_of(L, csv_skip_rows(check_dialect(L), text, luaL_checkinteger(L, 5),
                                                text.begin + enough, lua_toboolean(L, 7))));
  return 1;
}

// Reads the table on top of the stack.
static void check_reading(lua_State *L, csv_column *column) {
  static const char *const kinds[] = {"", "integer", "real", "boolean", "date", "text", NULL};
  static const accel_dtype usual[] = {ACCEL_U8,   ACCEL_I64, ACCEL_F64,
                                      ACCEL_BOOL, ACCEL_F64, ACCEL_I32};
  int reading = lua_gettop(L);
  lua_getfield(L, reading, "kind");
  column->kind = (csv_kind)luaL_checkoption(L, -1, NULL, kinds);
  column->dtype = usual[column->kind];
  if (lua_getfield(L, reading, "dtype") != LUA_TNIL) {
    accel_dtype dtype = check_dtype(L, -1);
    if ((column->kind == CSV_REAL && dtype == ACCEL_F32) ||
        (column->kind == CSV_INTEGER && (dtype == ACCEL_I32 || dtype == ACCEL_U8)))
      column->dtype = dtype;
  }
  lua_settop(L, reading);
  column->format =
      (number_format){*span_field(L, reading, "decimal").begin == ',' ? ',' : '.',
                      *span_field(L, reading, "thousands").begin, column->dtype == ACCEL_F32};
  column->codes_fit = flag_field(L, reading, "codes_fit");
  column->day_first = flag_field(L, reading, "day_first");
  column->all_marked = flag_field(L, reading, "all_marked");
}

static void check_missing_words(lua_State *L, owned_block *owned) {
  lua_Unsigned count = lua_getfield(L, DIALECT, "na") == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
  if (count > MOST_MISSING_WORDS)
    raise_invalid(L, "na may hold at most %d spellings", MOST_MISSING_WORDS);
  accel_prepare_powers();
  for (int i = 1; i <= (int)count; i++) {
    lua_rawgeti(L, -1, i);
    text_span word = span_trimmed(check_span(L, -1));
    lua_pop(L, 1);
    if (word.begin == word.end) continue;
    text_number number;
    bool is_number =
        is_digit(word.end[-1]) && accel_read_number(word, (number_format){'.'}, &number);
    owned->missing_words[owned->block.missing_count] = word;
    owned->missing_numbers[owned->block.missing_count++] = is_number ? number.real : NAN;
  }
  lua_pop(L, 1);
  owned->block.missing_words = owned->missing_words;
  owned->block.missing_numbers = owned->missing_numbers;
}

static void set_example(lua_State *L, const char *name, csv_example cell, bool quotes) {
  if (!cell.row_start) return;
  lua_createtable(L, 0, 4);
  push_cell(L, cell.text, quotes);
  lua_setfield(L, -2, "text");
  set_integer(L, "offset", offset_of(L, cell.text.begin));
  set_integer(L, "row_start", offset_of(L, cell.row_start));
  set_integer(L, "row", cell.row + 1);
  lua_setfield(L, -2, name);
}

static void push_column(lua_State *L, const csv_column *column, bool quotes) {
  const csv_findings *findings = &column->findings;
  lua_createtable(L, 0, 8);
  *push_array(L) = accel_array_share(&column->values);
  lua_setfield(L, -2, "values");
  set_integer(L, "fits", column->values.shape[0] - findings->missing - findings->misfits);
  set_integer(L, "missing", findings->missing);
  set_integer(L, "misfits", findings->misfits);
  set_integer(L, "marked", findings->marked);
  set_flag(L, "codes", findings->codes);
  set_flag(L, "decimals", findings->decimals);
  set_flag(L, "thousands", findings->thousands);
  set_flag(L, "both_marks", findings->both_marks);
  set_flag(L, "quoted_blanks", findings->quoted_blanks);
  set_example(L, "misfit", findings->misfit, quotes);
  set_example(L, "doubt", findings->doubt, quotes);
  if (column->kind != CSV_TEXT) return;
  const csv_label *labels = accel_array_data(&column->labels);
  lua_createtable(L, (int)column->label_count, 0);
  for (int64_t i = 0; i < column->label_count; i++) {
    push_cell(L, csv_label_text(&labels[i]), quotes);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "labels");
}

static int release_block(lua_State *L) {
  csv_block *block = luaL_checkudata(L, 1, BLOCK_TYPE);
  if (block->columns) csv_release_block(block);
  return 0;
}

static int read_block(lua_State *L) {
  text_span text = check_lines(L, TEXT);
  csv_dialect dialect = check_dialect(L);
  luaL_checktype(L, READINGS, LUA_TTABLE);
  lua_Integer width = integer_field(L, DIALECT, "width");
  luaL_argcheck(L, width >= 1 && width <= INT32_MAX, DIALECT, "the width is out of range");
  owned_block *owned =
      push_owner(L, sizeof *owned + (size_t)width * sizeof(csv_column), BLOCK_TYPE, release_block);
  csv_block *block = &owned->block;
  *block = (csv_block){dialect,
                       text,
                       integer_field(L, DIALECT, "chunk_bytes"),
                       flag_field(L, DIALECT, "fill"),
                       .width = width,
                       .columns = owned->columns};
  check_missing_words(L, owned);
  for (lua_Integer i = 0; i < width; i++, lua_pop(L, 1))
    if (lua_rawgeti(L, READINGS, i + 1) == LUA_TTABLE) check_reading(L, &block->columns[i]);
  GUARDED(L, csv_read_block(block));
  if (block->flaw) return push_flaw(L, block->flaw, block->flaw_at, block->flaw_column);
  lua_newtable(L);
  for (lua_Integer i = 0; i < width; i++) {
    if (block->columns[i].kind == CSV_SKIP) continue;
    push_column(L, &block->columns[i], dialect.quotes);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static const luaL_Reg functions[] = {
    {"csv_split", split}, {"csv_skip_rows", skip_rows}, {"csv_read", read_block}, {NULL, NULL}};

void open_csv_read(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}

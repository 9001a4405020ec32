// Columns to a file.
#include "csv.h"

#include "io/csv/marks.h"
#include "io/csv/write.h"
#include "io/text/powers.h"

#define WRITER_TYPE "accel.csv_writer"

enum { COLUMNS = 2, STYLE = 3 };

typedef struct {
  csv_writer writer;
  csv_source columns[];
} owned_writer;

static int release_writer(lua_State *L) {
  owned_writer *owned = luaL_checkudata(L, 1, WRITER_TYPE);
  for (int64_t i = 0; i < owned->writer.width; i++) accel_array_release(&owned->columns[i].values);
  return 0;
}

// Reads the list on top of the stack. The table at `anchors` keeps the records alive.
static void check_labels(lua_State *L, csv_source *column, int anchors) {
  column->label_count = (int64_t)lua_rawlen(L, -1);
  column->labels = lua_newuserdatauv(L, (size_t)column->label_count * sizeof(csv_text), 0);
  lua_rawsetp(L, anchors, column);
  for (int64_t i = 0; i < column->label_count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, i + 1);
    column->labels[i] = (csv_text){check_span(L, -1)};
  }
}

// Reads the table on top of the stack.
static void check_source(lua_State *L, csv_source *column, int64_t rows, int anchors) {
  int source = lua_gettop(L);
  lua_getfield(L, source, "values");
  column->values = accel_array_share(check_array(L, -1));
  column->is_date = flag_field(L, source, "is_date");
  column->blank_is_text = flag_field(L, source, "blank_is_text");
  column->is_text = lua_getfield(L, source, "labels") == LUA_TTABLE;
  const accel_array *values = &column->values;
  if (accel_array_device(values) != accel_cpu() || values->axes != 1 || values->shape[0] != rows ||
      element_is_complex(values->dtype) || (column->is_text && values->dtype != ACCEL_I32))
    raise_invalid(L, "expected real vectors of one length on the CPU");
  if (column->is_text) check_labels(L, column, anchors);
  lua_settop(L, source);
}

static int write_columns(lua_State *L) {
  FILE *file = check_file(L, 1);
  luaL_checktype(L, COLUMNS, LUA_TTABLE);
  luaL_checktype(L, STYLE, LUA_TTABLE);
  size_t width = lua_rawlen(L, COLUMNS);
  luaL_argcheck(L, width > 0, COLUMNS, "there are no columns");
  lua_newtable(L);
  int anchors = lua_gettop(L);
  owned_writer *owned =
      push_owner(L, sizeof *owned + width * sizeof(csv_source), WRITER_TYPE, release_writer);
  csv_writer *writer = &owned->writer;
  *writer = (csv_writer){.file = file,
                         .separator = *span_field(L, STYLE, "separator").begin,
                         .decimal = *span_field(L, STYLE, "decimal").begin,
                         .head = span_field(L, STYLE, "head"),
                         .line_end = span_field(L, STYLE, "line_end"),
                         .missing = span_field(L, STYLE, "na"),
                         .guard = flag_field(L, STYLE, "guard"),
                         .mark_text = flag_field(L, STYLE, "mark_text"),
                         .gzip = flag_field(L, STYLE, "gzip"),
                         .width = (int64_t)width,
                         .rows = integer_field(L, STYLE, "rows"),
                         .columns = owned->columns};
  for (int64_t i = 0; i < writer->width; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, COLUMNS, i + 1);
    check_source(L, &writer->columns[i], writer->rows, anchors);
  }
  GUARDED(L, csv_write(writer));
  if (writer->bad_row == 0) return 0;
  lua_pushinteger(L, writer->bad_column);
  lua_pushinteger(L, writer->bad_row);
  return 2;
}

static int classify(lua_State *L) {
  text_span text = check_span(L, 1);
  accel_prepare_powers();
  lua_pushboolean(L, csv_resembles_number(text, *luaL_checkstring(L, 2)));
  lua_pushboolean(L, csv_is_formula(text));
  return 2;
}

static const luaL_Reg functions[] = {
    {"csv_write", write_columns}, {"csv_classify", classify}, {NULL, NULL}};

void open_csv_write(lua_State *L) {
  luaL_setfuncs(L, functions, 0);
}

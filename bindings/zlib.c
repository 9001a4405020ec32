// CRC-32, and raw deflate streams that Lua feeds a piece at a time.
#include "files.h"

#include <limits.h>
#include <zlib.h>

#define DEFLATER_TYPE "accel.deflater"
#define INFLATER_TYPE "accel.inflater"

enum { RAW_WINDOW = -MAX_WBITS, MEMORY_LEVEL = 8, OUTPUT_STEP = 1 << 16 };

static int checksum(lua_State *L) {
  uLong so_far = (uLong)luaL_checkinteger(L, 1);
  byte_span bytes = check_bytes(L, 2);
  lua_pushinteger(L, (lua_Integer)crc32_z(so_far, bytes.data, bytes.length));
  return 1;
}

static _Noreturn void raise_out_of_memory(lua_State *L) {
  raise_failure(L, accel_fail(ACCEL_OUT_OF_MEMORY, "out of memory"));
}

static z_stream *push_stream(lua_State *L, const char *type) {
  z_stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
  *stream = (z_stream){0};
  luaL_setmetatable(L, type);
  return stream;
}

static int new_deflater(lua_State *L) {
  if (deflateInit2(push_stream(L, DEFLATER_TYPE), Z_DEFAULT_COMPRESSION, Z_DEFLATED, RAW_WINDOW,
                   MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    raise_out_of_memory(L);
  return 1;
}

static int new_inflater(lua_State *L) {
  if (inflateInit2(push_stream(L, INFLATER_TYPE), RAW_WINDOW) != Z_OK) raise_out_of_memory(L);
  return 1;
}

static void give_input(lua_State *L, z_stream *stream, size_t skipped) {
  byte_span input = check_bytes(L, 2);
  luaL_argcheck(L, skipped <= input.length && input.length <= UINT_MAX, 2, "bad length");
  stream->next_in = input.data + skipped;
  stream->avail_in = (uInt)(input.length - skipped);
}

// (deflater, bytes, is_last) gives whatever output is ready.
static int deflate_piece(lua_State *L) {
  z_stream *stream = luaL_checkudata(L, 1, DEFLATER_TYPE);
  int flush = lua_toboolean(L, 3) ? Z_FINISH : Z_NO_FLUSH;
  give_input(L, stream, 0);
  luaL_Buffer output;
  luaL_buffinit(L, &output);
  do {
    stream->next_out = (Bytef *)luaL_prepbuffsize(&output, OUTPUT_STEP);
    stream->avail_out = OUTPUT_STEP;
    if (deflate(stream, flush) == Z_STREAM_ERROR) raise_invalid(L, "the deflater has been closed");
    luaL_addsize(&output, OUTPUT_STEP - stream->avail_out);
  } while (stream->avail_out == 0);
  luaL_pushresult(&output);
  return 1;
}

// (inflater, bytes, skipped, most) gives at most that much output, how much of `bytes` is now used,
// and whether the stream has ended; or nothing, if the stream is damaged.
static int inflate_piece(lua_State *L) {
  z_stream *stream = luaL_checkudata(L, 1, INFLATER_TYPE);
  lua_Integer skipped = luaL_checkinteger(L, 3), most = luaL_checkinteger(L, 4);
  luaL_argcheck(L, most > 0 && most <= INT_MAX, 4, "out of range");
  luaL_Buffer output;
  stream->next_out = (Bytef *)luaL_buffinitsize(L, &output, (size_t)most);
  stream->avail_out = (uInt)most;
  give_input(L, stream, (size_t)skipped);
  lua_Integer offered = stream->avail_in;
  int status = inflate(stream, Z_NO_FLUSH);
  if (status == Z_MEM_ERROR) raise_out_of_memory(L);
  if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) return 0;
  luaL_pushresultsize(&output, (size_t)most - stream->avail_out);
  lua_pushinteger(L, skipped + offered - stream->avail_in);
  lua_pushboolean(L, status == Z_STREAM_END);
  return 3;
}

// zlib ignores a stream that has been ended already.
static int end_deflater(lua_State *L) {
  deflateEnd(luaL_checkudata(L, 1, DEFLATER_TYPE));
  return 0;
}

static int end_inflater(lua_State *L) {
  inflateEnd(luaL_checkudata(L, 1, INFLATER_TYPE));
  return 0;
}

static const luaL_Reg functions[] = {{"crc32", checksum},        {"deflater", new_deflater},
                                     {"inflater", new_inflater}, {"deflate", deflate_piece},
                                     {"inflate", inflate_piece}, {NULL, NULL}};

void open_zlib(lua_State *L) {
  define_owner(L, DEFLATER_TYPE, end_deflater);
  define_owner(L, INFLATER_TYPE, end_inflater);
  luaL_setfuncs(L, functions, 0);
}

--- NumPy's .npz format: a zip archive of .npy files.
local directory = require "accel.io.zip.directory"
local failure = require "accel.util.failure"
local file = require "accel.io.file"
local frame = require "accel.frame"
local is = require "accel.util.constraints"
local member = require "accel.io.zip.member"
local npy = require "accel.io.npy"
local options = require "accel.util.options"
local source = require "accel.io.source"
local stream = require "accel.io.stream"
local text = require "accel.util.text"
local writer = require "accel.io.zip.writer"

local npz = {}

--- Unless told otherwise, an archive may unpack to this many bytes, or this many times its size.
local ALWAYS_ALLOWED <const>, MOST_GROWTH <const> = 1 << 30, 100

local LONGEST_NAME <const> = 0xFFFF - #".npy"

---@class accel.NpzOptions
---@field device string?
---@field names string[]? the arrays to read, if not all
---@field max_bytes number? the most that they may unpack to

npz.read_options = options.merge(npy.read_options, {
  names = { is.list_of(is.string) },
  max_bytes = { is.number { at_least = 0, infinite = true } },
})

local write_options =
  options.merge(npy.write_options, { compress = { is.boolean, default = false } })

--- The entries of `found` that the `names` option asks for.
---@generic T
---@param found table<string, T>
---@param names string[]?
---@param path string
---@return table<string, T>
local function choose(found, names, path)
  if not names then return found end
  local chosen = {}
  for _, name in ipairs(names) do
    if not found[name] then
      local hint = text.suggestion(name, text.sorted_keys(found)):gsub("%c", "?")
      failure.raise("%s has no array named %s%s", path, text.show(name), hint)
    end
    chosen[name] = found[name]
  end
  return chosen
end

---@param from accel.Source
---@return table<string, accel.ZipMember>
local function members_by_name(from)
  local members = {}
  for _, entry in ipairs(directory.read(from)) do
    local name = entry.name:gsub("%.npy$", "")
    if members[name] then stream.raise_damaged(from.name, "it has %s twice", text.show(name)) end
    local is_folder = entry.name:sub(-1) == "/" and entry.size == 0
    if not is_folder then members[name] = entry end
  end
  return members
end

---@param from accel.Source
---@param wanted accel.NpzOptions
---@return table<string, accel.Array|string[]|string>
function npz.read_source(from, wanted)
  from:expect_format "npz"
  local members, total = choose(members_by_name(from), wanted.names, from.name), 0.0
  for _, entry in pairs(members) do
    total = total + entry.size
  end
  local allowed = wanted.max_bytes or math.max(ALWAYS_ALLOWED, MOST_GROWTH * from.size)
  if total > allowed then
    local problem =
      "%s unpacks to %.0f bytes, more than max_bytes (%.0f); raise that if you trust it"
    failure.raise(problem, from.name, total, allowed)
  end
  local arrays = {}
  for _, name in ipairs(text.sorted_keys(members)) do
    arrays[name] = member.read(from, members[name], npy.parse, wanted.device)
  end
  return arrays
end

---@param path string
---@param given accel.NpzOptions?
---@return table<string, accel.Array|string[]|string>
function npz.read(path, given)
  return source.with_file(path, npz.read_source, source.options(npz.read_options, given))
end

local is_name = is.such_that(
  ("UTF-8 text of at most %d bytes, none of them zero"):format(LONGEST_NAME),
  function(name)
    return type(name) == "string"
      and #name <= LONGEST_NAME
      and utf8.len(name) ~= nil
      and not name:find "\0"
  end
)

--- A frame gives its columns, and the items of a list get NumPy's names: arr_0, arr_1 and so on.
---@param arrays any
---@return table<string, any> values, string[] names
local function name_arrays(arrays)
  local named = {}
  if frame.is(arrays) then
    for _, name in ipairs(arrays.names) do
      local column = frame.column(arrays, options.check("a column's name", is_name, name))
      named[name] = column.labels and arrays:col(name) or column.values
    end
    return named, arrays.names
  end
  if not is.plain_table(arrays) then
    failure.raise("arrays must be a table of named arrays, got %s", text.show(arrays))
  end
  for key, value in pairs(arrays) do
    local is_position = math.type(key) == "integer" and key >= 1
    local name = is_position and "arr_" .. key - 1 or options.check("an array's name", is_name, key)
    if named[name] ~= nil then failure.raise("two arrays are named %s", text.show(name)) end
    named[name] = value
  end
  return named, text.sorted_keys(named)
end

---@param path string
---@param arrays table<string|integer, any>|accel.Frame
---@param given { compress: boolean?, order: string?, byte_order: string? }?
function npz.write(path, arrays, given)
  local wanted, contents = options.read(write_options, given), {}
  local named, names = name_arrays(arrays)
  for i, name in ipairs(names) do
    contents[i] =
      { name = name .. ".npy", write = npy.writer(named[name], "arrays." .. name, wanted) }
  end
  file.replace_from(path, function(sink) writer.write(sink, contents, wanted.compress) end)
end

return npz

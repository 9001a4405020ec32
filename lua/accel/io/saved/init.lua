--- accel.save, load, dumps and loads.
local failure = require "accel.util.failure"
local file = require "accel.io.file"
local format = require "accel.io.saved.format"
local is = require "accel.util.constraints"
local native = require "accel.native"
local npy = require "accel.io.npy"
local npz = require "accel.io.npz"
local options = require "accel.util.options"
local source = require "accel.io.source"

local saved = {}

local readers = { npy = npy, npz = npz, safetensors = format }

---@param from accel.Source
---@param wanted accel.NpzOptions
---@return any
local function read(from, wanted)
  if not from.format then
    failure.raise("%s is not a saved, safetensors, .npy or .npz file", from.name)
  end
  if from.format ~= "npz" and wanted.names then
    failure.raise("names picks from a .npz archive, which %s is not", from.name)
  end
  if from.size > (wanted.max_bytes or math.huge) and from.format ~= "npz" then
    failure.raise(
      "%s has %d bytes, more than max_bytes (%.0f)",
      from.name,
      from.size,
      wanted.max_bytes
    )
  end
  return readers[from.format].read_source(from, wanted)
end

---@param path string
---@param value any
---@param given table? there are no options yet
function saved.save(path, value, given)
  options.check("path", is.string, path)
  options.read({}, given)
  file.replace_from(path, format.writer(value))
end

---@param path string
---@param given accel.NpzOptions?
---@return any
function saved.load(path, given)
  return source.with_file(path, read, source.options(npz.read_options, given))
end

---@param value any
---@param given table? there are no options yet
---@return string
function saved.dumps(value, given)
  options.read({}, given)
  local pieces = {}
  format.writer(value)(function(bytes)
    pieces[#pieces + 1] = type(bytes) == "string" and bytes
      or native.read_bytes(bytes --[[@as accel.Array]])
  end)
  return table.concat(pieces)
end

---@param bytes string
---@param given accel.NpzOptions?
---@return any
function saved.loads(bytes, given)
  local from = source.of_string(options.check("bytes", is.string, bytes), "the string")
  return read(from, source.options(npz.read_options, given))
end

return saved

-- Seeded values for the file specs, an exact comparison, and ways to damage a file.
local accel = require "accel"
local dtypes = require "accel.array.dtypes"
local frame = require "accel.frame"
local native = require "accel.native"
local text = require "accel.util.text"
local view = require "accel.array.view"

local samples = {}

samples.DTYPES = { "f32", "f64", "i32", "i64", "u8", "bool", "c64", "c128" }

-- Random bits, among them a NaN with a payload wherever there is room for one. No f32 is a
-- signalling NaN, which a device's copy may quieten.
function samples.dense(shape, dtype)
  local a, words = accel.zeros(shape, { dtype = dtype }), {}
  local length, mask = a.size * dtypes.size[dtype], dtype == "bool" and 0x0101010101010101 or -1
  local quiet = (dtype == "f32" or dtype == "c64") and 0x0040000000400000 or 0
  for i = 1, length // 8 + 1 do
    words[i] = ("<i8"):pack((i == 2 and -2 or math.random(0)) & mask | quiet)
  end
  native.write_bytes(a, 0, table.concat(words):sub(1, length))
  return a
end

-- Of any type and shape, perhaps empty, and as likely as not a view with gaps or reversed axes.
function samples.array(device)
  local shape, ranges = {}, {}
  for axis = 1, math.random(4) == 1 and math.random(8) or math.random(3) do
    shape[axis] = math.random(12) == 1 and 0 or math.random(axis <= 3 and 6 or 2)
    ranges[axis] = shape[axis] > 0 and { [3] = ({ 1, 2, -1 })[math.random(3)] } or {}
  end
  local a = samples.dense(shape, samples.DTYPES[math.random(8)]):to(device)
  if math.random(2) == 1 then a = a:slice(table.unpack(ranges)) end
  return math.random(3) == 1 and view.transpose(a) or a
end

function samples.bytes(length) return native.read_bytes(samples.dense({ length }, "u8")) end

local scalars = {
  function() return math.random(0) >> math.random(0, 63) end,
  function() return (("d"):unpack(samples.bytes(8))) end,
  function() return math.random(-3, 3) + 0.0 end,
  function() return math.random(2) == 1 end,
  function() return samples.bytes(math.random(0, 3) ^ 7 // 1 | 0) end,
  function()
    return utf8.char(math.random(0x7f), math.random(0xd7ff), math.random(0x10000, 0x10ffff))
  end,
}

function samples.value(device, depth)
  local kind, value = math.random(depth > 0 and 7 or 3), {}
  local scalar = scalars[math.random(#scalars)]
  if kind == 1 then return scalar() end
  if kind == 2 then return samples.array(device) end
  if kind == 3 then return math.random(2) == 1 and accel.none or samples.dense({ 1 }, "c128")[1] end
  for i = 1, kind == 4 and math.random(60, 70) or math.random(0, 5) do
    local key = kind <= 5 and i or scalars[math.random(#scalars)]()
    value[key == key and key or i] = kind == 4 and scalar() or samples.value(device, depth - 1)
  end
  return value
end

-- Plain tables and strings that are the same only if the values are, to the bit.
function samples.exact(value)
  if accel.is_array(value) then
    return { value.dtype, value.shape, native.read_bytes(native.copy_to(value, "cpu")) }
  elseif math.type(value) == "float" then
    return { float = ("%x"):format(("i8"):unpack(("d"):pack(value))) }
  elseif type(value) ~= "table" then
    return value
  elseif frame.is(value) then
    local columns = {}
    for i, name in ipairs(value.names) do
      columns[i] = { name, samples.exact(value:col(name)) }
    end
    return { frame = columns }
  end
  local fields = {}
  for key, item in next, value do
    fields[key] = samples.exact(item)
  end
  return { class = (getmetatable(value) or {}).__name, fields = fields }
end

function samples.flip(bytes, at, bits)
  return bytes:sub(1, at - 1) .. string.char(bytes:byte(at) ~ bits) .. bytes:sub(at + 1)
end

-- A saved file's header and data, the former as JSON text.
function samples.split(bytes)
  local json, after = ("<s8"):unpack(bytes)
  return json, bytes:sub(after)
end

-- Joins them again under a right checksum, so that the checks behind it are reached.
function samples.seal(json, data)
  local function with(digits)
    return ("<s8"):pack((json:gsub('("accel.crc32":")%x*', "%1" .. digits, 1))) .. data
  end
  return with(("%08x"):format(native.crc32(0, with "00000000")))
end

-- The saved file with its tree, and perhaps its other metadata, changed by `edit`.
function samples.edited(bytes, edit)
  local json, data = samples.split(bytes)
  local header = native.json_decode(json, accel.none)
  local metadata = header.__metadata__
  local tree = native.json_decode(metadata["accel.tree"], accel.none)
  edit(tree, header)
  metadata["accel.tree"] = native.json_encode(tree, accel.none)
  return samples.seal(native.json_encode(header, accel.none), data)
end

local STRAYS =
  { 0, -1, 1, 2, 3, 1 << 40, 1e300, 1e-300, 0.5, "", "f32", "cosine", true, accel.none }

-- Adds each {table, key} under `node`.
function samples.places_in(node, places)
  for _, key in ipairs(text.sorted_keys(node)) do
    table.insert(places, { node, key })
    if type(node[key]) == "table" then samples.places_in(node[key], places) end
  end
  return places
end

-- The saved file with one random change to its data, its tree or its header, and a right checksum.
function samples.damaged(bytes)
  local json, data = samples.split(bytes)
  if #data >= 8 and math.random(3) == 1 then
    local at = math.random(#data // 8) * 8 - math.random(0, 1) * math.random(0, 7)
    return samples.seal(json, samples.flip(data, at, math.random(255)))
  end
  return samples.edited(bytes, function(tree, header)
    local metadata = header.__metadata__
    header.__metadata__ = nil
    local places = samples.places_in(next(header) and math.random(4) == 1 and header or tree, {})
    local node, key = table.unpack(places[math.random(#places)])
    local donor, donor_key = table.unpack(places[math.random(#places)])
    local copy = native.json_decode(native.json_encode(donor[donor_key], accel.none), accel.none)
    node[key] = math.random(3) == 1 and copy or STRAYS[math.random(#STRAYS)]
    header.__metadata__ = metadata
  end)
end

return samples

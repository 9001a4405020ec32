--- Writes a zip archive without seeking, so that it can go down a pipe. As in NumPy, each member's
--- header is zip64, and the directory only where it must be.
local dtypes = require "accel.array.dtypes"
local native = require "accel.native"
local records = require "accel.io.zip.records"

local writer = {}

--- The sizes, offsets and count from which the directory needs zip64.
writer.limits = { bytes = records.SEE_ZIP64, members = 0xFFFF }

local VERSION <const> = 45
local MADE_ON_UNIX <const> = 3 << 8 | VERSION
local PERMISSIONS <const> = tonumber("100644", 8) << 16
local HAS_DESCRIPTOR <const>, UTF8_NAME <const> = 1 << 3, 1 << 11

--- 1 January 1980, so that the same arrays always give the same file.
local TIME <const>, DATE <const> = 0, 1 << 5 | 1

---@param record { signature: string, layout: string }
---@param ... integer
---@return string
local function pack(record, ...) return string.pack(record.layout, record.signature, ...) end

---@param bytes accel.Bytes
---@return integer
local function length_of(bytes)
  return type(bytes) == "string" and #bytes or bytes.size * dtypes.size[bytes.dtype]
end

--- The fields that a member's header and its entry have in common.
---@param member accel.ZipMember
---@param extra string
---@return integer[]
local function common_fields(member, extra)
  local in_extra = extra ~= "" and records.SEE_ZIP64
  local packed_size, size = in_extra or member.packed_size, in_extra or member.size
  local flags, method, crc = member.flags, member.method, member.crc
  return { VERSION, flags, method, TIME, DATE, crc, packed_size, size, #member.name, #extra }
end

---@param ... integer
---@return string
local function zip64_extra(...)
  return string.pack("<I2 s2", records.ZIP64_EXTRA, string.pack(("<i8"):rep(select("#", ...)), ...))
end

---@param member accel.ZipMember
---@return string
local function header_of(member)
  local extra = zip64_extra(member.size, member.packed_size)
  return pack(records.member, table.unpack(common_fields(member, extra))) .. member.name .. extra
end

---@param member accel.ZipMember
---@return string
local function entry_of(member)
  local is_large = math.max(member.size, member.packed_size, member.offset) >= writer.limits.bytes
  local extra = is_large and zip64_extra(member.size, member.packed_size, member.offset) or ""
  local fields = common_fields(member, extra)
  local rest = { 0, 0, 0, PERMISSIONS, is_large and records.SEE_ZIP64 or member.offset }
  table.move(rest, 1, #rest, #fields + 1, fields)
  return pack(records.entry, MADE_ON_UNIX, table.unpack(fields)) .. member.name .. extra
end

---@param count integer
---@param size integer
---@param offset integer
---@return string
local function ending_of(count, size, offset)
  if count < writer.limits.members and math.max(size, offset) < writer.limits.bytes then
    return pack(records.ending, 0, 0, count, count, size, offset, 0)
  end
  local rest = string.packsize(records.ending64.layout) - 12
  return pack(records.ending64, rest, MADE_ON_UNIX, VERSION, 0, 0, count, count, size, offset)
    .. pack(records.locator, 0, offset + size, 1)
    .. pack(records.ending, 0, 0, 0xFFFF, 0xFFFF, records.SEE_ZIP64, records.SEE_ZIP64, 0)
end

---@param member accel.ZipMember
---@param bytes accel.Bytes
local function tally(member, bytes)
  member.crc, member.size = native.crc32(member.crc, bytes), member.size + length_of(bytes)
end

--- Some readers refuse a descriptor after a stored member, so a first pass finds its CRC.
---@param sink accel.Sink
---@param member accel.ZipMember
---@param write fun(sink: accel.Sink)
local function store(sink, member, write)
  write(function(bytes) tally(member, bytes) end)
  member.packed_size = member.size
  sink(header_of(member))
  write(sink)
end

---@param sink accel.Sink
---@param member accel.ZipMember
---@param write fun(sink: accel.Sink)
local function deflate(sink, member, write)
  member.method, member.flags = records.DEFLATED, member.flags | HAS_DESCRIPTOR
  sink(header_of(member))
  local deflater <close> = native.deflater()
  local function put(bytes, is_last)
    tally(member, bytes)
    local packed = native.deflate(deflater, bytes, is_last)
    member.packed_size = member.packed_size + #packed
    sink(packed)
  end
  write(put)
  put("", true)
  sink(pack(records.descriptor, member.crc, member.packed_size, member.size))
end

---@param sink accel.Sink
---@param contents { name: string, write: fun(sink: accel.Sink) }[]
---@param compress boolean
function writer.write(sink, contents, compress)
  local written, entries = 0, {}
  local function counting(bytes)
    written = written + length_of(bytes)
    sink(bytes)
  end
  for i, content in ipairs(contents) do
    local member =
      { name = content.name, flags = UTF8_NAME, method = records.STORED, offset = written }
    member.crc, member.size, member.packed_size = 0, 0, 0
    local put = compress and deflate or store
    put(counting, member, content.write)
    entries[i] = entry_of(member)
  end
  local listing = table.concat(entries)
  sink(listing .. ending_of(#entries, #listing, written))
end

return writer

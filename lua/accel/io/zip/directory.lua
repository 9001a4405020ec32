--- Lists the members of a zip archive, and checks what they claim before any is read.
local failure = require "accel.util.failure"
local records = require "accel.io.zip.records"
local stream = require "accel.io.stream"
local text = require "accel.util.text"

local directory = {}

local LONGEST_COMMENT <const> = 0xFFFF
local ENCRYPTED <const> = 1

--- Deflate spends at least 2 bits on 258 bytes.
local MOST_SHRINKAGE <const> = 1032.0

---@class accel.ZipMember
---@field name string
---@field flags integer
---@field method integer
---@field crc integer
---@field size integer
---@field packed_size integer
---@field offset integer of its header
---@field start integer? of its data

--- The fields of a record, with the signature as the first.
---@param input accel.Stream
---@param record { signature: string, layout: string }
---@return any[]
local function read_record(input, record)
  local fields = { string.unpack(record.layout, input:read(string.packsize(record.layout))) }
  if fields[1] ~= record.signature then stream.raise_damaged(input.name, "a record is missing") end
  return fields
end

---@param from accel.Source
---@param offset integer
---@return accel.Stream
local function from_offset(from, offset) return from:stream(offset, from.size - offset) end

---@param from accel.Source
---@return integer count, integer size, integer offset
local function find_directory(from)
  local ending_size = string.packsize(records.ending.layout)
  local searched = math.min(from.size, ending_size + LONGEST_COMMENT)
  local tail = from:read(from.size - searched, searched)
  local found = tail:sub(1, -ending_size + 3):match("^.*()" .. records.ending.signature)
  if not found then failure.raise("%s is cut short: its directory is missing", from.name) end
  local at = from.size - searched + found - 1
  local locator_at = at - string.packsize(records.locator.layout)
  if locator_at >= 0 and from:read(locator_at, 4) == records.locator.signature then
    local offset = read_record(from_offset(from, locator_at), records.locator)[3]
    local wide = read_record(from_offset(from, offset), records.ending64)
    return wide[8], wide[9], wide[10]
  end
  local ending = read_record(from_offset(from, at), records.ending)
  return ending[5], ending[6], ending[7]
end

---@param member accel.ZipMember
---@param extra string
local function apply_zip64(member, extra)
  local at = 1
  while at + 3 <= #extra do
    local id, length = string.unpack("<I2 I2", extra, at)
    local values = id == records.ZIP64_EXTRA and extra:sub(at + 4, at + 3 + length) or ""
    for _, field in ipairs { "size", "packed_size", "offset" } do
      if member[field] == records.SEE_ZIP64 and #values >= 8 then
        member[field], values = string.unpack("<i8", values), values:sub(9)
      end
    end
    at = at + 4 + length
  end
end

---@param input accel.Stream
---@return accel.ZipMember
local function read_entry(input)
  local fields = read_record(input, records.entry)
  local name_length, extra_length, comment_length = fields[11], fields[12], fields[13]
  local member = {
    name = input:read(name_length),
    flags = fields[4],
    method = fields[5],
    crc = fields[8],
    packed_size = fields[9],
    size = fields[10],
    offset = fields[17],
  }
  apply_zip64(member, input:read(extra_length))
  input:read(comment_length)
  return member
end

---@param from accel.Source
---@param member accel.ZipMember
local function check_claims(from, member)
  local shown, size, packed_size = text.show(member.name), member.size, member.packed_size
  if member.flags & ENCRYPTED ~= 0 then
    failure.raise("%s in %s is encrypted", shown, from.name)
  end
  if member.method ~= records.STORED and member.method ~= records.DEFLATED then
    local problem = "%s in %s is packed by method %d; only stored and deflated members are read"
    failure.raise(problem, shown, from.name, member.method)
  end
  local most = member.method == records.STORED and packed_size or packed_size * MOST_SHRINKAGE
  if size < 0 or packed_size < 0 or size > most then
    stream.raise_damaged(from.name, "%s claims %d bytes from %d", shown, size, packed_size)
  end
end

--- Sets where the data starts. Members that overlap could make a small file yield without end.
---@param from accel.Source
---@param member accel.ZipMember
---@param limit integer where the next thing starts
local function locate(from, member, limit)
  local input = from_offset(from, member.offset)
  local name_length, extra_length = table.unpack(read_record(input, records.member), 10, 11)
  if input:read(name_length) ~= member.name then
    stream.raise_damaged(from.name, "%s has another name in its header", text.show(member.name))
  end
  member.start = from.size - input.left + extra_length
  if member.packed_size > limit - member.start then
    stream.raise_damaged(from.name, "%s overlaps what follows it", text.show(member.name))
  end
end

--- In the order in which they lie.
---@param from accel.Source
---@return accel.ZipMember[]
function directory.read(from)
  local count, size, offset = find_directory(from)
  local input, members = from:stream(offset, size), {}
  while input.left > 0 do
    members[#members + 1] = read_entry(input)
  end
  if #members ~= count then
    stream.raise_damaged(from.name, "it lists %d of its %d members", #members, count)
  end
  table.sort(members, function(a, b) return a.offset < b.offset end)
  for i, member in ipairs(members) do
    check_claims(from, member)
    locate(from, member, members[i + 1] and members[i + 1].offset or offset)
  end
  return members
end

return directory

--- Reads one member of a zip archive, and checks its length and its CRC.
local native = require "accel.native"
local records = require "accel.io.zip.records"
local stream = require "accel.io.stream"
local text = require "accel.util.text"

local member = {}

--- Never inflates more than is asked for, whatever the data would yield.
---@param packed accel.Stream
---@param inflater accel.Zlib
---@return fun(count: integer): string
local function inflating(packed, inflater)
  local input, used, ended = "", 0, false
  return function(count)
    local pieces = {}
    while count > 0 and not ended do
      if used == #input then
        input, used = packed:read(math.min(packed.left, stream.PIECE)), 0
      end
      local piece
      piece, used, ended = native.inflate(inflater, input, used, math.min(count, stream.PIECE))
      if not piece or (piece == "" and input == "" and not ended) then
        stream.raise_damaged(packed.name, "it cannot be inflated")
      end
      pieces[#pieces + 1], count = piece, count - #piece
    end
    return #pieces == 1 and pieces[1] or table.concat(pieces)
  end
end

---@param from accel.Source
---@param entry accel.ZipMember
---@param parse fun(input: accel.Stream, ...): any
---@param ... any
---@return any
function member.read(from, entry, parse, ...)
  local name = ("%s in %s"):format(text.show(entry.name), from.name)
  local input = from:stream(entry.start, entry.packed_size, name)
  local inflater <close> = entry.method == records.DEFLATED and native.inflater() or nil
  local inflate = inflater and inflating(input, inflater)
  if inflate then input = stream.new(name, entry.size, inflate) end
  input.crc = 0
  local value = parse(input, ...)
  if input.left > 0 or (inflate and inflate(1) ~= "") then
    stream.raise_damaged(name, "it holds more than its header says")
  end
  if input.crc ~= entry.crc then stream.raise_damaged(name, "its checksum does not match") end
  return value
end

return member

--- Writes plain data as Lua source that every version from 5.1 reads back exactly.
local text = require "accel.util.text"

--- How many values one function may hold. LuaJIT allows 65,536 constants, and Lua 5.1 262,143.
local ROOM <const> = 20000
local LINE_WIDTH <const> = 100

local SHORTEST_FIRST <const> = { "%.15g", "%.16g", "%.17g" }

---@param value number
---@return string
local function number(value)
  if value == math.mininteger and math.type(value) == "integer" then return value + 1 .. " - 1" end
  if math.type(value) == "integer" then return ("%d"):format(value) end
  if value ~= value then return "0 / 0" end
  if math.abs(value) == math.huge then return value > 0 and "math.huge" or "-math.huge" end
  -- Lua 5.1 would take the constants -0.0 and 0.0 for one.
  if value == 0 and 1 / value < 0 then return "-1 / math.huge" end
  local written
  for _, format in ipairs(SHORTEST_FIRST) do
    written = format:format(value)
    if tonumber(written) == value then break end
  end
  if written:find(".", 1, true) then return written end
  written = written:gsub("[^0-9e+-]+", ".") -- the host's locale may have another decimal mark
  return written:find "[.e]" and written or written .. ".0"
end

--- Every byte but printable ASCII is escaped, so no editor, encoding or locale can change it.
local escapes = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n" }
for byte = 0, 255 do
  local character = string.char(byte)
  escapes[character] = escapes[character] or (byte < 32 or byte > 126) and ("\\%03d"):format(byte)
end

---@class accel.LiteralWriter
---@field names table<table, string> what to write in place of tables that are already defined
---@field has_split boolean? it has written a call of `joined`
---@field private room integer left in the function being written
local Writer = {}
Writer.__index = Writer

--- The values in it, counting tables too.
---@param value any
---@return integer
function Writer:size(value)
  if type(value) ~= "table" or self.names[value] then return 1 end
  local size = 1
  for _, item in pairs(value) do
    size = size + self:size(item)
  end
  return size
end

--- On one line if they fit, and otherwise on as few as will hold them, or on a line each.
---@param items string[]
---@param indent string
---@param line_each boolean?
---@return string
local function braces(items, indent, line_each)
  if #items == 0 then return "{}" end
  local joined = #items < LINE_WIDTH and table.concat(items, ", ")
  if joined and #indent + #joined < LINE_WIDTH - 20 and not joined:find "\n" then
    return "{ " .. joined .. " }"
  end
  local lines, line = {}, nil
  for _, item in ipairs(items) do
    if line and not line_each and #line + #item + 2 <= LINE_WIDTH then
      line = line .. " " .. item .. ","
    else
      lines[#lines + 1], line = line, indent .. "  " .. item .. ","
    end
  end
  lines[#lines + 1] = line
  return "{\n" .. table.concat(lines, "\n") .. "\n" .. indent .. "}"
end

--- A list that is too long for the present function, as functions that each give some of it.
---@param list any[]
---@param indent string
---@return string
function Writer:in_parts(list, indent)
  local outer_room, parts, next_item = self.room, {}, 1
  while next_item <= #list do
    local items = {}
    self.room = ROOM
    repeat
      items[#items + 1] = self:write(list[next_item], indent .. "    ")
      next_item = next_item + 1
    until next_item > #list or self:size(list[next_item]) > self.room
    local part = braces(items, indent .. "  ", type(list[1]) == "table")
    parts[#parts + 1] = "function() return " .. part .. " end"
  end
  self.room, self.has_split = outer_room - #parts, true
  return "joined " .. braces(parts, indent, true)
end

--- A table is a list, or a record whose keys are our own names and never a user's.
---@param value any
---@param indent string of the line on which it starts
---@return string
function Writer:write(value, indent)
  self.room = self.room - 1
  if type(value) == "number" then return number(value) end
  if type(value) == "string" then return '"' .. value:gsub(".", escapes) .. '"' end
  if type(value) == "boolean" then return tostring(value) end
  if self.names[value] then return self.names[value] end
  if #value > 0 and self:size(value) > self.room then return self:in_parts(value, indent) end
  local items = {}
  for i, item in ipairs(value) do
    items[i] = self:write(item, indent .. "  ")
  end
  for _, key in ipairs(#value == 0 and text.sorted_keys(value) or {}) do
    local field = key .. " = " .. self:write(value[key], indent .. "  ")
    table.insert(items, key == "kind" and 1 or #items + 1, field)
  end
  return braces(
    items,
    indent,
    #value == 0 or type(value[1]) == "table" and not self.names[value[1]]
  )
end

--- A writer of the values of one chunk.
---@return accel.LiteralWriter
return function() return setmetatable({ names = {}, room = ROOM }, Writer) end

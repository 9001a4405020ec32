--- Decides what a column of cells from a text file holds.
local array = require "accel.array"

local columns = {}

local NAN <const> = math.abs(0 / 0)

local special = {}
for _, missing in ipairs { "", "nan", "-nan", "na", "n/a", "#n/a", "null" } do
  special[missing] = NAN
end
for _, word in ipairs { "inf", "infinity" } do
  special[word], special["+" .. word], special["-" .. word] = math.huge, math.huge, -math.huge
end

--- Decimal notation only: tonumber alone would take hexadecimal, and the locale's decimal comma.
---@param cell string
---@param decimal_comma boolean
---@return number|"code"|nil
local function read_number(cell, decimal_comma)
  local word = cell:gsub("\u{2212}", "-"):match "^ *([^ ]*) *$"
  if not word then return nil end
  if word:find "^0%d+$" then return "code" end
  if decimal_comma and word:find(".", 1, true) then return nil end -- it may mark thousands
  if decimal_comma then word = word:gsub(",", ".") end
  if not word:find "^[%d.eE+-]+$" then return special[word:lower()] end
  local number = tonumber(word)
  if math.type(number) == "float" and not word:find "[.eE]" then return "code" end -- past 64 bits
  return number
end

--- i64 if every cell is an integer, f64 if every cell is a number or missing, and otherwise text.
---@param cells string[]
---@param may_have_decimal_comma boolean
---@return accel.Array|string[] column
---@return integer? stray the first cell that kept a column of mostly numbers from being numbers
function columns.convert(cells, may_have_decimal_comma)
  local decimal_comma = may_have_decimal_comma and table.concat(cells):find(",", 1, true) ~= nil
  local numbers, dtype, balance, stray = {}, #cells > 0 and "i64" or "f64", 0, nil
  for i, cell in ipairs(cells) do
    local number = read_number(cell, decimal_comma)
    if number == "code" then return cells end
    if math.type(number) == "float" then dtype = "f64" end
    if number == number then balance = balance + (number and 1 or -1) end
    if not number then stray = stray or i end
    numbers[i] = number or false
  end
  if stray then return cells, balance > 0 and stray or nil end
  return array.from(numbers, "cells", dtype)
end

return columns

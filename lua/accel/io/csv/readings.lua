--- The ways in which a column might be read, likeliest first.
local dtypes = require "accel.array.dtypes"

local readings = {}

readings.TEXT = { kind = "text" }

local TYPESET <const> = "~"

--- Pairs of a decimal and a thousands mark. A comma is guessed to be decimal only among semicolons.
---@param separator string
---@param wanted table the options of read_csv
---@return { decimal: string, thousands: string? }[]
local function formats(separator, wanted)
  local decimal, thousands = wanted.decimal, wanted.thousands
  decimal = decimal or thousands == "." and "," or thousands == "," and "." or nil
  local marks, list = decimal and { decimal } or separator == ";" and { ".", "," } or { "." }, {}
  for i, mark in ipairs(marks) do
    list[i] = { decimal = mark, thousands = thousands ~= "" and thousands or nil }
  end
  for _, mark in ipairs(thousands and {} or marks) do
    list[#list + 1] = { decimal = mark, thousands = mark == "." and "," or "." }
    list[#list + 1] = { decimal = mark, thousands = TYPESET }
  end
  return list
end

--- With a type, only that; and otherwise integers before reals, and at last text.
---@param separator string
---@param wanted table
---@param dtype accel.Dtype?
---@return accel.CsvReading[]
function readings.of_numbers(separator, wanted, dtype)
  local list = {}
  for _, format in ipairs(formats(separator, wanted)) do
    for _, kind in ipairs(dtype and { dtypes.kind[dtype] } or { "integer", "real" }) do
      list[#list + 1] = {
        kind = kind,
        dtype = dtype,
        decimal = format.decimal,
        thousands = format.thousands,
        codes_fit = dtype ~= nil,
      }
    end
  end
  list[#list + 1] = not dtype and readings.TEXT or nil
  return list
end

--- For a column whose type was asked for, or else guessed.
---@param column_type string?
---@param separator string
---@param wanted table
---@return accel.CsvReading[]
function readings.of_type(column_type, separator, wanted)
  if column_type == "text" then return { readings.TEXT } end
  if column_type == "bool" then return { { kind = "boolean" } } end
  if column_type ~= "date" then return readings.of_numbers(separator, wanted, column_type) end
  if wanted.day_first ~= nil then return { { kind = "date", day_first = wanted.day_first } } end
  return { { kind = "date", day_first = false }, { kind = "date", day_first = true } }
end

return readings

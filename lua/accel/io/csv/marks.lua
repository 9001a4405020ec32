--- Settles what 1,200 and 1.200 mean, by the marks that the rest of the file uses.
local readings = require "accel.io.csv.readings"
local search = require "accel.io.csv.search"
local text = require "accel.util.text"

local marks = {}

---@param column accel.CsvColumn
---@return boolean
local function holds_numbers(column)
  return column.reading.kind == "integer" or column.reading.kind == "real"
end

--- Among semicolons either mark may be decimal. Gives the columns whose marks could all be
--- thousands instead, each with the search that reads it so.
---@param found accel.CsvTable
---@param columns accel.CsvColumn[]
---@return table<accel.CsvColumn, accel.CsvSearch>
local function find_rivals(found, columns)
  local rivals, searches = {}, {}
  for _, column in ipairs(columns) do
    local reading = column.reading
    if holds_numbers(column) and column.result.decimals and not column.result.thousands then
      local rival = {
        kind = column.result.missing > 0 and "real" or reading.dtype and reading.kind or "integer",
        dtype = reading.dtype,
        codes_fit = reading.codes_fit,
        decimal = reading.decimal == "." and "," or ".",
        thousands = reading.decimal,
      }
      rivals[column] = { column = column.column, readings = { rival } }
      searches[#searches + 1] = rivals[column]
    end
  end
  search.run(found, searches)
  for column, rival in pairs(rivals) do
    if not rival.result then rivals[column] = nil end
  end
  return rivals
end

--- The decimal marks that are beyond doubt, and the thousands marks that share a cell with one.
---@param columns accel.CsvColumn[]
---@param rivals table<accel.CsvColumn, accel.CsvSearch>
---@return table<string, boolean> decimal
---@return table<string, boolean> proved
local function gather_evidence(columns, rivals)
  local decimal, proved = {}, {}
  for _, column in ipairs(columns) do
    local reading, result = column.reading, column.result
    if result.both_marks then proved[reading.thousands] = true end
    if result.decimals and not rivals[column] and (result.both_marks or not result.thousands) then
      decimal[reading.decimal] = true
    end
  end
  return decimal, proved
end

--- Changes the columns that read better another way, and warns of each guess that is not proved.
---@param found accel.CsvTable
---@param columns accel.CsvColumn[]
---@param wanted table the options of read_csv
function marks.settle(found, columns, wanted)
  if wanted.thousands then return end
  local is_open = found.dialect.separator == ";" and not wanted.decimal
  local rivals, as_text = is_open and find_rivals(found, columns) or {}, {}
  local decimal, proved = gather_evidence(columns, rivals)
  if wanted.decimal then decimal[wanted.decimal] = true end
  ---@param column accel.CsvColumn
  ---@param format string
  ---@param mark string
  local function warn(column, format, mark)
    found.source:warn("column %s " .. format, text.show(column.name), mark, mark)
  end
  for _, column in ipairs(columns) do
    local rival, mark = rivals[column], column.reading.decimal
    if rival and not decimal[mark] and decimal[rival.reading.decimal] then
      column.reading, column.result = rival.reading, rival.result
    elseif rival and not decimal[mark] and mark == "." then
      warn(column, 'is read with "%s" as its decimal mark; give decimal or thousands = "%s"', mark)
    end
    mark = column.result.thousands and column.reading.thousands or ""
    if (mark == "," or mark == ".") and not proved[mark] then
      if column.type or (decimal[column.reading.decimal] and not column.result.decimals) then
        warn(column, 'is read with "%s" between thousands; thousands = "%s" confirms it', mark)
      else
        warn(
          column,
          'is read as text, as "%s" is ambiguous; give decimal or thousands = "%s"',
          mark
        )
        column.readings, column.nearest = { readings.TEXT }, nil
        as_text[#as_text + 1] = column
      end
    end
  end
  search.run(found, as_text)
end

return marks

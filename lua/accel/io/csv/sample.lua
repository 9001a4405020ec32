--- The first rows of a file, as cells, from which its layout is guessed.
local native = require "accel.native"

local sample = {}

---@class accel.CsvRow
---@field cells string[] none if the row is malformed
---@field quoted boolean[]
---@field flaw accel.CsvFlaw?
---@field filled integer the cells that are quoted or hold more than spaces
---@field after_blank boolean
---@field from integer
---@field to integer

sample.MOST_COLUMNS = 1 << 20
sample.MOST_LINES = 10000
local MOST_ROWS <const> = 64
local ENOUGH_BYTES <const> = 1 << 16

---@param cell string
---@return string
function sample.trim(cell)
  local first = cell:find "[^ \t]"
  return first and cell:match("^.*[^ \t]", first) or ""
end

---@param source accel.CsvSource
---@param from integer
---@return integer
function sample.next_line(source, from)
  local bare = { separator = ",", quotes = false, unguard = false }
  return native.csv_skip_rows(source.text, from, #source.text, bare, 1, math.maxinteger, true)
end

---@param source accel.CsvSource
---@param from integer
---@param dialect accel.CsvDialect
---@return accel.CsvRow row
---@return boolean is_blank
function sample.row(source, from, dialect)
  local cells, quoted, to =
    native.csv_split(source.text, from, #source.text, dialect, sample.MOST_COLUMNS)
  local row = { cells = cells or {}, quoted = quoted, filled = 0, from = from, to = to }
  if not cells then
    row.flaw, row.quoted, row.to = quoted, {}, sample.next_line(source, from)
    return row, false
  end
  local is_empty = true
  for i, cell in ipairs(cells) do
    local has_text = cell:find "[^ \t]"
    is_empty = is_empty and not has_text
    if has_text or quoted[i] then row.filled = row.filled + 1 end
  end
  return row, row.filled == 0 or (is_empty and #cells > 1 and row.filled == #cells)
end

--- The rows that are not blank.
---@param source accel.CsvSource
---@param from integer
---@param to integer
---@param dialect accel.CsvDialect
---@return accel.CsvRow[]
function sample.rows(source, from, to, dialect)
  local rows, at, after_blank = {}, from, false
  for _ = 1, sample.MOST_LINES do
    if at >= to or #rows == MOST_ROWS or (#rows >= 4 and at - from > ENOUGH_BYTES) then break end
    local row, is_blank = sample.row(source, at, dialect)
    if not is_blank then rows[#rows + 1] = row end
    row.after_blank, after_blank, at = after_blank, is_blank, row.to
  end
  return rows
end

---@param cell string?
---@return "number"|"missing"|"text"
function sample.class(cell)
  if cell and (cell:find "^ *'" or not native.csv_classify(cell, ";")) then return "text" end
  return cell and (cell:find "%d" or cell:find "[iI][nN][fF]") and "number" or "missing"
end

--- What a column holds from row `first` on: text if any cell does, or else numbers if any does.
---@param rows accel.CsvRow[]
---@param first integer
---@param column integer
---@return "number"|"missing"|"text"
function sample.column_class(rows, first, column)
  local found = "missing"
  for i = first, #rows do
    local class = sample.class(rows[i].cells[column])
    if class == "text" then return class end
    if class == "number" then found = class end
  end
  return found
end

return sample

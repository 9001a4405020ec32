--- Finds the first of each column's possible readings that fits all its cells. A short block rules
--- most out, so a file is usually parsed once.
local layout = require "accel.io.csv.layout"
local native = require "accel.native"
local source = require "accel.io.csv.source"

local search = {}

local SAMPLE_BYTES <const> = 1 << 15
local SAMPLE_CELLS <const> = 1 << 16

---@class accel.CsvSearch
---@field column integer
---@field readings accel.CsvReading[]
---@field tried integer? how many are ruled out
---@field reading accel.CsvReading? the one that fits
---@field result accel.CsvResult? of that reading
---@field nearest accel.CsvResult? of the misfitting reading that fitted the most cells

---@param found accel.CsvTable
---@param searches accel.CsvSearch[]
---@param from integer
---@param to integer
---@return accel.CsvSearch[] misfitting
local function try_next(found, searches, from, to)
  local readings, misfitting, text = {}, {}, found.source.text
  for _, each in ipairs(searches) do
    each.reading, each.result = each.readings[each.tried + 1], nil
    readings[each.column] = each.reading
  end
  if not next(readings) then return misfitting end
  local results, flaw =
    source.try("read", found.source.path, native.csv_read, text, from, to, found.dialect, readings)
  if not results then layout.raise_flaw(found, flaw) end
  for _, each in ipairs(searches) do
    local result = results[each.column]
    each.result = result
    if result and result.misfits > 0 then
      native.release(result.values)
      local is_nearer = not each.nearest or result.fits >= each.nearest.fits
      if from == found.from and (is_nearer or result.codes) then each.nearest = result end
      -- No later reading of numbers would take a code either.
      each.tried = math.max(each.tried + 1, result.codes and #each.readings - 1 or 0)
      misfitting[#misfitting + 1] = each
    end
  end
  return misfitting
end

--- Rules out the readings that do not fit the rows from `from` on, as far as `bytes` reach.
---@param found accel.CsvTable
---@param searches accel.CsvSearch[]
---@param from integer
---@param bytes integer
---@return integer to
local function narrow(found, searches, from, bytes)
  local text, rows = found.source.text, SAMPLE_CELLS // found.dialect.width + 1
  local to = native.csv_skip_rows(text, from, found.to, found.dialect, rows, bytes, true)
  while #searches > 0 do
    searches = try_next(found, searches, from, to)
  end
  return to
end

--- Sets `reading` and `result` in each search, or leaves them nil if nothing fits.
---@param found accel.CsvTable
---@param searches accel.CsvSearch[]
function search.run(found, searches)
  for _, each in ipairs(searches) do
    each.tried = 0
  end
  if narrow(found, searches, found.from, SAMPLE_BYTES) == found.to then return end
  while #searches > 0 do
    searches = try_next(found, searches, found.from, found.to)
    local by_row = {}
    for _, each in ipairs(searches) do
      local row_start = each.result.misfit.row_start
      by_row[row_start] = by_row[row_start] or {}
      table.insert(by_row[row_start], each)
    end
    for row_start, group in pairs(by_row) do
      narrow(found, group, row_start, 1)
    end
  end
end

return search

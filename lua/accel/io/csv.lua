--- Reads comma-separated UTF-8 with a header row, as in RFC 4180.
local array = require "accel.array"
local failure = require "accel.util.failure"
local file = require "accel.io.file"
local frame = require "accel.frame"
local options = require "accel.util.options"
local text = require "accel.util.text"

local csv = {}

---@class accel.CsvSource
---@field path string
---@field contents string
---@field at integer

---@param source accel.CsvSource
---@param position integer
---@param problem string
local function raise_at(source, position, problem)
  local _, breaks = source.contents:sub(1, position - 1):gsub("\r\n?", "\n"):gsub("\n", "")
  failure.raise("%s, line %d: %s", source.path, breaks + 1, problem)
end

---@param source accel.CsvSource
---@return string
local function read_quoted(source)
  local contents, close = source.contents, source.at
  repeat
    local quote = contents:find('"', close + 1, true)
    if not quote then raise_at(source, source.at, "a quote is never closed") end
    local doubled = contents:sub(quote + 1, quote + 1) == '"'
    close = quote + (doubled and 1 or 0)
  until not doubled
  local cell = contents:sub(source.at + 1, close - 1):gsub('""', '"')
  source.at = close + 1
  return cell
end

--- Reads the cells of a row, and moves past its line end.
---@param source accel.CsvSource
---@return string[]
local function read_row(source)
  local contents, cells = source.contents, {}
  repeat
    if contents:sub(source.at, source.at) == '"' then
      cells[#cells + 1] = read_quoted(source)
    else
      cells[#cells + 1], source.at = contents:match('^([^,"\r\n]*)()', source.at)
    end
    local after = contents:match("^\r\n", source.at) or contents:sub(source.at, source.at)
    if after:find "[^,\r\n]" then
      raise_at(source, source.at, ("a quote is out of place in column %d"):format(#cells))
    end
    source.at = source.at + #after
  until after ~= ","
  return cells
end

local special = { nan = 0 / 0, inf = math.huge, ["+inf"] = math.huge, ["-inf"] = -math.huge }
for _, missing in ipairs { "", "na", "n/a", "#n/a", "null" } do
  special[missing] = 0 / 0
end

--- Decimal notation only: tonumber alone would take hexadecimal, and the locale's decimal comma.
---@param cell string
---@return number?
local function read_number(cell)
  local word = cell:match "^ *([^ ]*) *$"
  if not word or word:find "^0%d" then return nil end -- 00501 is a code
  if not word:find "^[%d.eE+-]+$" then return special[word:lower()] end
  local number = tonumber(word)
  if math.type(number) == "float" and not word:find "[.eE]" then return nil end -- so is a long one
  return number
end

--- i64 if every cell is an integer, f64 if every cell is a number or missing, and otherwise text.
---@param cells string[]
---@return accel.Array|string[]
local function convert(cells)
  local numbers, dtype = {}, #cells > 0 and "i64" or "f64"
  for i, cell in ipairs(cells) do
    numbers[i] = read_number(cell)
    if not numbers[i] then return cells end
    if math.type(numbers[i]) == "float" then dtype = "f64" end
  end
  return array.from(numbers, "cells", dtype)
end

---@param path string
---@return accel.CsvSource
local function open_source(path)
  local handle <close> = file.open(path)
  local contents = file.read(handle, path, "a"):gsub("^\xEF\xBB\xBF", "")
  local source = { path = path, contents = contents, at = contents:find "[^\r\n]" }
  if not source.at then failure.raise("%s is empty", path) end
  local _, not_utf8 = utf8.len(contents)
  not_utf8 = not_utf8 or contents:find("\0", 1, true)
  if not_utf8 then
    raise_at(source, not_utf8, "this is not UTF-8 text; save the file as CSV UTF-8")
  end
  if contents:match("^[^\r\n]*", source.at):gsub('"[^"]*"', ""):find "^[^,]*[;\t][^,]*$" then
    raise_at(source, source.at, "the columns must be separated by commas")
  end
  return source
end

---@param path string
---@param given table?
---@return accel.Frame
function csv.read(path, given)
  options.read({}, given)
  local source = open_source(path)
  local header_at, names, cells = source.at, read_row(source), {}
  for i = 1, #names do
    names[i], cells[i] = names[i]:match "^ *(.-) *$", {}
  end
  while source.at <= #source.contents do
    local row_at, row = source.at, read_row(source)
    local is_blank = #names > 1 and not table.concat(row):find "[^ ]"
    if not is_blank and #row ~= #names then
      raise_at(
        source,
        row_at,
        ("%s, but the header has %d"):format(text.count(#row, "cell"), #names)
      )
    end
    for i = 1, is_blank and 0 or #names do
      table.insert(cells[i], row[i])
    end
  end
  local columns = {}
  for i, name in ipairs(names) do
    if columns[name] then
      raise_at(source, header_at, "two columns are named " .. text.show(name))
    end
    columns[name] = convert(cells[i])
  end
  return frame.new(columns, { names = names })
end

return csv

--- Reads UTF-8 tables with a header row, quoted as in RFC 4180.
local columns = require "accel.io.columns"
local failure = require "accel.util.failure"
local file = require "accel.io.file"
local frame = require "accel.frame"
local log = require "accel.install.log"
local options = require "accel.util.options"
local text = require "accel.util.text"

local csv = {}

---@class accel.CsvSource
---@field path string
---@field contents string
---@field at integer
---@field separator string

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
  local contents, separator, cells = source.contents, source.separator, {}
  repeat
    if contents:sub(source.at, source.at) == '"' then
      cells[#cells + 1] = read_quoted(source)
    else
      cells[#cells + 1], source.at = contents:match('^([^"\r\n' .. separator .. "]*)()", source.at)
    end
    local after = contents:match("^\r\n", source.at) or contents:sub(source.at, source.at)
    if after ~= separator and after:find "[^\r\n]" then
      raise_at(source, source.at, ("a quote is out of place in column %d"):format(#cells))
    end
    source.at = source.at + #after
  until after ~= separator
  return cells
end

--- Whichever of comma, semicolon and tab the header has most of, outside quotes.
---@param header string
---@return string
local function find_separator(header)
  local bare, best, most = header:gsub('"[^"]*"', ""), ",", 0
  for _, candidate in ipairs { ",", ";", "\t" } do
    local _, count = bare:gsub(candidate, "")
    if count > most then
      best, most = candidate, count
    end
  end
  return best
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
  source.separator = find_separator(contents:match("^[^\r\n]*", source.at))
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
  while source.contents:find("[^\r\n]", source.at) do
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
  if #names > 1 and names[#names] == "" and table.concat(cells[#names]) == "" then
    names[#names] = nil -- every line ends in a separator
  end
  local converted = {}
  for i, name in ipairs(names) do
    if converted[name] then
      raise_at(source, header_at, "two columns are named " .. text.show(name))
    end
    local column, stray = columns.convert(cells[i], source.separator == ";")
    converted[name] = column
    if stray then
      log.warn(
        "accel.read_csv: %s: column %s is mostly numbers, but is read as text for %s in row %d",
        path,
        text.show(name),
        text.show(cells[i][stray]),
        stray
      )
    end
  end
  return frame.new(converted, { names = names })
end

return csv

--- Guesses where a table starts, and whether its first row holds names.
local sample = require "accel.io.csv.sample"

local header = {}

--- Whether some cell of the row is text above numbers: the surest sign of a header.
---@param rows accel.CsvRow[]
---@param top integer
---@return boolean
function header.heads_numbers(rows, top)
  for column, cell in ipairs(rows[top].cells) do
    if sample.class(cell) == "text" and sample.column_class(rows, top + 1, column) == "number" then
      return true
    end
  end
  return false
end

---@param row accel.CsvRow
---@param column integer
---@return boolean
local function is_year(row, column)
  local year = tonumber(row.cells[column]:match "^ *(%d%d%d%d) *$" or "")
  return year ~= nil and year >= 1800 and year <= 2200
end

--- Whether `test` holds for no cell below the top row in these columns.
---@param rows accel.CsvRow[]
---@param top integer
---@param columns integer[]
---@param test fun(row: accel.CsvRow, column: integer): any
---@return boolean
local function none_below(rows, top, columns, test)
  for i = top + 1, #rows do
    for _, column in ipairs(columns) do
      if rows[i].cells[column] and test(rows[i], column) then return false end
    end
  end
  return true
end

---@param row accel.CsvRow
---@param column integer
---@return boolean
local function is_needlessly_quoted(row, column)
  local cell = row.cells[column]
  return row.quoted[column] and not cell:find "[,%s]" and sample.class(cell) == "number"
end

---@param row accel.CsvRow
---@param column integer
---@return boolean
local function is_whole(row, column) return row.cells[column]:find "^ *%-?%d+ *$" ~= nil end

--- Whether the numbers of the top row differ in kind from those below: quoted, years, or a count.
---@param rows accel.CsvRow[]
---@param top integer
---@param columns integer[] those where it has numbers
---@return boolean
local function numbers_are_names(rows, top, columns)
  local first, years, counting, quoted = rows[top], true, #columns > 1, false
  for i, column in ipairs(columns) do
    local cell, before = first.cells[column], first.cells[columns[i - 1]]
    years, quoted = years and is_year(first, column), quoted or is_needlessly_quoted(first, column)
    counting = counting and is_whole(first, column)
    if counting and before then counting = tonumber(cell) == tonumber(before) + 1 end
  end
  if quoted and none_below(rows, top, columns, is_needlessly_quoted) then return true end
  if top == #rows then return false end
  return years and none_below(rows, top, columns, is_year)
    or counting and none_below(rows, top, columns, is_whole)
end

--- Whether the text of the top row is like that below, but for its digits.
---@param rows accel.CsvRow[]
---@param top integer
---@param columns integer[] those where it has text
---@return boolean
local function text_recurs(rows, top, columns)
  return not none_below(
    rows,
    top,
    columns,
    function(row, column)
      return row.cells[column]:gsub("%d+", "0") == rows[top].cells[column]:gsub("%d+", "0")
    end
  )
end

---@param cells string[]
---@param columns integer[]
---@return boolean
local function rises(cells, columns)
  for i = 2, #columns do
    local before, after = tonumber(cells[columns[i - 1]]), tonumber(cells[columns[i]])
    if not (before and after and before < after) then return false end
  end
  return true
end

--- A row holds names unless it has numbers, and each of its cells is like those below.
---@param rows accel.CsvRow[]
---@param top integer
---@return boolean is_header
---@return boolean? is_doubtful
function header.guess(rows, top)
  local by_class = { number = {}, text = {}, missing = {} }
  for column, cell in ipairs(rows[top].cells) do
    table.insert(by_class[sample.class(cell)], column)
  end
  local numbers, words = by_class.number, by_class.text
  if #numbers == 0 or header.heads_numbers(rows, top) then return true end
  if numbers_are_names(rows, top, numbers) then return true end
  if #words > 0 and text_recurs(rows, top, words) then return false end
  for _, column in ipairs(numbers) do
    local class = sample.class(top < #rows and rows[top + 1].cells[column] or nil)
    if class == "text" then return true end
  end
  local cells = rows[top].cells
  -- pandas heads its index with nothing, and unnamed columns with 0, 1 and so on.
  if #words == 0 then
    return cells[1] == "" and cells[2] == "0" and cells[#cells] == tostring(#cells - 2)
  end
  -- A label and then a count, or rising numbers, is how spectra and time courses are headed.
  local counts = #numbers > 1 and cells[numbers[#numbers]] == tostring(#numbers)
  return top == #rows or ((counts or #numbers >= 4) and rises(cells, numbers)), true
end

--- Whether it has gaps, and the next row is all text. With no numbers, either may be the header.
---@param rows accel.CsvRow[]
---@param top integer
---@return boolean
function header.may_name_groups(rows, top)
  local below = rows[top + 1]
  for _, cell in ipairs(below and below.cells or {}) do
    if sample.class(cell) ~= "text" then return false end
  end
  return below ~= nil and rows[top].filled < below.filled
end

---@param source accel.CsvSource
---@param row accel.CsvRow
---@return boolean
local function is_comment(source, row) return source:part(row.from, row.from + 1) == "#" end

--- Whether all rows above `top` are titles, and it is a header.
---@param source accel.CsvSource
---@param rows accel.CsvRow[]
---@param top integer
---@return boolean
local function ends_titles(source, rows, top)
  local names, below = rows[top], rows[top + 1]
  local width, needs_numbers = #names.cells, not names.after_blank
  if names.filled < math.max(width - 2, math.min(width, 2)) then return false end
  if width == 0 or (below and #below.cells ~= width) then return false end
  for i = 1, top - 1 do
    local title = rows[i]
    local is_sparse = title.filled < names.filled
    local is_index_unnamed = title.filled == width - 1 and title.cells[1] == ""
    if
      #title.cells == width and (is_index_unnamed or not is_sparse or title.filled > width // 2)
    then
      local is_set_apart = is_comment(source, title) or (top == 2 and names.after_blank)
      if not (is_sparse or is_set_apart) then return false end
      needs_numbers = true
    end
  end
  if header.heads_numbers(rows, top) then return true end
  if needs_numbers or not below or sample.class(names.cells[1]) == "number" then return false end
  local is_header, is_doubtful = header.guess(rows, top)
  return is_header and not is_doubtful
end

--- The first row that is neither a comment nor a title.
---@param source accel.CsvSource
---@param rows accel.CsvRow[]
---@return integer
function header.find_top(source, rows)
  local plain = 1
  while plain < #rows and is_comment(source, rows[plain]) do
    plain = plain + 1
  end
  for top = 2, #rows do
    if ends_titles(source, rows, top) then return top end
  end
  local above, width = rows[plain - 1], #rows[plain].cells
  if not above or is_comment(source, rows[plain]) then return 1 end
  if #above.cells ~= width then return plain end
  -- The last comment may be the header, as NumPy writes it; or rows may just start with #.
  return (#rows[1].cells ~= width or sample.class(rows[plain].cells[1]) == "number") and plain - 1
    or 1
end

return header

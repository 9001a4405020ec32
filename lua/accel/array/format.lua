--- Arrays as text: a header, then aligned Lua table syntax, with the middle left out when large.
local complex = require "accel.array.complex"
local text = require "accel.util.text"

local format = {}

local MOST_SHOWN <const> = 200
local LINE_WIDTH <const> = 80

--- The indices of an axis to show, with false where some are left out.
---@param length integer
---@param edge integer? how many to keep at each end; all if nil
---@return (integer|false)[]
function format.shown_indices(length, edge)
  local indices, gap = {}, edge and length > 2 * edge + 1
  for i = 1, gap and edge or length do
    indices[i] = i
  end
  if not gap then return indices end
  indices[edge + 1] = false
  for i = length - edge + 1, length do
    indices[#indices + 1] = i
  end
  return indices
end

--- Words for a column of values: the same decimals for all, and only as many as are needed.
---@param values any[]
---@return string[]
local function real_words(values)
  local largest, smallest = 0.0, math.huge
  for _, value in ipairs(values) do
    local size = math.type(value) == "float" and math.abs(value) or 0
    if size > 0 and size < math.huge then
      largest, smallest = math.max(largest, size), math.min(smallest, size)
    end
  end
  local style = (largest >= 1e9 or smallest < 1e-4) and "e" or "f"
  local most, decimals = style == "f" and largest < 0.1 and 7 or 4, 0
  for _, value in ipairs(values) do
    local word = math.type(value) == "float" and text.float("%." .. most .. style, value) or ""
    decimals = math.max(decimals, #(word:match "%.(%d*[1-9])" or ""))
  end
  local words = {}
  for i, value in ipairs(values) do
    local is_float = math.type(value) == "float"
    words[i] = is_float and text.float("%." .. decimals .. style, value) or tostring(value)
  end
  return words
end

--- The same for values of any type.
---@param values any[]
---@return string[]
function format.values(values)
  local parts, words = {}, {}
  for _, value in ipairs(values) do
    table.move(type(value) == "table" and value or { value, "" }, 1, 2, #parts + 1, parts)
  end
  parts = real_words(parts)
  for i, value in ipairs(values) do
    local first = parts[2 * i - 1]
    words[i] = type(value) == "table" and complex.join(first, parts[2 * i]) or first
  end
  return words
end

--- Gathers the shown elements into `values`, and gives their positions there as a tree.
---@param a accel.Array
---@param edge integer?
---@param values any[]
---@return table
local function gather(a, edge, values)
  local node = { axes = a.ndim }
  for i, index in ipairs(format.shown_indices(#a, edge)) do
    if index and node.axes == 1 then values[#values + 1] = a[index] end
    node[i] = index and (node.axes == 1 and #values or gather(a[index], edge, values))
  end
  return node
end

---@param node table
---@param words string[]
---@param width integer
---@param indent integer
---@return string
local function render(node, words, width, indent)
  local parts, margin = {}, (" "):rep(indent)
  local per_line = node.axes == 1 and math.max((LINE_WIDTH - indent) // (width + 2), 1) or 1
  local line_break = "," .. ("\n"):rep(node.axes > 2 and 2 or 1) .. margin
  for i, child in ipairs(node) do
    if i > 1 then parts[#parts + 1] = (i - 1) % per_line == 0 and line_break or ", " end
    if not child then
      parts[#parts + 1] = "..."
    elseif node.axes == 1 then
      parts[#parts + 1] = (" "):rep(width - #words[child]) .. words[child]
    else
      parts[#parts + 1] = render(child, words, width, indent + 1)
    end
  end
  return "{" .. table.concat(parts) .. "}"
end

---@param a accel.Array
---@return string
function format.array(a)
  local header = ("array %s %s on %s"):format(text.shape(a.shape), a.dtype, a.device)
  if a.size == 0 then return header .. "\n{}" end
  local values, width = {}, 0
  local tree = gather(a, a.size > MOST_SHOWN and (a.ndim <= 3 and 3 or 1) or nil, values)
  local words = format.values(values)
  for _, word in ipairs(words) do
    width = math.max(width, #word)
  end
  return header .. "\n" .. render(tree, words, width, 1)
end

return format

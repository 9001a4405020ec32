--- Which columns a transformer is to get: by name, by position, by a mask, or by a function of X.
local array = require "accel.array"
local failure = require "accel.util.failure"
local foreign = require "accel.learn.composition.foreign"
local is = require "accel.util.constraints"
local native = require "accel.native"
local options = require "accel.util.options"
local text = require "accel.util.text"

local column_choice = {}

local lists = is.any_of(is.list_of(is.string), is.list_of(is.integer()), is.list_of(is.boolean))

local fixed = {
  expected = "a name, a position, a list of either, or a mask",
  accept = function(value)
    if native.is_array(value) then value = array.totable(value) end
    return lists.accept(type(value) == "table" and value or value ~= nil and { value } or nil)
  end,
}

column_choice.constraint = is.any_of(is.callable, fixed)

--- The position of each name or position, which counts from the end if it is negative.
---@param columns (string|integer)[]
---@param names string[]? of all the columns
---@param width integer
---@return integer[]
function column_choice.positions(columns, names, width)
  local position_of, positions = {}, {}
  for position, name in ipairs(names or {}) do
    position_of[name] = position
  end
  for i, column in ipairs(columns) do
    if type(column) == "string" then
      if not names then
        failure.raise(
          "X has no names, so the column %s must be given by position",
          text.show(column)
        )
      end
      positions[i] = position_of[column]
        or failure.raise(
          "no column is named %s%s",
          text.show(column),
          text.suggestion(column, names or {})
        )
    elseif column == 0 or column > width or column < -width then
      failure.raise(
        "there is no column %d; X has %s, counted from 1",
        column,
        text.count(width, "column")
      )
    else
      positions[i] = column < 0 and column + width + 1 or column
    end
  end
  return positions
end

---@param choice any that the constraint has accepted
---@param X accel.Table
---@return integer[] positions
function column_choice.resolve(choice, X)
  if type(choice) == "function" then
    choice = options.check("the result of columns", fixed, foreign.run(choice, X:public()))
  end
  local positions, seen = {}, {}
  if type(choice[1]) ~= "boolean" then
    positions = column_choice.positions(choice, X.names, X.shape[2])
  elseif #choice ~= X.shape[2] then
    failure.raise("the mask has length %d, but X has %s", #choice, text.count(X.shape[2], "column"))
  end
  for position, is_chosen in ipairs(choice) do
    if is_chosen == true then table.insert(positions, position) end
  end
  for _, position in ipairs(positions) do
    if seen[position] then failure.raise("%s is chosen twice", X:column_name(position)) end
    seen[position] = true
  end
  return positions
end

return column_choice

--- `param_grid`: a table of the values to try for each parameter, or a list of such tables.
local array = require "accel.array"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local members = require "accel.learn.composition.members"
local native = require "accel.native"
local text = require "accel.util.text"

local grid = {}

local MOST_CANDIDATES <const> = 1000000

---@param value any
---@return table<string, any[]>?, string? flaw
local function read_one(value)
  if not is.plain_table(value) then return nil, text.show(value) end
  local lists = {}
  for name, values in pairs(value) do
    if type(name) ~= "string" then return nil, text.show(name) .. " as a name" end
    if native.is_array(values) then values = array.totable(values) end
    if not is.plain_table(values) or members.is(values) or #values == 0 then
      local is_empty = is.plain_table(values) and next(values) == nil
      return nil, ("%s for %s"):format(is_empty and "no values" or text.show(values), name)
    end
    lists[name] = table.move(values, 1, #values, 1, {})
  end
  return lists
end

---@param value any
---@return table?, string? flaw
local function read(value)
  if not is.plain_table(value) or value[1] == nil then return read_one(value) end
  local grids = {}
  for _ in pairs(value) do
    local one, flaw = read_one(value[#grids + 1])
    if not one then return nil, ("%s at [%d]"):format(flaw, #grids + 1) end
    grids[#grids + 1] = one
  end
  return grids
end

---@type accel.Constraint
grid.constraint = {
  expected = "a table with a list of values for each name, or a list of such tables",
  accept = function(value) return (read(value)) end,
  flaw = function(value) return (select(2, read(value))) end,
}

---@param grids table that the constraint has accepted
---@return number
function grid.count(grids)
  local total = 0.0
  for _, lists in ipairs(grids[1] and grids or { grids }) do
    local count = 1.0
    for _, values in pairs(lists) do
      count = count * #values
    end
    total = total + count
  end
  return total
end

--- Every combination, in scikit-learn's order: by sorted names, of which the last changes fastest.
---@param grids table that the constraint has accepted
---@return table<string, any>[]
function grid.combinations(grids)
  if grid.count(grids) > MOST_CANDIDATES then
    failure.raise(
      "param_grid has %s candidates, and the most is %d",
      text.show(grid.count(grids)),
      MOST_CANDIDATES
    )
  end
  local all = {}
  for _, lists in ipairs(grids[1] and grids or { grids }) do
    local names = text.sorted_keys(lists)
    for index = 0, math.tointeger(grid.count(lists)) - 1 do
      local combination, rest = {}, index
      for i = #names, 1, -1 do
        local values = lists[names[i]]
        combination[names[i]], rest = values[rest % #values + 1], rest // #values
      end
      table.insert(all, combination)
    end
  end
  return all
end

return grid

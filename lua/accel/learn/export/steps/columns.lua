--- The code of the steps that choose, fill and encode columns, some of which may be text.
local columns = {}

columns.take = [[
function apply.take(x, step)
  local taken = {}
  for i, position in ipairs(step.positions) do
    taken[i] = x[position]
  end
  return taken
end]]

columns.split = [[
-- Each branch gets some of the columns, and their results are put side by side.
function apply.split(x, step)
  local whole, width = {}, 0
  for _, branch in ipairs(step.branches) do
    local own = {}
    for i, position in ipairs(branch.positions) do
      own[i] = x[position]
    end
    own = run(branch.steps, own)
    for i = 1, #own do
      whole[width + i] = own[i]
    end
    width = width + #own
  end
  return whole
end]]

columns.round_to_f32 = [[
-- These columns were fitted in single precision. Veltkamp's split keeps the leading 24 bits.
function apply.round_to_f32(x, step)
  for _, i in ipairs(step.positions) do
    local spread = x[i] * (2 ^ 29 + 1)
    if math.abs(spread) < math.huge then x[i] = spread - (spread - x[i]) end
  end
  return x
end]]

columns.impute = [[
function apply.impute(x, step)
  for i, value in ipairs(step.values) do
    if x[i] ~= x[i] then x[i] = value end
  end
  return x
end]]

columns.fill = [[
-- The columns that are kept, with their gaps filled, and then a 1 for each gap in those marked.
function apply.fill(x, step)
  local function is_missing(value)
    return value ~= value or value == "" or value == step.marker
  end
  local filled = {}
  for k, i in ipairs(step.kept) do
    filled[k] = is_missing(x[i]) and step.values[i] or x[i]
  end
  for k, i in ipairs(step.marked) do
    filled[#step.kept + k] = is_missing(x[i]) and 1.0 or 0.0
  end
  return filled
end]]

columns.one_hot = [[
-- NaN cannot be the key of a table, and booleans count as 0 and 1.
local function key_of(category)
  if type(category) == "boolean" then return category and 1 or 0 end
  return category ~= category and "" or category
end

local function index_slots(step)
  local indices = {}
  for i, categories in ipairs(step.categories) do
    indices[i] = {}
    for place, category in ipairs(categories) do
      indices[i][key_of(category)] = step.slots[i][place]
    end
  end
  return indices
end

-- A category's slot is the output column that it sets to 1, or 0 for none.
function apply.one_hot(x, step)
  step.indices = step.indices or index_slots(step)
  local encoded = {}
  for slot = 1, step.outputs do
    encoded[slot] = 0.0
  end
  for i, index in ipairs(step.indices) do
    local slot = index[key_of(x[i])] or step.unknown_slots and step.unknown_slots[i]
    if not slot then refuse(column(step, i) .. " has " .. show(x[i]) .. ", which the fit did not see") end
    if slot > 0 then encoded[slot] = 1.0 end
  end
  return encoded
end]]

return columns

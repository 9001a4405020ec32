--- `cv_results_`: a vector or a list for each name, with an entry for each candidate, on the host.
local array = require "accel.array"
local none = require "accel.util.none"

local results = {}

--- Adds the mean and the spread over the splits, and gives the means.
---@param into table
---@param name string
---@param trials accel.Trial[][]
---@param value_of fun(trial: accel.Trial): number
---@return number[]
local function summarise(into, name, trials, value_of)
  local means, spreads = {}, {}
  for i, of_candidate in ipairs(trials) do
    local total, squares = 0.0, 0.0
    for _, trial in ipairs(of_candidate) do
      total = total + value_of(trial)
    end
    means[i] = total / #of_candidate
    for _, trial in ipairs(of_candidate) do
      squares = squares + (value_of(trial) - means[i]) ^ 2
    end
    spreads[i] = math.sqrt(squares / #of_candidate)
  end
  into["mean_" .. name], into["std_" .. name] =
    array.from(means, name, "f64"), array.from(spreads, name, "f64")
  return means
end

--- The best is 1, equal scores share the better rank, and NaN comes last.
---@param means number[]
---@return accel.Array
local function ranks_of(means)
  local falling, rank_of, ranks = {}, {}, {}
  for _, mean in ipairs(means) do
    if mean == mean then table.insert(falling, mean) end
  end
  table.sort(falling, function(a, b) return a > b end)
  for rank = #falling, 1, -1 do
    rank_of[falling[rank]] = rank
  end
  for i, mean in ipairs(means) do
    ranks[i] = rank_of[mean] or #falling + 1
  end
  return array.from(ranks, "ranks", "i64")
end

---@param into table
---@param trials accel.Trial[][]
---@param side "test"|"train"
---@param scoring string
local function add_scores(into, trials, side, scoring)
  local name = side .. "_" .. scoring
  for split = 1, #trials[1] do
    local scores = {}
    for i, of_candidate in ipairs(trials) do
      scores[i] = of_candidate[split][side][scoring]
    end
    into["split" .. split .. "_" .. name] = array.from(scores, name, "f64")
  end
  local means = summarise(into, name, trials, function(trial) return trial[side][scoring] end)
  if side == "test" then into["rank_" .. name] = ranks_of(means) end
end

---@param combinations table<string, any>[]
---@param trials accel.Trial[][]
---@param scorings table<string, any>
---@param has_training boolean
---@return table<string, any>
function results.tabulate(combinations, trials, scorings, has_training)
  local found, names = { params = combinations }, {}
  for _, combination in ipairs(combinations) do
    for name in pairs(combination) do
      names[name] = true
    end
  end
  for name in pairs(names) do
    local values = {}
    for i, combination in ipairs(combinations) do
      values[i] = combination[name]
      if values[i] == nil then values[i] = none end
    end
    found["param_" .. name] = values
  end
  for _, name in ipairs { "fit_time", "score_time" } do
    summarise(found, name, trials, function(trial) return trial[name] end)
  end
  for scoring in pairs(scorings) do
    add_scores(found, trials, "test", scoring)
    if has_training then add_scores(found, trials, "train", scoring) end
  end
  return found
end

return results

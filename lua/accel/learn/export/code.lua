--- The Lua code that runs steps. It keeps to what Lua 5.1 to 5.4 and LuaJIT have in common.
local code = {}

local by_kind = {}
for _, family in ipairs { "answers", "arithmetic", "columns", "input", "kernels", "trees" } do
  for kind, source in pairs(require("accel.learn.export.steps." .. family)) do
    by_kind[kind] = source
  end
end

local COMMON <const> = [[
local function refuse(reason)
  error({ refusal = reason })
end

local function show(value)
  if type(value) == "string" then return '"' .. value:sub(1, 60):gsub("%c", "?") .. '"' end
  if type(value) == "number" or type(value) == "boolean" or value == nil then return tostring(value) end
  return "a " .. type(value)
end

-- What a message calls one of a step's inputs.
local function column(step, i)
  if step.columns then return "column " .. show(step.columns[i] or i) end
  return "column " .. i .. " of what reaches " .. step.model
end

-- The function for each kind of step.
local apply = {}

local function run(steps, x)
  for _, step in ipairs(steps) do
    x = apply[step.kind](x, step)
  end
  return x
end]]

--- Each step once, and those in the branches of another before that one.
---@param lists accel.RowStep[][]
---@return accel.RowStep[]
function code.distinct_steps(lists)
  local found, is_found = {}, {}
  local function visit(steps)
    for _, step in ipairs(steps) do
      if not is_found[step] then
        for _, branch in ipairs(step.branches or {}) do
          visit(branch.steps)
        end
        found[#found + 1], is_found[step] = step, true
      end
    end
  end
  for _, steps in ipairs(lists) do
    visit(steps)
  end
  return found
end

--- Defines the local function `run(steps, row)`, for these steps' kinds and no others. It refuses a
--- bad row by raising `{refusal = reason}`.
---@param steps accel.RowStep[]
---@return string
function code.for_steps(steps)
  local parts, is_written = { COMMON }, {}
  for _, step in ipairs(steps) do
    if not is_written[step.kind] then table.insert(parts, by_kind[step.kind]) end
    is_written[step.kind] = true
  end
  return table.concat(parts, "\n\n")
end

--- Defines the table `model`, and `publish(name, steps, has_form_for_one)` to give it functions.
code.PUBLISHING = [[
local function run_or_raise(place, steps, row, number)
  local ok, answer = pcall(run, steps, row)
  if ok then return answer end
  if type(answer) ~= "table" or not answer.refusal then error(answer, 0) end
  error(place .. ": row" .. (number and " " .. number or "") .. ": " .. answer.refusal, 3)
end

local model = {}

local function publish(name, steps, has_form_for_one)
  model[name] = function(rows)
    if rows == model then error(name .. ": call it with a dot, not a colon", 2) end
    if type(rows) ~= "table" or (rows[1] == nil and next(rows) ~= nil) then
      error(name .. ": rows must be a list of rows, such as { { 1, 2 } }", 2)
    end
    local answers = {}
    for i = 1, #rows do
      answers[i] = run_or_raise(name, steps, rows[i], i)
    end
    return answers
  end
  if not has_form_for_one then return end
  model[name .. "_one"] = function(row)
    if row == model then error(name .. "_one: call it with a dot, not a colon", 2) end
    local answer = run_or_raise(name .. "_one", steps, row)
    return answer
  end
end]]

--- Defines `joined(parts)`, for the lists that literal.lua splits.
code.JOINING = [[
-- A long list comes in parts, since Lua limits the constants of one function.
local function joined(parts)
  local list = {}
  for _, part in ipairs(parts) do
    for _, item in ipairs(part()) do
      list[#list + 1] = item
    end
  end
  return list
end]]

return code

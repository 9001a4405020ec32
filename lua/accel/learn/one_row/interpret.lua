--- Runs steps in this process, by the code that `export_lua` would write for them.
local code = require "accel.learn.export.code"

--- With more numbers than this to go through in Lua, the batch path is sooner done.
local MOST_WORK <const> = 3000

---@param steps accel.RowStep[]
---@return integer
local function work_of(steps)
  local work = 0
  for _, step in ipairs(code.distinct_steps { steps }) do
    work = work
      + (step.rows and #step.rows * #(step.rows[1] or {}) or step.outputs or step.width or 0)
  end
  return work
end

local IS_CELL <const> = { number = true, string = true, boolean = true }

--- The batch path refuses anything else in a list, even in a column that no step uses.
---@param row any
---@return boolean
local function is_plain_row(row)
  if type(row) ~= "table" or getmetatable(row) ~= nil then return false end
  for i = 1, #row do
    if not IS_CELL[type(row[i])] then return false end
  end
  return true
end

--- Nil if that would be slow, or a sandbox has no `load`. The function gives nil for an odd row.
---@param steps accel.RowStep[]
---@return (fun(row: any): number[]?)?
return function(steps)
  if not load or work_of(steps) > MOST_WORK then return nil end
  local source = code.for_steps(code.distinct_steps { steps }) .. "\nreturn run"
  local run = assert(load(source, "=row steps", "t", _ENV))()
  return function(row)
    if not is_plain_row(row) then return nil end
    local ok, result = pcall(run, steps, row)
    if ok then return result end
    if type(result) ~= "table" or not result.refusal then error(result, 0) end
    return nil
  end
end

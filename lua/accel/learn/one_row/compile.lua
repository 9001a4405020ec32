--- Makes a scorer from a model's description. The last steps run in C; any before them that C lacks,
--- such as the encoding of text, run as the same Lua code that `export_lua` writes.
local describe = require "accel.learn.one_row.describe"
local failure = require "accel.util.failure"
local native = require "accel.native"
local new_reader = require "accel.learn.one_row.reader"

--- Gives the answer; or nil, and then true if that is because the model has changed.
---@alias accel.RowScorer fun(row: any): any, boolean?

--- For larger models the batch path's vector code makes up for its overhead.
local MOST_NUMBERS <const> = 1 << 18

local KINDS_IN_C <const> =
  [[add against_zero argmax argmin check clip distances divide forest impute
  label multiply only_value pair_sums poly project rbf sigmoid softmax subtract votes]]

local IN_C = {}
for kind in KINDS_IN_C:gmatch "%S+" do
  IN_C[kind] = true
end

--- What the answer is, by the last step; otherwise it is a list.
local ANSWERS = { argmax = "place", argmin = "place", label = "label", only_value = "number" }

---@param step accel.RowStep
---@return number[]
local function numbers_of(step)
  if step.kind == "check" then return { step.limit, step.takes_nan and 1 or 0 } end
  local numbers = {}
  for _, row in ipairs(step.rows or {}) do
    table.move(row, 1, #row, #numbers + 1, numbers)
  end
  local values = step.values or step.counts or {}
  return table.move(values, 1, #values, #numbers + 1, numbers)
end

---@param read accel.ModelReader
---@param steps accel.RowStep[] starting with a check
---@param names string[]?
---@return accel.RowScorer
local function in_c(read, steps, names)
  local packed, last = {}, steps[#steps]
  for _, step in ipairs(steps) do
    if step.kind ~= "label" and step.kind ~= "only_value" then
      table.insert(packed, { step.kind, numbers_of(step), step.arrays })
    end
  end
  return native.new_row_scorer {
    width = steps[1].width,
    names = names,
    steps = packed,
    answer = ANSWERS[last.kind] or "list",
    labels = last.classes,
    places = read.places,
    arrays = read.arrays,
  }
end

--- The place of the first check that only steps in C follow.
---@param steps accel.RowStep[]
---@return integer?
local function start_in_c(steps)
  local start
  for i = #steps, 1, -1 do
    if not IN_C[steps[i].kind] then break end
    if steps[i].kind == "check" then start = i end
  end
  return start
end

---@param read accel.ModelReader
---@param model table
---@param name string
---@return accel.RowScorer?
local function build(read, model, name)
  local steps = describe.whole(read, model)[name]
  local start = steps and start_in_c(steps)
  if not start then return nil end
  local last_steps = table.move(steps, start, #steps, 1, {})
  if start == 2 then return in_c(read, last_steps, steps[1].names) end
  local prepare = require "accel.learn.one_row.interpret"(table.move(steps, 1, start - 1, 1, {}))
  if not prepare then return nil end
  local finish = in_c(read, last_steps)
  return function(row) return finish(prepare(row)) end
end

---@param model table
---@param name string of a method
---@return accel.RowScorer
---@return true? declines_all
return function(model, name)
  local read = new_reader(MOST_NUMBERS, true)
  local ok, found = pcall(build, read, model, name)
  if ok and found then return found end
  if not ok and not failure.is(found) then error(found, 0) end
  read:get_everything()
  local watch = native.new_row_scorer {
    width = 1,
    steps = {},
    answer = "number",
    places = read.places,
    arrays = {},
  }
  return function() return watch(nil) end, true
end

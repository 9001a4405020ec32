--- accel.export_lua: a fitted model as one file of plain Lua, which needs no accel.
local code = require "accel.learn.export.code"
local describe = require "accel.learn.one_row.describe"
local file = require "accel.io.file"
local native = require "accel.native"
local new_reader = require "accel.learn.one_row.reader"
local new_writer = require "accel.learn.export.literal"
local text = require "accel.util.text"

local export = {}

local HEADING <const> = [[
-- A fitted %s, exported by accel %s. It needs only Lua 5.1 to 5.4, or LuaJIT.
-- A row is a list of %s%s.
--
%s]]

local ANSWERS = {
  predict = "a prediction",
  predict_proba = "the probability of each of model.classes_",
  decision_function = "the score or scores",
  transform = "a list of numbers",
}

local HAS_FORM_FOR_ONE = { predict = true, predict_proba = true }

--- It holds no text of the user's, which could end a comment.
---@param model table
---@param names string[] of its methods
---@param reading accel.RowStep
---@return string
local function heading(model, names, reading)
  local usage = {}
  for _, name in ipairs(names) do
    table.insert(
      usage,
      { "--", ("model.%s(rows)"):format(name), ANSWERS[name] .. ", for each row" }
    )
    if HAS_FORM_FOR_ONE[name] then
      table.insert(usage, { "--", ("model.%s_one(row)"):format(name), "the same for one row" })
    end
  end
  return HEADING:format(
    getmetatable(model).definition.name,
    native.version,
    text.count(reading.width, "value"),
    reading.names and ", or a record with the fields in model.feature_names_in_" or "",
    text.columns(usage, "lll")
  )
end

--- The attributes that explain rows and answers, as references to the steps that hold them.
---@param steps accel.RowStep[]
---@return string
local function attributes(steps)
  local lines = { "model.n_features_in_ = steps[1].width" }
  if steps[1].names then table.insert(lines, "model.feature_names_in_ = steps[1].names") end
  for i, step in ipairs(steps) do
    if step.classes then table.insert(lines, ("model.classes_ = steps[%d].classes"):format(i)) end
  end
  return table.concat(lines, "\n")
end

---@param model any
---@return string[] paragraphs
local function source_of(model)
  local methods = describe.whole(new_reader(math.huge, false), model)
  local names, lists = text.sorted_keys(methods), {}
  for i, name in ipairs(names) do
    lists[i] = methods[name]
  end
  local steps, writer = code.distinct_steps(lists), new_writer()
  local data, publishing = { "local steps = {}" }, {}
  for i, step in ipairs(steps) do
    table.insert(data, ("steps[%d] = %s"):format(i, writer:write(step, "")))
    writer.names[step] = ("steps[%d]"):format(i)
  end
  for i, name in ipairs(names) do
    local list, for_one = writer:write(lists[i], ""), HAS_FORM_FOR_ONE[name] or false
    publishing[i] = ('publish("%s", %s, %s)'):format(name, list, for_one)
  end
  return {
    heading(model, names, steps[1]),
    code.for_steps(steps),
    code.PUBLISHING .. (writer.has_split and "\n\n" .. code.JOINING or ""),
    table.concat(data, "\n"),
    table.concat(publishing, "\n"),
    attributes(steps),
    "return model\n",
  }
end

---@param path string
---@param model table
function export.write(path, model)
  file.replace(
    path,
    function(handle) file.write(handle, path, table.concat(source_of(model), "\n\n")) end
  )
end

return export

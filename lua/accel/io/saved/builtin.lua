--- How frames and random generators are saved.
local classes = require "accel.io.saved.classes"
local failure = require "accel.util.failure"
local frame = require "accel.frame"
local generator = require "accel.random.generator"
local is = require "accel.util.constraints"
local options = require "accel.util.options"
local state = require "accel.io.saved.state"
local stream = require "accel.io.stream"
local text = require "accel.util.text"

local strings = is.list_of(is.string)
local by_name = is.such_that("a table", is.plain_table)
local frame_state = { names = { strings }, columns = { by_name }, labels = { by_name } }

---@param values any
---@param labels any
---@return accel.Column
local function restore_column(values, labels)
  local field = { "rows", may_be_empty = true }
  if labels == nil then
    field.dtype, field.any_value = type(values) == "userdata" and values.dtype or "f64", true
  else
    labels = options.check("labels", strings, labels)
    field.dtype, field.range = "i32", { 1, #labels }
  end
  state.check({ values = field }, { values = values })
  return { values = values, labels = labels }
end

---@param fields table
---@return accel.Frame
local function restore_frame(fields)
  fields = state.check(frame_state, fields)
  local restored = frame.assemble(fields.names, function(name)
    local context = "column " .. text.show(name)
    return stream.within(context, restore_column, fields.columns[name], fields.labels[name])
  end)
  local listed = {}
  for _, name in ipairs(fields.names) do
    listed[name] = true
  end
  for name in pairs(fields.columns) do
    if not listed[name] then failure.raise("names lacks the column %s", text.show(name)) end
  end
  return restored
end

classes.define {
  name = "frame",
  metatable = getmetatable(frame.assemble({}, error)),
  fields_of = function(self)
    local fields =
      { names = options.check("names", strings, self.names), columns = {}, labels = {} }
    for _, name in ipairs(fields.names) do
      local column = frame.column(self, name)
      fields.columns[name], fields.labels[name] = column.values, column.labels
    end
    restore_frame(fields)
    return fields
  end,
  restore = restore_frame,
}

local generator_state = { seed = { is.integer() }, streams_used = { is.integer(0) } }

classes.define {
  name = "random.Generator",
  metatable = getmetatable(generator.new(0)),
  fields_of = function(rng)
    return state.check(generator_state, { seed = rng.seed, streams_used = rng.streams_used })
  end,
  restore = function(fields)
    fields = state.check(generator_state, fields)
    local rng = generator.new(fields.seed)
    rng.streams_used = fields.streams_used
    return rng
  end,
}

--- Class labels as their places among the sorted classes, and back.
local array = require "accel.array"
local elementwise = require "accel.array.elementwise"
local estimator = require "accel.learn.estimator"
local failure = require "accel.util.failure"
local fitted = require "accel.learn.fitted"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local residence = require "accel.learn.residence"
local tabular = require "accel.learn.tabular"
local text = require "accel.util.text"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

---@param value any
---@return accel.Table
local function read(value)
  local y = labels.read(value, "y")
  if #y.values == 0 then failure.raise "y is empty" end
  return tabular.of_columns { { values = y.values, labels = y.texts } }
end

---@param y accel.Table
---@return table
local function fit(_, y)
  local given <close> = labels.from_column(y:column(1), "y")
  local classes, codes = labels.encode({ given }, y.device, false)
  native.release(codes)
  return { classes_ = classes }
end

---@param model table
---@param y accel.Table
---@return accel.Array
local function transform(model, y)
  local classes, column = model.classes_, y:column(1)
  if native.is_array(classes) then classes = residence.on(classes, y.device) end
  if model._dtype == "f32" and column.values.dtype == "f64" then
    local wide <close> = column.values
    column.values = array.copy(wide, "f32")
  end
  local given <close> = labels.from_column(column, "y")
  return labels.encode_known(given, classes, y.device)
end

---@param model table
---@param y accel.Table
---@return accel.Array
local function checked_codes(model, y)
  if y.has_text then failure.raise "y holds text, not places in classes_" end
  local on <close> = workspace.new(y.device, y.dtype)
  local given = on:keep(y:column(1).values)
  local whole = on:keep(elementwise.unary("floor", given))
  local is_wrong = on:ne(given, on:keep(elementwise.clip(whole, 1, #model.classes_)))
  if reduce.whole("any", is_wrong) then
    local row = reduce.whole("argmax", is_wrong)
    local shown = text.show(view.slice(given, row))
    failure.raise(
      "y has %s at row %d, but classes_ counts from 1 to %d",
      shown,
      row,
      #model.classes_
    )
  end
  return array.ready(given, "i64")
end

local function no_work() return 0 end

return estimator.define {
  name = "LabelEncoder",
  parameters = {},
  reader = { read = read, ready = tabular.reader.ready },
  fit = { work = no_work, run = fit },
  state = { classes_ = { fitted.classes } },
  work_per_row = no_work,
  names_out = false,
  methods = {
    transform = { run = transform },
    inverse_transform = { gives_classes = true, run = checked_codes },
  },
}

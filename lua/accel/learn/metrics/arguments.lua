--- The kinds of data that metrics take. Each is read once where it lies, and then made ready on the
--- device that does the work.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local frame = require "accel.frame"
local input = require "accel.learn.input"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local native = require "accel.native"
local reduce = require "accel.array.reduce"
local text = require "accel.util.text"

local arguments = {}

---@class accel.ArgumentKind
---@field read fun(value: any, name: string): accel.Array|accel.Labels
---@field ready (fun(on: accel.Workspace, a: accel.Array, name: string): accel.Array)? for an array
---@field is_real boolean? whether its type decides that of the result

---@type accel.ArgumentKind
arguments.labels = { read = labels.read }

--- Labels, or a matrix that marks with 1 each of the labels that a sample has.
---@type accel.ArgumentKind
arguments.targets = {
  read = function(value, name)
    local column = labels.column(value, name)
    if column.values.ndim == 2 and column.values.shape[2] > 1 then return column.values end
    return labels.from_column(column, name)
  end,
  ready = function(on, marks, name)
    if dtypes.part[marks.dtype] then failure.raise("%s must be real, got %s", name, marks.dtype) end
    local placed = on:ready(marks, marks.dtype)
    if reduce.whole("any", on:bitwise_and(on:ne(placed, 0), on:ne(placed, 1))) then
      failure.raise(
        "%s has shape %s, so it must hold only 0 and 1, with a column for each label",
        name,
        text.shape(marks.shape)
      )
    end
    return on:ready(placed, "bool")
  end,
}

--- A vector or a matrix of finite numbers, made ready as a matrix.
---@type accel.ArgumentKind
arguments.numbers = {
  is_real = true,
  read = function(value, name)
    local a = array.from(input.is_record(value) and frame.new(value) or value, name)
    if a.ndim > 2 or a.shape[2] == 0 then
      failure.raise("%s must be a vector or a matrix, got shape %s", name, text.shape(a.shape))
    end
    if dtypes.part[a.dtype] then failure.raise("%s must be real, got %s", name, a.dtype) end
    return a
  end,
  ready = function(on, a, name)
    local placed = on:ready(on:keep(array.to(a, on.device)))
    -- This words the error. It is not the check, since it also refuses what is too large to square.
    if native.ops.value_range(placed) > 0 then input.points(a, name, on.dtype, on.device) end
    return on:reshape(placed, { #a, a.shape[2] or 1 })
  end,
}

--- Rows as an estimator takes them. They keep their own precision.
---@type accel.ArgumentKind
arguments.points = {
  is_real = true,
  read = function(value, name) return (input.samples(value, name)) end,
  ready = function(on, X, name)
    return on:keep(input.points(X, name, array.real_type(X.dtype), on.device, true))
  end,
}

--- Options that many metrics share.
arguments.sample_weight = { is.any_of(is.array_like, is.number()) }
arguments.label_list = { is.array_like }
arguments.label = is.any_of(is.number(), is.string, is.boolean)

--- Follows the name of an argument that holds continuous values.
arguments.NOT_CLASSES = "use a metric for regression, or for scores"

--- The `labels` option.
---@param on accel.Workspace
---@param value any
---@return accel.Labels
function arguments.chosen_labels(on, value)
  local chosen = labels.read(value, "labels")
  if #on:keep(chosen.values) == 0 then failure.raise "labels is empty" end
  return chosen
end

--- The same, for a metric that gives each its own row or column, with them sorted as classes.
---@param on accel.Workspace
---@param value any
---@return accel.Labels chosen, accel.Classes classes, boolean was_sorted
function arguments.distinct_labels(on, value)
  local chosen = arguments.chosen_labels(on, value)
  local classes, codes = on:encode({ chosen }, false)
  if #classes < #codes then failure.raise "labels has the same label twice" end
  return chosen, classes, reduce.whole("all", on:eq(codes, on:count_up(#codes)))
end

--- The classes that the columns of some scores stand for, and each sample's.
---@param on accel.Workspace
---@param y_true accel.Labels
---@param given any the `labels` option
---@return accel.Classes classes, accel.Array codes
function arguments.scored_classes(on, y_true, given)
  if not given then
    local classes, codes = on:encode({ y_true }, arguments.NOT_CLASSES)
    return classes, codes
  end
  local _, classes, was_sorted = arguments.distinct_labels(on, given)
  if not was_sorted then
    on:warn "labels is not sorted, but the columns are taken to be in sorted order"
  end
  return classes, on:keep(labels.encode_known(y_true, classes, on.device, "labels"))
end

---@param scores accel.Array
---@param name string
---@param classes accel.Classes
---@param given any the `labels` option
function arguments.check_columns(scores, name, classes, given)
  if scores.shape[2] == #classes then return end
  failure.raise(
    "%s has %s, but %s has %d %s%s",
    name,
    text.count(scores.shape[2], "column"),
    given and "labels" or "y_true",
    #classes,
    #classes == 1 and "class" or "classes",
    not given and scores.shape[2] > #classes and "; name them all with the option labels" or ""
  )
end

---@param label any
---@return any
local function as_number(label) return label == true and 1 or label == false and 0 or label end

--- The code of the positive class, or 0 if the only class is the other one.
---@param classes accel.Classes
---@param pos_label any
---@return integer
function arguments.positive_code(classes, pos_label)
  local shown = {}
  for code, label in ipairs(labels.list(classes)) do
    if as_number(label) == as_number(pos_label) then return code end
    shown[code] = text.show(label)
  end
  if #shown > 1 then
    local allowed = #shown > 5 and "a class of y_true" or text.alternatives(shown)
    failure.raise("pos_label is %s, but must be %s", text.show(pos_label), allowed)
  end
  return 0
end

--- Whether the classes are among 0 and 1, or -1 and 1, so that 1 is plainly the positive one.
---@param classes accel.Classes
---@return boolean
function arguments.imply_positive(classes)
  if #classes > 2 then return false end
  local list = labels.list(classes)
  local low, high = as_number(list[1]), as_number(list[#list])
  return (low == 0 or low == -1 or low == 1) and (high == 1 or high == low)
end

return arguments

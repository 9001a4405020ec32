--- Turns what a user passes to an estimator into checked arrays. Shapes are checked where the data
--- lies; values are checked on the device that will work on them.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local frame = require "accel.frame"
local is = require "accel.util.constraints"
local native = require "accel.native"
local none = require "accel.util.none"
local text = require "accel.util.text"
local view = require "accel.array.view"

local input = {}

--- Beyond these sizes, or below their inverses, sums of squares overflow or vanish.
local LARGEST = { f32 = 1e15, f64 = 1e145 }

--- The same for the largest weight, which multiplies those squares.
local HEAVIEST = { f32 = 1e12, f64 = 1e100 }

--- Whether it is a plain table of named values.
---@param value any
---@return boolean
function input.is_record(value) return is.plain_table(value) and #value == 0 and next(value) ~= nil end

--- Whether it is a frame, or a table of columns that serves as one.
---@param value any
---@return boolean
function input.is_named(value) return frame.is(value) or input.is_record(value) end

--- A matrix of samples, and the names of its columns if it came from a frame.
---@param value any
---@param name string
---@param wanted_names string[]? the columns that a frame must supply
---@param device string? where a frame's columns are joined, if not where they are
---@return accel.Array
---@return string[]?
function input.samples(value, name, wanted_names, device)
  local columns = frame.is(value) and value or input.is_record(value) and frame.new(value) or nil
  local X = columns and frame.join(columns, wanted_names, device) or array.from(value, name)
  if #X == 0 then failure.raise("%s has no rows", name) end
  if X.ndim == 1 then
    failure.raise(
      "%s is a flat list, which could be a row or a column; pass a list of rows, "
        .. "such as {{1, 2}} for one row or {{1}, {2}} for one column",
      name
    )
  end
  if X.ndim > 2 then
    failure.raise("%s must be a matrix, got shape %s", name, text.shape(X.shape))
  end
  if X.shape[2] == 0 then failure.raise("%s has no columns", name) end
  return X, columns and columns.names
end

--- One sample, given as a list or as a record, as a matrix of one row.
---@param value any
---@param width integer
---@param names string[]?
---@return accel.Array
function input.one_sample(value, width, names)
  if input.is_record(value) then
    if not names then
      failure.raise "the model was not fitted on named columns, so row must be a list"
    end
    local record = value
    value = {}
    for i, name in ipairs(names or {}) do
      value[i] = record[name]
      if type(value[i]) ~= "number" and type(value[i]) ~= "boolean" then
        failure.raise("row.%s must be a number, got %s", name, text.show(value[i]))
      end
    end
  end
  local row <close> = array.from(value, "row")
  if row.ndim ~= 1 then
    failure.raise("row must be a flat list, got shape %s", text.shape(row.shape))
  end
  if #row ~= width then
    failure.raise("row has %s, but the model was fitted on %d", text.count(#row, "value"), width)
  end
  return array.reshape(row, { 1, #row })
end

---@param name string
---@param original accel.Array
---@param position integer
local function raise_not_finite(name, original, position)
  local width = original.shape[2] or 1
  local row, column = (position - 1) // width + 1, (position - 1) % width + 1
  local value = view.slice(original, table.unpack({ row, column }, 1, original.ndim))
  local what = value ~= value and "NaN" or math.abs(value) == math.huge and "infinity"
  local place = ("row %d"):format(row) .. (original.ndim == 2 and ", column " .. column or "")
  failure.raise("%s has %s at %s", name, what or "a value too large for f32", place)
end

--- `values` made ready for operations, with their least and greatest.
---@param values accel.Array
---@param name string
---@param dtype accel.Dtype
---@param device string
---@return accel.Array, number, number
local function finite(values, name, dtype, device)
  if dtypes.part[values.dtype] then failure.raise("%s must be real, got %s", name, values.dtype) end
  local ready = array.ready(values, dtype, device)
  local first_bad, lowest, highest = native.ops.value_range(ready)
  if first_bad > 0 then raise_not_finite(name, values, first_bad) end
  return ready, lowest, highest
end

--- Whether a value's square would vanish.
---@param size number
---@param dtype accel.Dtype
---@return boolean
function input.is_tiny(size, dtype) return size < 1 / LARGEST[dtype] end

--- Refuses data whose squares would overflow, or vanish if it is to `set_scale`.
---@param size number of its largest value
---@param name string
---@param dtype accel.Dtype
---@param set_scale boolean?
---@param is_only_type boolean? the work is never done in another
function input.check_size(size, name, dtype, set_scale, is_only_type)
  if size > LARGEST[dtype] or (set_scale and size > 0 and input.is_tiny(size, dtype)) then
    failure.raise(
      "the largest value of %s, %s, is too %s to square in %s; rescale it%s",
      name,
      text.float("%.3g", size),
      size > 1 and "large" or "small",
      dtype,
      dtype == "f32" and not is_only_type and ", or use f64" or ""
    )
  end
end

--- Points in the space of the samples, ready on `device`. Those that `set_scale` must not all be tiny.
---@param points accel.Array
---@param name string
---@param dtype accel.Dtype
---@param device string
---@param set_scale boolean?
---@return accel.Array
function input.points(points, name, dtype, device, set_scale)
  local ready, lowest, highest = finite(points, name, dtype, device)
  input.check_size(math.max(-lowest, highest), name, dtype, set_scale)
  return ready
end

--- For a fit that learns in passing how large X's largest value is, which saves a pass of its own. It
--- calls the result with bounds on that size, and X is searched only if they leave a doubt.
---@param X accel.Array
---@return fun(least: number, most: number)
function input.voucher(X)
  return function(least, most)
    if least >= 1 / LARGEST[X.dtype] and most <= LARGEST[X.dtype] then return end
    local _ <close> = input.points(X, "X", X.dtype, X.device, true)
  end
end

--- As `points`, for an estimator that takes NaN for a missing value.
---@param points accel.Array
---@param name string
---@param dtype accel.Dtype
---@param device string
---@param set_scale boolean?
---@return accel.Array
function input.points_with_gaps(points, name, dtype, device, set_scale)
  local ok, ready = pcall(input.points, points, name, dtype, device, set_scale)
  if ok then return ready end
  if not (failure.is(ready) and tostring(ready):find(name .. " has NaN", 1, true)) then
    error(ready, 0)
  end
  ready = array.ready(points, dtype, device)
  local missing <close> = elementwise.unary("isnan", ready)
  local filled <close> = elementwise.where(missing, 0, ready)
  local _ <close> = input.points(filled, name, dtype, device, set_scale)
  return ready
end

--- Weights for some rows, checked in their own type, since f32 may not hold them; and the largest.
---@param value any
---@param rows integer
---@param dtype accel.Dtype of X
---@param device string
---@param may_be_negative boolean?
---@param name string?
---@return accel.Array, number
function input.some_weights(value, rows, dtype, device, may_be_negative, name)
  name = name or "sample_weight"
  local given <close> = type(value) == "number" and array.full({ rows }, value, "f64", "cpu")
    or array.from(value, name)
  if given.ndim ~= 1 or #given ~= rows then
    failure.raise(
      "%s has shape %s, but X has %s",
      name,
      text.shape(given.shape),
      text.count(rows, "row")
    )
  end
  local own_type = array.real_type(given.dtype)
  local checked <close>, lowest, highest =
    finite(given, name, own_type, own_type == dtype and device or "cpu")
  if lowest < 0 and not may_be_negative then
    failure.raise("%s has the negative value %s", name, text.show(lowest))
  end
  return view.alias(checked), math.max(highest, -lowest)
end

---@param largest number
---@param dtype accel.Dtype of X
---@param name string
function input.check_largest_weight(largest, dtype, name)
  if largest == 0 then failure.raise("%s is all zero", name) end
  if math.max(largest, 1 / largest) > HEAVIEST[dtype] then
    failure.raise(
      "the largest %s, %s, is too %s for %s; rescale the weights",
      name,
      text.float("%.3g", largest),
      largest > 1 and "large" or "small",
      dtype
    )
  end
end

--- The `sample_weight` option, ready beside X; nil if there is none.
---@param value any
---@param X accel.Array
---@param may_be_negative boolean?
---@param name string? of an option that is called something else
---@return accel.Array?
function input.weights(value, X, may_be_negative, name)
  if value == nil or value == none then return nil end
  local checked <close>, largest =
    input.some_weights(value, #X, X.dtype, X.device, may_be_negative, name)
  input.check_largest_weight(largest, X.dtype, name or "sample_weight")
  return array.ready(checked, X.dtype, X.device)
end

return input

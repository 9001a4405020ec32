--- Reads and checks a series, or a collection of them. Shapes are checked where the data lies, by
--- `read` and `read_series`; values are checked on the device that will work on them, by `ready`.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local input = require "accel.learn.input"
local is = require "accel.util.constraints"
local native = require "accel.native"
local text = require "accel.util.text"
local view = require "accel.array.view"

local collection = {}

--- Once ready, it has contiguous `values` and `lengths` on its device. Closing lets go of them.
---@class accel.Collection
---@field values accel.Array cases x channels x longest, with zeros after the end of a shorter case
---@field lengths accel.Array an i64 for each case
---@field host_lengths integer[]? the same, only if they differ
---@field cases accel.Array[]? in the place of `values`, until a list of series is ready
---@field channels integer
---@field shortest integer
---@field longest integer
---@field shape integer[] cases, and channels times longest: what placement and the log go by
---@field dtype accel.Dtype f32 or f64
---@field given_dtype accel.Dtype? its own, where an estimator has set `dtype`
---@field has_fixed_dtype boolean? an estimator works in `dtype`, whatever it is given
---@field device string
---@field is_single boolean? it was given as one series
---@operator len: integer
local Collection = {}

local metatable = { __name = "accel.collection", __index = Collection }

---@param self accel.Collection
---@return integer
function metatable.__len(self) return self.shape[1] end

function Collection:close()
  for _, a in ipairs(self.cases or {}) do
    native.release(a)
  end
  if self.values then native.release(self.values) end
  if self.lengths then native.release(self.lengths) end
end

metatable.__close = Collection.close

---@param case integer
---@return integer
function Collection:length(case)
  return self.host_lengths and self.host_lengths[case] or self.longest
end

--- Takes over the handle.
---@param values accel.Array cases x channels x time
---@return accel.Collection
function collection.of_array(values)
  local cases, channels, length = table.unpack(values.shape)
  local made = { values = values, channels = channels, shortest = length, longest = length }
  made.shape, made.device = { cases, channels * length }, values.device
  made.dtype = array.real_type(values.dtype)
  return setmetatable(made, metatable)
end

---@param a accel.Array its last axis is time, and the one before that channels
---@param name string
local function check_extent(a, name)
  local shape = a.shape
  if dtypes.part[a.dtype] then failure.raise("%s must be real, got %s", name, a.dtype) end
  if shape[#shape] == 0 then failure.raise("%s has no time points", name) end
  if shape[#shape - 1] == 0 then failure.raise("%s has no channels", name) end
end

--- One series as channels x time. A frame has a column for each channel.
---@param value any
---@param name string
---@return accel.Array
local function one_series(value, name)
  local is_named = input.is_named(value)
  local given <close> = is_named and input.samples(value, name) or array.from(value, name)
  if given.ndim > 2 then
    local problem = "%s must be a vector, or channels x time, got shape %s"
    failure.raise(problem, name, text.shape(given.shape))
  end
  check_extent(given, name)
  if is_named then return view.transpose(given) end
  return given.ndim == 1 and view.insert_axis(given, 1) or view.alias(given)
end

---@param list any[]
---@param name string
---@return accel.Collection
local function of_list(list, name)
  local made =
    { cases = {}, shortest = math.maxinteger, longest = 0, dtype = "f32", device = "cpu" }
  local lengths = {}
  for i = 1, #list do
    local case = one_series(list[i], ("%s[%d]"):format(name, i))
    made.cases[i], made.channels, lengths[i] = case, made.channels or #case, case.shape[2]
    if #case ~= made.channels then
      local count = text.count(#case, "channel")
      failure.raise("%s[%d] has %s, but the first has %d", name, i, count, made.channels)
    end
    made.shortest = math.min(made.shortest, lengths[i])
    made.longest = math.max(made.longest, lengths[i])
    if case.dtype ~= "f32" then made.dtype = "f64" end
    if made.device == "cpu" then made.device = case.device end
  end
  made.shape = { #list, made.channels * made.longest }
  made.host_lengths = made.shortest < made.longest and lengths or nil
  return setmetatable(made, metatable)
end

--- The length of a series that is given as nested lists.
---@param value any
---@return integer?
local function plain_length(value)
  if not is.plain_table(value) or input.is_record(value) then return nil end
  return is.array_like.accept(value[1]) and -#value[1] or #value
end

--- Whether it must be read a series at a time, and not as one block of numbers.
---@param value any
---@return boolean
local function is_list_of_series(value)
  if not (is.plain_table(value) and is.array_like.accept(value[1])) then return false end
  local first = plain_length(value[1])
  for i = 1, #value do
    if not first or plain_length(value[i]) ~= first or #value[i] ~= #value[1] then return true end
  end
  return false
end

--- Cases x time (a frame too), cases x channels x time, or a list of series of any lengths. A ready
--- collection will do too.
---@param value any
---@param name string
---@param wanted_names string[]? the columns that a frame must supply
---@return accel.Collection
---@return string[]? names of a frame's columns
function collection.read(value, name, wanted_names)
  if getmetatable(value) == metatable then return value:stretch(1, #value) end
  if is_list_of_series(value) then return of_list(value, name) end
  local names
  if input.is_named(value) then
    value, names = input.samples(value, name, wanted_names)
  end
  local given <close> = array.from(value, name)
  local _ <close> = names and value
  if #given == 0 then failure.raise("%s has no rows", name) end
  if given.ndim == 1 then
    local problem = "%s is a flat list, but a collection is wanted; one series is {{1, 2, 3}}"
    failure.raise(problem, name)
  end
  if given.ndim > 3 then
    local problem = "%s must be cases x time, or cases x channels x time, got shape %s"
    failure.raise(problem, name, text.shape(given.shape))
  end
  check_extent(given, name)
  local values = given.ndim == 2 and view.insert_axis(given, 2) or view.alias(given)
  return collection.of_array(values), names
end

--- A vector, or channels x time, as a collection of one case.
---@param value any
---@param name string
---@return accel.Collection
function collection.read_series(value, name)
  local series <close> = one_series(value, name)
  local made = collection.of_array(view.insert_axis(series, 1))
  made.is_single = true
  return made
end

--- Cases that lie on the host cross to a card together.
---@param X accel.Collection
---@param dtype accel.Dtype
---@param device string
---@return accel.Array
local function padded(X, dtype, device)
  local shape = { #X, X.channels, X.longest }
  local whole <close> = array.full(shape, 0, dtype, X.device == device and device or "cpu")
  for i, case in ipairs(X.cases) do
    local place <close> = view.slice(whole, i, {}, { 1, X:length(i) })
    array.assign(place, case)
  end
  return array.to(whole, device)
end

---@param X accel.Collection
---@param name string
---@param position integer in the padded values
local function raise_not_finite(X, name, position)
  local line, time = (position - 1) // X.longest, (position - 1) % X.longest + 1
  local case, channel = line // X.channels + 1, line % X.channels + 1
  local value = X.cases and view.slice(X.cases[case], channel, time)
    or view.slice(X.values, case, channel, time)
  local what = value ~= value and "NaN" or math.abs(value) == math.huge and "infinity"
  local place = (X.is_single and "" or ("case %d, "):format(case))
    .. (X.channels > 1 and ("channel %d, "):format(channel) or "")
  failure.raise("%s has %s at %stime %d", name, what or "a value too large for f32", place, time)
end

--- A new collection, fit for operations on `device`. One that sets the scale must not be all tiny.
---@param name string
---@param dtype accel.Dtype
---@param device string
---@param sets_scale boolean?
---@return accel.Collection
function Collection:ready(name, dtype, device, sets_scale)
  local values <close> = self.cases and padded(self, dtype, device)
    or array.ready(self.values, dtype, device)
  local flat <close> = view.reshape(values, { values.size })
  local first_bad, lowest, highest = native.ops.value_range(flat)
  if first_bad > 0 then raise_not_finite(self, name, first_bad) end
  input.check_size(math.max(-lowest, highest), name, dtype, sets_scale, self.has_fixed_dtype)
  local lengths <close> = self.host_lengths and array.from(self.host_lengths, name, "i64")
    or array.full({ #self }, self.longest, "i64", "cpu")
  local placed = array.to(lengths, device)
  local made = collection.of_array(view.alias(values))
  made.lengths, made.host_lengths, made.shortest = placed, self.host_lengths, self.shortest
  made.is_single = self.is_single
  return made
end

--- `count` cases of a ready collection, from `first` on, as views that keep its `longest`.
---@param first integer
---@param count integer
---@return accel.Collection
function Collection:stretch(first, count)
  local made = collection.of_array(view.stretch(self.values, 1, first, count))
  made.lengths = self.lengths and view.stretch(self.lengths, 1, first, count)
  if self.host_lengths then
    made.host_lengths = table.move(self.host_lengths, first, first + count - 1, 1, {})
    for _, length in ipairs(made.host_lengths) do
      made.shortest = math.min(made.shortest, length)
    end
  end
  return made
end

--- Refuses unequal lengths.
---@param name string
---@param method string that needs them equal
function Collection:need_equal_lengths(name, method)
  for case, length in ipairs(self.host_lengths or {}) do
    if length ~= self:length(1) then
      local problem = "%s[%d] has length %d, but the first has length %d; %s needs equal lengths"
      failure.raise(problem, name, case, length, self:length(1), method)
    end
  end
end

return collection

--- What happens round a metric's own code: options, input, placement, and sending results home.
local array = require "accel.array"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local generator = require "accel.random.generator"
local input = require "accel.learn.input"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local log = require "accel.install.log"
local native = require "accel.native"
local operands = require "accel.array.operands"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local scope = require "accel.array.scope"
local text = require "accel.util.text"
local view = require "accel.array.view"
local workspace = require "accel.learn.workspace"

local calls = {}

--- The list part gives the name and kind of the two data arguments. Beside the options, `run` is
--- told `result_type`, `seed` and `whole_weights`. It returns Lua values and the workspace's
--- arrays.
---@class accel.Metric
---@field [integer] { [1]: string, [2]: accel.ArgumentKind }
---@field options accel.Schema?
---@field work (fun(rows: number, columns: integer): number)? if it is worth sending to a card
---@field if_empty any[]? the results for no samples, which are otherwise an error
---@field run fun(on: accel.Workspace, wanted: table, first: any, second: any): ...

---@class accel.MetricCall
---@field metric accel.Metric
---@field wanted table
---@field data (accel.Array|accel.Labels)[]
---@field arrays accel.Array[] of the data, and then of the weights
---@field is_real boolean? whether any of the data is measured, not named

---@param value any the `sample_weight` option
---@param rows integer
---@param owner string
---@return accel.Array
local function read_weights(value, rows, owner)
  if type(value) == "number" then return array.full({ rows }, value, "f64", "cpu") end
  local column = labels.column(value, "sample_weight")
  local weights = column.values
  if column.labels then failure.raise "sample_weight holds text, not numbers" end
  if weights.ndim ~= 1 or #weights ~= rows then
    local shape = text.shape(weights.shape)
    failure.raise(
      "sample_weight has shape %s, but %s has %s",
      shape,
      owner,
      text.count(rows, "row")
    )
  end
  return weights
end

---@param metric accel.Metric
---@param values any[]
---@param wanted table
---@param held accel.Scope
---@return accel.MetricCall
local function read_call(metric, values, wanted, held)
  local call, is_narrow = { metric = metric, wanted = wanted, data = {}, arrays = {} }, true
  for i, argument in ipairs(metric) do
    local data = argument[2].read(values[i], argument[1]) --[[@as any]]
    call.data[i], call.arrays[i] = data, held:keep(native.is_array(data) and data or data.values)
    if argument[2].is_real then
      call.is_real, is_narrow = true, is_narrow and data.dtype == "f32"
    end
  end
  local rows, name = #call.arrays[1], metric[1][1]
  if #call.arrays[2] ~= rows then
    local count = text.count(rows, "row")
    failure.raise("%s has %s, but %s has %d", name, count, metric[2][1], #call.arrays[2])
  end
  if rows == 0 and not metric.if_empty then failure.raise("%s is empty", name) end
  if wanted.sample_weight then
    call.arrays[3] = held:keep(read_weights(wanted.sample_weight, rows, name))
    wanted.whole_weights = dtypes.kind[call.arrays[3].dtype] ~= "real"
  end
  wanted.result_type = call.is_real and is_narrow and "f32" or "f64"
  wanted.seed = wanted.sample_size and generator.seed_of(wanted.random_state)
  return call
end

--- Sums are made in f64 wherever the device has it, whatever the data's type.
---@param call accel.MetricCall
---@param device string
---@param send_home accel.SendHome
---@return table results, string[] warnings
local function run_on(call, device, send_home)
  local metric, wanted, data = call.metric, call.wanted, {}
  if #call.arrays[1] == 0 then return metric.if_empty, {} end
  local needs_f64 = call.is_real and wanted.result_type == "f64"
  local on <close> = workspace.new(device, needs_f64 and "f64" or array.widest_real(device))
  for i, argument in ipairs(metric) do
    local value = call.data[i] --[[@as any]]
    data[i] = native.is_array(value) and argument[2].ready(on, value, argument[1]) or value
  end
  if call.arrays[3] then
    local like = on:keep(view.broadcast(on:full({ 1 }, 0), call.arrays[3].shape))
    on.weights = on:keep(input.weights(call.arrays[3], like))
  end
  local results = { metric.run(on, wanted, data[1], data[2]) }
  for i, result in ipairs(results) do
    if native.is_array(result) then
      local is_narrowed = array.is_real(result.dtype) and wanted.result_type == "f32"
      results[i] = send_home(on:ready(result, is_narrowed and "f32" or result.dtype))
    end
  end
  return results, on.warnings
end

---@param name string
---@param call accel.MetricCall
---@param started number
---@return table results, string[] warnings
local function place(name, call, started)
  local main, work = call.arrays[1], call.metric.work
  return placement.run({
    name = name,
    shape = main.shape,
    dtype = call.wanted.result_type,
    work = work and work(math.min(#main, call.wanted.sample_size or #main) + 0.0, main.shape[2])
      or 0,
    device = call.wanted.device,
    home = operands.home(call.arrays),
    started = started,
  }, function(device, send_home) return run_on(call, device, send_home) end)
end

--- With no placing, for a caller that has been placed itself.
---@param _ string
---@param call accel.MetricCall
---@return table results, string[] warnings
local function stay(_, call)
  local device = call.wanted.device and native.device(call.wanted.device).name
  return run_on(call, device or operands.home(call.arrays), view.alias)
end

local device_option = { device = { is.device } }

--- The internal function that a definition describes.
---@param name string
---@param metric accel.Metric
---@param is_placed boolean
---@return fun(first: any, second: any, given: table?, extra: nil): ...
function calls.form(name, metric, is_placed)
  local schema = options.merge(device_option, metric.options or {})
  return function(first, second, given, extra)
    local started = native.now()
    if extra ~= nil then
      failure.raise("takes %s, %s and then one table of options", metric[1][1], metric[2][1])
    end
    local held <close> = scope.new()
    local call = read_call(metric, { first, second }, options.read(schema, given), held)
    local results, warnings = (is_placed and place or stay)(name, call, started)
    for _, warning in ipairs(warnings) do
      log.warn("%s: %s", name, warning)
    end
    return table.unpack(results)
  end
end

return calls

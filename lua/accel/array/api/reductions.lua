--- The public reductions and running totals.
local array = require "accel.array"
local axes = require "accel.array.axes"
local calls = require "accel.array.api.calls"
local elementwise = require "accel.array.elementwise"
local is = require "accel.util.constraints"
local options = require "accel.util.options"
local reduce = require "accel.array.reduce"
local view = require "accel.array.view"

---@type table<string, accel.ArrayFunction>
local api = {}

local over_axes = { axis = { axes.one_or_more }, keepdims = { is.boolean }, out = calls.out }
local spread = options.merge(over_axes, { ddof = { is.number { at_least = 0 } } })
local positional = options.merge(over_axes, { axis = { axes.one } })
local schemas = { var = spread, std = spread, argmin = positional, argmax = positional }

---@param name string
---@param skip_nan boolean
---@return accel.ArrayFunction
local function reduction(name, skip_nan)
  local function run(wanted, a)
    local chosen = axes.read_set(wanted.axis, a.ndim)
    local shape = axes.reduced(a.shape, chosen, wanted.keepdims)
    local settings = { skip_nan = skip_nan, ddof = wanted.ddof, wide = #shape == 0 }
    local result <close> = reduce.over(name == "std" and "var" or name, a, chosen, settings)
    if name == "std" then elementwise.unary("sqrt", result, result) end
    if #shape == 0 then return array.item(result) end
    return view.reshape(result, shape)
  end
  return { "a", options = schemas[name] or over_axes, run = run }
end

for name in ("sum prod mean var std min max argmin argmax"):gmatch "%S+" do
  api[name], api["nan" .. name] = reduction(name, false), reduction(name, true)
end
for _, name in ipairs { "any", "all", "count_nonzero" } do
  api[name] = reduction(name, false)
end

---@param name "sum"|"prod"
---@param skip_nan boolean
---@return accel.ArrayFunction
local function running(name, skip_nan)
  local function run(wanted, a)
    local x <close> = wanted.axis and view.alias(a) or array.reshape(a, { a.size })
    return reduce.running(name, x, axes.read(wanted.axis or 1, x.ndim), skip_nan, wanted.out)
  end
  return { "a", options = { axis = { axes.one }, out = calls.out }, run = run }
end

api.cumsum, api.nancumsum = running("sum", false), running("sum", true)
api.cumprod, api.nancumprod = running("prod", false), running("prod", true)

return calls.publish(api)

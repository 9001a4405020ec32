--- The public transforms. Each is a list of steps along single axes.
local array = require "accel.array"
local axes = require "accel.array.axes"
local dtypes = require "accel.array.dtypes"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local lines = require "accel.fft.lines"
local none = require "accel.util.none"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local text = require "accel.util.text"

local transforms = {}

---@alias accel.FftNorm "backward"|"ortho"|"forward"
---@alias accel.FftOptions { n: integer?, axis: integer?, norm: accel.FftNorm?, device: string? }
---@alias accel.Fft2Options { s: integer[]?, axes: integer[]?, norm: string?, device: string? }
---@alias accel.FftKind "fft"|"ifft"|"rfft"|"irfft"
---@alias accel.FftStep { kind: accel.FftKind, axis: integer, n: integer }

local is_inverse = { ifft = true, irfft = true }

local shared_options = {
  norm = { is.any_of(is.one_of { "backward", "ortho", "forward" }, is.none) },
  device = { is.device },
}

---@param kind accel.FftKind
---@param norm any
---@return accel.Divisor
local function divisor_for(kind, norm)
  if norm == "ortho" then return "root" end
  return (norm == "forward") ~= (is_inverse[kind] == true) and "n" or "one"
end

---@param kind accel.FftKind
---@param x accel.Array
---@param axis integer
---@param n any
---@return accel.FftStep
local function step_for(kind, x, axis, n)
  axis = axes.read(axis, x.ndim)
  local length = x.shape[axis]
  if not math.type(n) then n = kind == "irfft" and 2 * (length - 1) or length end
  n = n == -1 and length or math.tointeger(n)
  if n < 1 then
    failure.raise("axis %d of a has %s, too few to transform", axis, text.count(length, "point"))
  end
  return { kind = kind, axis = axis, n = n }
end

---@param x accel.Array
---@param steps accel.FftStep[]
---@param norm any
---@return accel.Array
local function apply(x, steps, norm)
  local function take(from, step)
    return lines[step.kind](from, step.axis, step.n, divisor_for(step.kind, norm))
  end
  local result = take(x, steps[1])
  for i = 2, #steps do
    local previous <close> = result
    result = take(previous, steps[i])
  end
  return result
end

---@param name string
---@param x accel.Array
---@param steps accel.FftStep[]
---@param wanted table
---@return accel.Array
local function run(name, x, steps, wanted)
  local first, dtype, work = steps[1].kind, dtypes.floating(x.dtype), 0
  if first == "rfft" and dtypes.part[dtype] then
    failure.raise("a must be real, got %s; fft and fft2 take complex input", dtype)
  end
  if is_inverse[first] then dtype = dtypes.complex(dtype) end
  for _, step in ipairs(steps) do
    work = work + 5.0 * x.size / math.max(x.shape[step.axis], 1) * step.n * math.log(step.n, 2)
  end
  return placement.run({
    name = "fft." .. name,
    shape = x.shape,
    dtype = dtype,
    work = work,
    device = wanted.device,
    home = x.device,
  }, function(device, send_home)
    local ready <close> = array.ready(x, dtype, device)
    local result <close> = apply(ready, steps, wanted.norm)
    return send_home(result)
  end)
end

local line_options = options.merge(shared_options, {
  n = { is.any_of(is.integer(1), is.none) },
  axis = { is.integer(), default = -1 },
})

---@param kind accel.FftKind
---@return fun(a: accel.ArrayLike, options: accel.FftOptions?): accel.Array
function transforms.along_one_axis(kind)
  return function(values, given)
    local x <close> = array.from(values, "a")
    local wanted = options.read(line_options, given)
    return run(kind, x, { step_for(kind, x, wanted.axis, wanted.n) }, wanted)
  end
end

local length_or_all = is.such_that(
  "an integer >= 1, or -1",
  function(value) return value == -1 or is.integer(1).accept(value) ~= nil end
)

local plane_options = options.merge(shared_options, {
  s = { is.any_of(is.list_of(length_or_all), is.none), default = none },
  axes = { is.list_of(is.integer()), default = { -2, -1 } },
})

--- The last of the axes is the real one: first to be transformed, and last to be transformed back.
---@param kind accel.FftKind
---@return fun(a: accel.ArrayLike, options: accel.Fft2Options?): accel.Array
function transforms.along_two_axes(kind)
  return function(values, given)
    local x <close> = array.from(values, "a")
    local wanted = options.read(plane_options, given)
    if x.ndim < 2 then failure.raise("a must have at least 2 axes, got shape %d", #x) end
    local sizes = wanted.s == none and {} or wanted.s
    if #wanted.axes ~= 2 then failure.raise("axes must name 2 axes, got %d", #wanted.axes) end
    if wanted.s ~= none and #sizes ~= 2 then
      failure.raise("s must hold 2 lengths, got %d", #sizes)
    end
    local other = step_for(is_inverse[kind] and "ifft" or "fft", x, wanted.axes[1], sizes[1])
    local last = step_for(kind, x, wanted.axes[2], sizes[2])
    if other.axis == last.axis then failure.raise("axes names axis %d twice", last.axis) end
    return run(kind .. "2", x, kind == "irfft" and { other, last } or { last, other }, wanted)
  end
end

return transforms

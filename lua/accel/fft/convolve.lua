--- Convolution along an axis, by its definition or through transforms, whichever is quicker.
local arguments = require "accel.linalg.arguments"
local array = require "accel.array"
local axes = require "accel.array.axes"
local dtypes = require "accel.array.dtypes"
local elementwise = require "accel.array.elementwise"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local lines = require "accel.fft.lines"
local native = require "accel.native"
local options = require "accel.util.options"
local placement = require "accel.install.placement"
local scope = require "accel.array.scope"
local text = require "accel.util.text"
local view = require "accel.array.view"

--- The products of a direct sum that take as long as one point and doubling of the transforms.
local TRANSFORM_COST <const> = 11

--- A long signal is cut into blocks of at least this many points, and this many times the kernel.
local LEAST_BLOCK <const>, BLOCK_KERNELS <const> = 1024, 8

--- Integer sums that are sure to stay below these neither wrap nor suffer from an f64 transform's
--- rounding, which is about 2^-53 log n times the product of the two vectors' norms.
local EXACT_BELOW = { bool = 2 ^ 40, u8 = 2 ^ 8, i32 = 2 ^ 31, i64 = 2 ^ 44 }

---@alias accel.Window { skipped: integer, length: integer } the wanted part of the full convolution

---@param mode string
---@param n integer
---@param taps integer
---@return accel.Window
local function window_for(mode, n, taps)
  local short, long = math.min(n, taps), math.max(n, taps)
  if mode == "full" then return { skipped = 0, length = n + taps - 1 } end
  if mode == "same" then return { skipped = (short - 1) // 2, length = long } end
  return { skipped = short - 1, length = long - short + 1 }
end

--- The first even length from `least` with no prime factor above 5, where transforms are quick.
---@param least integer
---@return integer
local function quick_length(least)
  local best, fives = math.maxinteger, 2
  while fives < 5 * least do
    local threes = fives
    while threes < 3 * least do
      local length = threes
      while length < least do
        length = 2 * length
      end
      best, threes = math.min(best, length), 3 * threes
    end
    fives = 5 * fives
  end
  return best
end

--- The largest magnitude of a real or imaginary part, or infinity if one is not finite.
---@param x accel.Array contiguous and floating
---@return number
local function largest_part(x)
  local part = dtypes.part[x.dtype]
  local parts <close> = part and native.view(x, 2 * native.layout(x), { 2 * x.size }, { 1 }, part)
  local first_bad, lowest, highest = native.ops.value_range(parts or x)
  return first_bad > 0 and math.huge or math.max(-lowest, highest)
end

--- The length of the transforms: enough for the whole window, unless blocks that stay in the cache
--- would be much shorter.
---@param length integer of the window
---@param taps integer
---@return integer
local function block_length(length, taps)
  local whole, block = length + taps - 1, math.max(LEAST_BLOCK, BLOCK_KERNELS * taps)
  return quick_length(whole < 4 * block and whole or block)
end

--- The points that the window depends on, as overlapping blocks: "outer blocks size inner".
---@param x accel.Array
---@param taps integer
---@param window accel.Window
---@param size integer
---@return accel.Array
local function cut_into_blocks(x, taps, window, size)
  local outer, n, inner = table.unpack(x.shape)
  local step, zeros = size - taps + 1, taps - 1 - window.skipped
  local blocks = (window.length + step - 1) // step
  local total = blocks * step + taps - 1
  local padded <close> = array.full({ outer, total, inner }, 0, x.dtype, x.device)
  local count = math.min(n, total - zeros)
  local target <close> = view.stretch(padded, 2, zeros + 1, count)
  local source <close> = view.stretch(x, 2, 1, count)
  native.ops.copy(target, source)
  local strides = { total * inner, step * inner, inner, 1 }
  return native.view(padded, 0, { outer, blocks, size, inner }, strides)
end

--- Overlap-save: each block's circular convolution is right after its first `taps - 1` points.
---@param x accel.Array of shape "outer n inner", floating
---@param weights accel.Array
---@param window accel.Window
---@return accel.Array
local function by_transforms(x, weights, window)
  local held <close> = scope.new()
  local taps, is_complex = #weights, dtypes.part[x.dtype]
  local size = block_length(window.length, taps)
  local forward = is_complex and lines.fft or lines.rfft
  local response = held:keep(forward(held:keep(view.insert_axis(weights, 2)), 1, size, "n"))
  local spectra =
    held:keep(forward(held:keep(cut_into_blocks(x, taps, window, size)), 3, size, "one"))
  elementwise.binary("multiply", spectra, response, spectra)
  local circular = held:keep((is_complex and lines.ifft or lines.irfft)(spectra, 3, size, "one"))
  local right = held:keep(view.stretch(circular, 3, taps, size - taps + 1))
  local joined = held:keep(axes.around(right, 2, 3))
  return array.ready(held:keep(view.stretch(joined, 2, 1, window.length)))
end

--- Nil if transforms would spread a NaN or an infinity, overflow, or get an integer wrong.
---@param x accel.Array
---@param weights accel.Array
---@param window accel.Window
---@return accel.Array?
local function by_transforms_if_safe(x, weights, window)
  local exact_below, dtype = EXACT_BELOW[x.dtype], dtypes.floating(x.dtype)
  if exact_below and not native.device(x.device).has_f64 then return nil end
  local signal <close> = array.ready(x, dtype)
  local kernel <close> = array.ready(weights, dtype)
  local peaks, terms = { largest_part(signal), largest_part(kernel) }, 1.0 * x.shape[2] * #weights
  local bound = math.max(peaks[1], 1) * math.max(peaks[2], 1)
  if not exact_below then
    local limit = dtypes.complex(dtype) == "c64" and 2 ^ 120 or 2 ^ 1000
    return bound * terms < limit and by_transforms(signal, kernel, window) or nil
  end
  if bound * math.min(x.shape[2], #weights) >= exact_below then return nil end
  if bound * math.sqrt(terms) >= EXACT_BELOW.i64 then return nil end
  local sums <close> = by_transforms(signal, kernel, window)
  -- Conversion drops the fraction, so half a unit away from 0 makes it round.
  local nudges <close> = elementwise.unary("sign", sums)
  elementwise.binary("multiply", nudges, 0.5, nudges)
  elementwise.binary("add", sums, nudges, sums)
  local whole <close> = array.copy(sums, "i64")
  return array.ready(whole, x.dtype)
end

local convolve_options = {
  mode = { is.one_of { "full", "same", "valid" }, default = "full" },
  method = { is.one_of { "auto", "direct", "fft" }, default = "auto" },
  axis = { is.integer(), default = -1 },
  device = { is.device },
}

---@alias accel.ConvolveOptions { mode: string?, method: string?, axis: integer?, device: string? }

---@param a_values accel.ArrayLike
---@param v_values accel.ArrayLike
---@param given accel.ConvolveOptions?
---@return accel.Array
return function(a_values, v_values, given)
  local a, v = arguments.read(a_values, "a", v_values, "v")
  local _ <close> = a
  local _ <close> = v
  local wanted = options.read(convolve_options, given)
  local axis = axes.read(wanted.axis, a.ndim)
  if v.ndim ~= 1 then failure.raise("v must be a vector, got shape %s", text.shape(v.shape)) end
  local n, taps, dtype = a.shape[axis], #v, dtypes.common(a.dtype, v.dtype)
  if n == 0 or taps == 0 then failure.raise("%s is empty", n == 0 and "a" or "v") end
  local signal, kernel = a, v
  if a.ndim == 1 and taps > n then -- the shorter is the cheaper kernel
    signal, kernel, n, taps = v, a, taps, n
  end
  local window = window_for(wanted.mode, n, taps)
  local direct_cost = 1.0 * window.length * math.min(n, taps)
  local doublings = math.log(math.min(n + taps, BLOCK_KERNELS * taps + LEAST_BLOCK), 2)
  local transform_cost = TRANSFORM_COST * (window.length + 2 * taps + LEAST_BLOCK) * doublings
  local transforms = wanted.method == "fft"
    or wanted.method == "auto" and transform_cost < direct_cost
  return placement.run({
    name = "fft.convolve",
    shape = a.shape,
    dtype = dtype,
    work = 2 * (signal.size // n) * (transforms and transform_cost or direct_cost),
    device = wanted.device,
    home = arguments.home(a, v),
  }, function(device, send_home)
    local ready <close> = array.ready(signal, dtype, device)
    local weights <close> = array.ready(kernel, dtype, device)
    local x <close> = axes.around(ready, axis)
    local y = transforms and x.size > 0 and by_transforms_if_safe(x, weights, window)
      or native.ops.convolve(x, weights, window.skipped, window.length)
    local result <close> = lines.restore(y, a, axis)
    return send_home(result)
  end)
end

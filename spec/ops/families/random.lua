local philox = require "spec.helpers.philox"
local tensor = require "spec.ops.tensor"

local function bits(args, element, attempt)
  return philox(args.seed, element, args.stream ~ (attempt or 0) << 48)
end

local function unit(word, dtype)
  return dtype == "f32" and (word >> 40) * 2.0 ^ -24 or (word >> 11) * 2.0 ^ -53
end

local function normal(args, element, dtype)
  local low, high = bits(args, element)
  local radius = math.sqrt(
    -2 * math.log(((low >> 32) * 2.0 ^ 32 + (low & 0xffffffff) + 0.5) * 2.0 ^ -64)
  )
  return radius * math.cos(2 * math.pi * unit(high, dtype))
end

local function multiply_high(a, b)
  local high, low = 0, 0
  for bit = 63, 0, -1 do
    high, low = high << 1 | low >> 63, low << 1
    if b >> bit & 1 == 1 then
      low = low + a
      high = high + (math.ult(low, a) and 1 or 0)
    end
  end
  return high
end

local function integer(args, element, low, high)
  local span = high - low + 1
  if span == 0 then return low + bits(args, element) end
  local rejected = span < 0 and -span or ((1 << 62) % span * 2 % span) * 2 % span -- 2^64 mod span
  for attempt = 0, math.huge do
    local word = bits(args, element, attempt)
    if not math.ult(word * span, rejected) then return low + multiply_high(word, span) end
  end
end

local function shuffled(args, value, count)
  local half = 2
  while 1 << 2 * half < count do
    half = half + 1
  end
  local mask = (1 << half) - 1
  repeat
    local left, right = value >> half, value & mask
    for pass = 1, 6 do
      left, right = right, left ~ bits(args, right, pass) & mask
    end
    value = left << half | right
  until value < count
  return value
end

local function fills(first, second)
  return function(add, T)
    for i, shape in ipairs { { 5 }, { 0 }, { 1 }, { 3, 257 } } do
      local case =
        { target = tensor.new(shape, T), seed = -i * 987654321987, stream = i - 1, tiny = i == 1 }
      case[first], case[second] = -1.5, 2
      add(case)
    end
  end
end

return {
  random_uniform = {
    cases = fills("low", "high"),
    reference = function(args)
      for i = 1, #args.target do
        args.target[i] = args.low
          + (args.high - args.low) * unit(bits(args, i - 1), args.target.dtype)
      end
    end,
  },

  random_normal = {
    cases = fills("mean", "std"),
    reference = function(args)
      for i = 1, #args.target do
        args.target[i] = args.mean + args.std * normal(args, i - 1, args.target.dtype)
      end
    end,
  },

  random_integers = {
    cases = function(add)
      local whole, two_thirds =
        { math.mininteger, math.maxinteger }, { math.mininteger, math.maxinteger // 3 }
      for i, range in ipairs { two_thirds, { 1, 6 }, { -4, -4 }, whole, { 0, 1 << 60 } } do
        for _, length in ipairs { 0, 7, 257 } do
          add {
            target = tensor.new({ length }, "i64"),
            seed = 5,
            stream = i,
            low = range[1],
            high = range[2],
            tiny = i * length == 7,
          }
        end
      end
    end,
    reference = function(args)
      for i = 1, #args.target do
        args.target[i] = integer(args, i - 1, args.low, args.high)
      end
    end,
  },

  random_blobs = {
    cases = function(add, T)
      for i, ends in ipairs { { 2, 5 }, { 0 }, { 1 }, { 100, 100, 257 }, { 3, 16, 17 } } do
        add {
          centers = tensor.coarse({ #ends, i }, T),
          spreads = tensor.weights(#ends, T),
          ends = tensor.of("i64", ends),
          seed = i,
          stream = 2,
          n = ends[#ends],
          shuffle = i < 5,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local T, d = args.centers.dtype, args.centers.shape[2]
      local labels = tensor.new({ args.n }, "i64", function(row)
        local position, blob = args.shuffle and shuffled(args, row - 1, args.n) or row - 1, 1
        while position >= args.ends[blob] do
          blob = blob + 1
        end
        return blob
      end)
      return tensor.new({ args.n, d }, T, function(i)
        local blob = labels[(i - 1) // d + 1]
        return args.centers[(blob - 1) * d + (i - 1) % d + 1]
          + args.spreads[blob] * normal(args, i - 1, T)
      end),
        labels
    end,
  },

  random_choice = {
    cases = function(add, T)
      for i, n in ipairs { 7, 1, 257, 4099, 70001 } do
        local weights = i % 2 == 1 and tensor.weights(n, T) or nil
        add {
          values = tensor.weights(n, T),
          weights = weights,
          seed = 3,
          stream = i,
          draws = 5,
          tiny = i == 1,
        }
      end
      add { values = tensor.new({ 300 }, T), seed = 1, stream = 0, draws = 257 }
      add { values = tensor.weights(3, T), seed = 1, stream = 0, draws = 0 }
    end,
    reference = function(args)
      local running = { [0] = 0 }
      for i, value in ipairs(args.values) do
        running[i] = running[i - 1] + value * (args.weights and args.weights[i] or 1)
      end
      return tensor.new({ args.draws }, "i64", function(draw)
        local target = running[#running] * unit(bits(args, draw - 1), "f64")
        for i, total in ipairs(running) do
          if target < total then return i end
        end
        return integer(args, draw - 1, 1, #args.values)
      end)
    end,
  },
}

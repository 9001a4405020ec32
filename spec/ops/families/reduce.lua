local tensor = require "spec.ops.tensor"

local lengths = { 7, 0, 1, 9, 257, 4099, 131101 }

local function weighted_cases(add, T)
  for i, n in ipairs(lengths) do
    add {
      values = tensor.coarse({ n }, T),
      weights = i % 2 == 1 and tensor.weights(n, T) or nil,
      tiny = i == 1,
    }
  end
  add { values = tensor.of(T, { -1, 0, -2 }) }
  add { values = tensor.new({ 1031 }, T, function(i) return i % 600 end) }
end

return {
  value_range = {
    exact = true,
    cases = function(add, T)
      for i, n in ipairs(lengths) do
        add { values = tensor.smooth({ n }, T), tiny = i == 1 }
        local spoilt = tensor.smooth({ 1, n }, T)
        if n > 0 then
          spoilt[n], spoilt[math.random(n)] = 0 / 0, ({ 0 / 0, 1 / 0, -1 / 0 })[i % 3 + 1]
        end
        add { values = spoilt }
      end
    end,
    reference = function(args)
      local lowest, highest = math.huge, -math.huge
      for i, value in ipairs(args.values) do
        if value - value ~= 0 then return i, "unspecified", "unspecified" end
        lowest, highest = math.min(lowest, value), math.max(highest, value)
      end
      return 0, lowest, highest
    end,
  },

  weighted_sum = {
    exact = true,
    cases = weighted_cases,
    reference = function(args)
      local total = 0.0
      for i, value in ipairs(args.values) do
        total = total + value * (args.weights and args.weights[i] or 1)
      end
      return total
    end,
  },

  largest_positive = {
    cases = weighted_cases,
    reference = function(args)
      local position, largest = 0, 0
      for i, value in ipairs(args.values) do
        if value > largest and not (args.weights and args.weights[i] == 0) then
          position, largest = i, value
        end
      end
      return position
    end,
  },
}

local tensor = require "spec.ops.tensor"

-- A row's loss, and its slope by each score.
local losses = {}

function losses.softmax(scores, y)
  local top, total, slopes = math.max(table.unpack(scores)), 0, {}
  for _, score in ipairs(scores) do
    total = total + math.exp(score - top)
  end
  for class, score in ipairs(scores) do
    slopes[class] = math.exp(score - top) / total - (class == y and 1 or 0)
  end
  return math.log(total) + top - scores[y], slopes
end

function losses.logistic(scores, y)
  local loss, slopes = losses.softmax({ 0, scores[1] }, y > 0 and 2 or 1)
  return loss, { slopes[2] }
end

function losses.hinge(scores, y)
  local lack = math.max(1 - y * scores[1], 0)
  return lack ^ 2 / 2, { -y * lack }
end

function losses.insensitive(scores, y, margin)
  local lack = math.max(math.abs(scores[1] - y) - margin, 0)
  return lack ^ 2 / 2, { scores[1] > y and lack or -lack }
end

local function soft_threshold(value, l1, positive)
  if value > l1 then return value - l1 end
  return not positive and math.min(value + l1, 0) or 0
end

return {
  linear_loss = {
    library = true,
    tolerance = 20,
    cases = function(add, T)
      -- The loss, rows, columns, scores, and a size of intercept at which exp would overflow.
      for i, case in ipairs {
        { "softmax", 5, 3, 3 },
        { "softmax", 33, 37, 7 },
        { "softmax", 9, 16, 4, 900 },
        { "logistic", 0, 2, 1 },
        { "logistic", 67, 17, 1 },
        { "logistic", 3, 1, 1, 900 },
        { "hinge", 64, 8, 1 },
        { "insensitive", 5000, 29, 1 },
      } do
        local loss, n, d, k, size = table.unpack(case)
        local function target()
          return loss == "softmax" and math.random(k) or math.random(0, 1) * 2 - 1
        end
        add {
          slopes = tensor.new({ k, d + 1 }, "f64", 5),
          x = tensor.coarse({ n, d }, T),
          y = tensor.new({ n }, T, target),
          weights = i % 2 == 1 and tensor.weights(n, T) or nil,
          coefficients = tensor.coarse({ k, d }, T),
          intercepts = tensor.new({ k }, T, function(c) return (-1) ^ c * (size or 0.5) end),
          loss = loss,
          margin = 0.75,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local k, d = table.unpack(args.coefficients.shape)
      local total = 0.0
      for at = 1, #args.slopes do
        args.slopes[at] = 0.0
      end
      for i = 1, #args.y do
        local row, scores = tensor.row(args.x, i), table.move(args.intercepts, 1, k, 1, {})
        for at, coefficient in ipairs(args.coefficients) do
          scores[(at - 1) // d + 1] = scores[(at - 1) // d + 1]
            + coefficient * row[(at - 1) % d + 1]
        end
        local loss, slopes = losses[args.loss](scores, args.y[i], args.margin)
        local weight = args.weights and args.weights[i] or 1
        total = total + weight * loss
        for at = 1, #args.slopes do
          local slope = weight * slopes[(at - 1) // (d + 1) + 1]
          args.slopes[at] = args.slopes[at] + slope * (row[(at - 1) % (d + 1)] or 1)
        end
      end
      return total
    end,
  },

  coordinate_descent = {
    cases = function(add, T)
      for i, d in ipairs { 3, 1, 20, 260 } do
        add {
          w = tensor.coarse({ d }, T),
          slopes = tensor.coarse({ d }, T),
          gram = tensor.new({ d, d }, T, function(at)
            local row, column = (at - 1) // d, (at - 1) % d
            return (row == 2 or column == 2) and 0 or 2 / 4 ^ math.abs(row - column)
          end),
          l1 = tensor.weights(d, T),
          positive = i == 3,
          least_gain = 1e-3,
          most_sweeps = i == 4 and 2 or 50,
          tiny = i == 1,
        }
      end
    end,
    reference = function(args)
      local w, slopes, d = args.w, args.slopes, #args.w
      for _ = 1, args.most_sweeps do
        local best_gain = 0
        for j = 1, d do
          local row = tensor.row(args.gram, j)
          local pull = soft_threshold(row[j] * w[j] - slopes[j], args.l1[j], args.positive)
          local step = (row[j] > 0 and pull / row[j] or 0) - w[j]
          w[j], best_gain = w[j] + step, math.max(best_gain, row[j] * step ^ 2 / 2)
          for f = 1, d do
            slopes[f] = slopes[f] + step * row[f]
          end
        end
        if best_gain <= args.least_gain then return 1 end
      end
      return 0
    end,
  },
}

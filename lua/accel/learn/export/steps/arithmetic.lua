--- The code of the steps that turn a list of numbers into another.
local arithmetic = {}

for kind, operator in pairs { add = "+", subtract = "-", multiply = "*", divide = "/" } do
  arithmetic[kind] = ([[
function apply.%s(x, step)
  for i, value in ipairs(step.values) do
    x[i] = x[i] %s value
  end
  return x
end]]):format(kind, operator)
end

arithmetic.clip = [[
function apply.clip(x, step)
  local low, high = step.values[1], step.values[2]
  for i = 1, #x do
    if x[i] < low then x[i] = low end
    if x[i] > high then x[i] = high end
  end
  return x
end]]

arithmetic.project = [[
-- The dot product with each of the step's rows.
function apply.project(x, step)
  local products = {}
  for k, row in ipairs(step.rows) do
    local sum = 0.0
    for i = 1, #row do
      sum = sum + row[i] * x[i]
    end
    products[k] = sum
  end
  return products
end]]

arithmetic.distances = [[
-- The Euclidean distance to each of the step's rows.
function apply.distances(x, step)
  local distances = {}
  for k, row in ipairs(step.rows) do
    local sum = 0.0
    for i = 1, #row do
      local gap = row[i] - x[i]
      sum = sum + gap * gap
    end
    distances[k] = math.sqrt(sum)
  end
  return distances
end]]

arithmetic.normalize = [[
-- Lengths are in units of the largest value, so that a tiny row's squares do not vanish.
function apply.normalize(x, step)
  local largest, length = 0.0, 0.0
  for i = 1, #x do
    largest = math.max(largest, math.abs(x[i]))
  end
  if largest == 0 then return x end
  for i = 1, #x do
    local size = math.abs(x[i]) / largest
    length = length + (step.norm == "l2" and size * size or size)
  end
  length = step.norm == "max" and 1 or step.norm == "l2" and math.sqrt(length) or length
  for i = 1, #x do
    x[i] = x[i] / (largest * length)
  end
  return x
end]]

arithmetic.products = [[
-- Each term lists the columns to multiply.
function apply.products(x, step)
  local products = {}
  for k, term in ipairs(step.terms) do
    local product = 1.0
    for place = 1, #term do
      local position = term[place]
      product = product * x[position]
    end
    products[k] = product
  end
  return products
end]]

return arithmetic

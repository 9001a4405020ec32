--- The code of the steps that turn scores into an answer.
local answers = {}

answers.only_value = [[
function apply.only_value(x)
  return x[1]
end]]

answers.against_zero = [[
-- Two classes share one score, which is the second's lead over the first.
function apply.against_zero(x)
  return { 0.0, x[1] }
end]]

answers.softmax = [[
function apply.softmax(x)
  local largest, total = x[1], 0.0
  for i = 2, #x do
    largest = math.max(largest, x[i])
  end
  for i = 1, #x do
    x[i] = math.exp(x[i] - largest)
    total = total + x[i]
  end
  for i = 1, #x do
    x[i] = x[i] / total
  end
  return x
end]]

for kind, operator in pairs { argmax = ">", argmin = "<" } do
  answers[kind] = ([[
-- Of equal values, the first wins.
function apply.%s(x)
  local best = 1
  for i = 2, #x do
    if x[i] %s x[best] then best = i end
  end
  return best
end]]):format(kind, operator)
end

answers.label = [[
function apply.label(place, step)
  return step.classes[place]
end]]

return answers

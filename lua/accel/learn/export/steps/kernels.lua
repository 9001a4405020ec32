--- The code of the steps of kernel methods. Pairs of classes run (1, 2), (1, 3) ... (2, 3) and so on.
local kernels = {}

kernels.rbf = [[
function apply.rbf(distances, step)
  local gamma = step.values[1]
  for i, distance in ipairs(distances) do
    distances[i] = math.exp(-gamma * distance * distance)
  end
  return distances
end]]

kernels.poly = [[
function apply.poly(products, step)
  local gamma, coef0, degree = step.values[1], step.values[2], step.values[3]
  for i, product in ipairs(products) do
    products[i] = (gamma * product + coef0) ^ degree
    if math.abs(products[i]) == math.huge then refuse("the kernel overflows") end
  end
  return products
end]]

kernels.sigmoid = [[
-- The hyperbolic tangent, which Lua 5.3 and later lack.
function apply.sigmoid(products, step)
  local gamma, coef0 = step.values[1], step.values[2]
  for i, product in ipairs(products) do
    products[i] = 1 - 2 / (math.exp(2 * (gamma * product + coef0)) + 1)
  end
  return products
end]]

kernels.pair_sums = [[
-- A sum for each pair of classes. The support vectors come class by class, and the step's rows hold
-- their coefficients against each other class.
function apply.pair_sums(x, step)
  local sums, before = {}, { 0 }
  for class, count in ipairs(step.counts) do
    before[class + 1] = before[class] + count
  end
  local function share(class, coefficients)
    local sum = 0.0
    for i = before[class] + 1, before[class + 1] do
      sum = sum + coefficients[i] * x[i]
    end
    return sum
  end
  for a = 1, #step.counts do
    for b = a + 1, #step.counts do
      sums[#sums + 1] = share(a, step.rows[b - 1]) + share(b, step.rows[a])
    end
  end
  return sums
end]]

kernels.votes = [[
-- Each pair of classes gives a vote to its first if that leads, and otherwise to its second.
function apply.votes(leads, step)
  local votes, pair = {}, 0
  for a = 1, step.outputs do
    votes[a] = votes[a] or 0
    for b = a + 1, step.outputs do
      pair = pair + 1
      local winner = leads[pair] > 0 and a or b
      votes[winner] = (votes[winner] or 0) + 1
    end
  end
  return votes
end]]

kernels.vote_scores = [[
-- Each class's votes, and a share of its total lead that is too small to outweigh one.
function apply.vote_scores(leads, step)
  local scores, totals, pair = {}, {}, 0
  for a = 1, step.outputs do
    scores[a], totals[a] = 0, 0.0
  end
  for a = 1, step.outputs do
    for b = a + 1, step.outputs do
      pair = pair + 1
      local winner = leads[pair] >= 0 and a or b
      scores[winner] = scores[winner] + 1
      totals[a], totals[b] = totals[a] + leads[pair], totals[b] - leads[pair]
    end
    scores[a] = scores[a] + totals[a] / (3 * (math.abs(totals[a]) + 1))
  end
  return scores
end]]

kernels.couple = [[
-- From the log-odds against the first class of each pair, the matrix Q for which p'Qp says how far
-- probabilities p disagree with the pairs (Wu, Lin and Weng, 2004).
local function disagreement(log_odds, count)
  local Q, pair = {}, 0
  for a = 1, count do
    Q[a] = { [a] = 0.0 }
  end
  for a = 1, count do
    for b = a + 1, count do
      pair = pair + 1
      local wins = math.min(math.max(1 / (1 + math.exp(log_odds[pair])), 1e-7), 1 - 1e-7)
      Q[a][b], Q[b][a] = -wins * (1 - wins), -wins * (1 - wins)
      Q[a][a], Q[b][b] = Q[a][a] + (1 - wins) ^ 2, Q[b][b] + wins ^ 2
    end
  end
  return Q
end

-- Lowers p'Qp by one class at a time, and stops where accel and libsvm do.
function apply.couple(log_odds, step)
  local count, p, Qp = step.outputs, {}, {}
  local Q = disagreement(log_odds, count)
  for a = 1, count do
    p[a] = 1 / count
  end
  for _ = 1, math.max(100, count) do
    local pQp, worst = 0.0, 0.0
    for a = 1, count do
      Qp[a] = 0.0
      for b = 1, count do
        Qp[a] = Qp[a] + Q[a][b] * p[b]
      end
      pQp = pQp + p[a] * Qp[a]
    end
    for a = 1, count do
      worst = math.max(worst, math.abs(Qp[a] - pQp))
    end
    if worst < 0.005 / count then break end
    for a = 1, count do
      local change = (pQp - Qp[a]) / Q[a][a]
      local total = 1 + change
      p[a], pQp = p[a] + change, (pQp + change * (change * Q[a][a] + 2 * Qp[a])) / total ^ 2
      for b = 1, count do
        p[b], Qp[b] = p[b] / total, (Qp[b] + change * Q[a][b]) / total
      end
    end
  end
  return p
end]]

return kernels

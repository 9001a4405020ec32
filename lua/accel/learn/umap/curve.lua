--- UMAP's a and b, for which 1 / (1 + a d^2b) is nearest, by least squares, to a curve that is 1 up to
--- min_dist and then decays over `spread`.
local curve = {}

local SAMPLES <const>, SPREADS_SAMPLED <const>, MOST_STEPS <const> = 300, 3, 100

--- The Gauss-Newton step in log a and b, for a spread of 1.
---@param log_a number
---@param b number
---@param min_dist number
---@return number, number
local function newton_step(log_a, b, min_dist)
  local aa, ab, bb, by_a, by_b = 0, 0, 0, 0, 0
  for i = 1, SAMPLES - 1 do -- at 0 the two curves always meet
    local distance = SPREADS_SAMPLED * i / (SAMPLES - 1)
    local log_square = 2 * math.log(distance)
    local value = 1 / (1 + math.exp(log_a + b * log_square))
    local miss = math.exp(math.min(min_dist - distance, 0)) - value
    local slope_a = value * (value - 1)
    local slope_b = slope_a * log_square
    aa, ab, bb = aa + slope_a ^ 2, ab + slope_a * slope_b, bb + slope_b ^ 2
    by_a, by_b = by_a + slope_a * miss, by_b + slope_b * miss
  end
  local determinant = aa * bb - ab * ab
  return (bb * by_a - ab * by_b) / determinant, (aa * by_b - ab * by_a) / determinant
end

---@param spread number
---@param min_dist number at most `spread`
---@return number a, number b
function curve.fit(spread, min_dist)
  local log_a, b = 0, 1
  for _ = 1, MOST_STEPS do
    local step_a, step_b = newton_step(log_a, b, min_dist / spread)
    log_a, b = log_a + step_a, b + step_b
    if math.abs(step_a) + math.abs(step_b) < 1e-12 then break end
  end
  return math.exp(log_a) / spread ^ (2 * b), b
end

return curve

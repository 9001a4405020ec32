local tensor = require "spec.ops.tensor"

local FORMS = { "rbf", "linear", "poly", "sigmoid", "precomputed" }

local function with_kernel(case, form)
  case.form, case.gamma, case.coef0, case.degree = form, 0.125, 0.5, 3
  return case
end

-- Between row i of x and row j of `others`.
local function kernel_value(args, i, others, j)
  if args.form == "precomputed" then return args.x[(i - 1) * args.x.shape[2] + j] end
  local a, b, product = tensor.row(args.x, i), tensor.row(others, j), 0
  if args.form == "rbf" then return math.exp(-args.gamma * tensor.squared_distance(a, b)) end
  for f = 1, #a do
    product = product + a[f] * b[f]
  end
  local scaled = args.gamma * product + args.coef0
  if args.form == "sigmoid" then return 1 - 2 / (math.exp(2 * scaled) + 1) end
  return args.form == "poly" and scaled ^ args.degree or product
end

local function matrix(rows, dtype)
  local width = #rows[1]
  return tensor.new(
    { #rows, width },
    dtype,
    function(at) return rows[(at - 1) // width + 1][(at - 1) % width + 1] end
  )
end

local function by_cell(rows, columns, dtype, cell)
  return tensor.new(
    { rows, columns },
    dtype,
    function(at) return cell((at - 1) // columns + 1, (at - 1) % columns + 1) end
  )
end

-- pairs[a][b] is the place of that pair, either way round.
local function number_pairs(classes)
  local pairs, count = {}, 0
  for a = 1, classes do
    pairs[a] = pairs[a] or {}
    for b = a + 1, classes do
      count, pairs[b] = count + 1, pairs[b] or {}
      pairs[a][b], pairs[b][a] = count, count
    end
  end
  return pairs, count
end

local function expansion_case(T, form, n, d, m, t, counts)
  local given = form == "precomputed"
  return with_kernel({
    x = tensor.coarse({ n, d }, T),
    vectors = not given and tensor.coarse({ m, d }, T) or nil,
    support = given and m ~= d and tensor.new({ m }, "i64", function() return math.random(d) end)
      or nil,
    coefficients = tensor.coarse({ t, m }, T),
    counts = counts and tensor.of("i64", counts),
    offsets = tensor.coarse({ counts and t * (t + 1) // 2 or t }, T),
  }, form)
end

local function expand(args)
  local t, m = table.unpack(args.coefficients.shape)
  local pairs, width = number_pairs(t + 1), #args.offsets
  local sums = by_cell(args.x.shape[1], width, "f64", function(_, j) return args.offsets[j] end)
  for i = 1, args.x.shape[1] do
    local vector = 0
    for own, count in ipairs(args.counts or { m }) do
      for _ = 1, count do
        vector = vector + 1
        local value =
          kernel_value(args, i, args.vectors, args.support and args.support[vector] or vector)
        if args.skip_self and vector == i then value = 0 end
        for r = 1, t do
          local at = (i - 1) * width + (args.counts and pairs[own][r < own and r or r + 1] or r)
          sums[at] = sums[at] + value * args.coefficients[(r - 1) * m + vector]
        end
      end
    end
  end
  sums.dtype = args.x.dtype
  return sums
end

-- Duals at either bound, at 0 and between, with bounds on one side of 0, on both, and on neither.
local function dual_state(T, problems, length, residuals)
  local shape, kinds = { problems, length }, { { 0, 1 }, { -2, 0 }, { -1, 1 }, { -1, 1 }, { 0, 0 } }
  local state = {
    bounds = tensor.new({ problems, length, 2 }, T),
    duals = tensor.new(shape, "f64"),
    residuals = residuals(shape, "f64"),
    epsilon = 0.25,
  }
  for at = 1, problems * length do
    local lower, upper = table.unpack(kinds[math.random(#kinds)])
    state.bounds[2 * at - 1], state.bounds[2 * at] = lower, upper
    state.duals[at] = ({ lower, upper, 0, lower + (upper - lower) / 4 })[math.random(4)]
  end
  return state
end

-- What a small rise of a dual gains, and what a small fall loses.
local function slopes(args, at, residual)
  local dual, epsilon = args.duals[at], args.epsilon
  residual = residual or args.residuals[at]
  return dual < args.bounds[2 * at] and residual + (dual < 0 and epsilon or -epsilon) or -math.huge,
    dual > args.bounds[2 * at - 1] and residual + (dual > 0 and -epsilon or epsilon) or math.huge
end

local function working_set(args, problem)
  local length, rising, falling = args.duals.shape[2], {}, {}
  local top, bottom, pivot, share, seed = table.unpack(tensor.row(args.plan, problem))
  for variable = 1, length do
    local rise, fall = slopes(args, (problem - 1) * length + variable)
    local rises = rise - pivot >= pivot - fall
    local hash = (variable - 1 + math.tointeger(seed) * 0x85ebca6b) * 0x9e3779b1 & 0xffffffff
    local is_favoured = rise == fall
      and (hash ~ hash >> 15) * 0x9e3779b1 >> 16 & 0xffff < share * 65536
    local key = (rises and rise - top or bottom - fall) / (is_favoured and 1024 or 1)
    if key > -math.huge then table.insert(rises and rising or falling, { key, variable }) end
  end
  local members = {}
  for _, side in ipairs { rising, falling } do
    table.sort(side, function(a, b) return a[1] > b[1] or a[1] == b[1] and a[2] < b[2] end)
    local room = args.size - (side == rising and math.min(#falling, args.size // 2) or #members)
    for rank = 1, math.min(#side, room) do
      table.insert(members, side[rank][2])
    end
  end
  for place = #members + 1, args.size do
    members[place] = 0
  end
  return members
end

-- One step of the textbook algorithm, on the whole problem's residuals. False if none is due.
local function step_once(args, members, variables, goal)
  local function value(a, b) return kernel_value(args, args.rows[a], args.x, args.rows[b]) end
  local taker, top, giver, best, amount = nil, -math.huge, nil, 0, 0
  for _, at in ipairs(members) do
    if slopes(args, at) > top then
      taker, top = at, slopes(args, at)
    end
  end
  local is_due = false
  for _, at in ipairs(taker and members or {}) do
    local gap = top - select(2, slopes(args, at))
    local curvature = math.max(value(taker, taker) + value(at, at) - 2 * value(at, taker), 1e-12)
    is_due = is_due or gap > goal
    if gap > 0 and gap * gap / curvature > best then
      giver, best, amount = at, gap * gap / curvature, gap / curvature
    end
  end
  if not is_due then return false end
  local duals = args.duals
  local ceiling = duals[taker] < 0 and 0 or args.bounds[2 * taker]
  local bottom = duals[giver] > 0 and 0 or args.bounds[2 * giver - 1]
  local above, below = ceiling - duals[taker], duals[giver] - bottom
  amount = math.min(amount, above, below)
  duals[taker] = amount == above and ceiling or duals[taker] + amount
  duals[giver] = amount == below and bottom or duals[giver] - amount
  for _, at in ipairs(variables) do
    args.residuals[at] = args.residuals[at] - amount * (value(at, taker) - value(at, giver))
  end
  return true
end

-- The second problem is short, and the third is finished. A plan allows few steps, since sooner or
-- later rounding decides between two duals that a step has just made equal.
local function improve_case(T, form, length, size, steps)
  local case, n = with_kernel(dual_state(T, 3, length, tensor.smooth), form), length + 3
  local short = length - length // 3
  case.x = tensor.smooth({ n, 19 }, T)
  if form == "precomputed" then
    local points = with_kernel({ x = tensor.smooth({ n, 9 }, T) }, "rbf")
    case.x = by_cell(n, n, T, function(i, j) return kernel_value(points, i, points.x, j) end)
  end
  case.rows = by_cell(
    3,
    length,
    "i64",
    function(p, v) return p == 2 and v > short and 0 or n - v end
  )
  case.members = by_cell(
    3,
    size,
    "i64",
    function(p, k) return math.max(p == 2 and short + 1 - k or length + 1 - k, 0) end
  )
  case.plan = matrix({
    { 0, 0, 0.5, 0, 0, 0.01, steps },
    { 0, 0, -0.25, 0, 0, 2.5, steps },
    { 0, 0, 0, 0, 0, 0, 0 },
  }, "f64")
  return case
end

-- Three classes of these sizes, and each contest whole and with a fold held out.
local function lineup(counts)
  local before, list, m =
    { 0, counts[1], counts[1] + counts[2] }, {}, counts[1] + counts[2] + counts[3]
  for _, fold in ipairs { 0, 2 } do
    for _, pair in ipairs { { 1, 2 }, { 1, 3 }, { 2, 3 } } do
      local a, b = table.unpack(pair)
      table.insert(list, { before[a], counts[a], a, before[b], counts[b], b, fold })
    end
  end
  return {
    contests = matrix(list, "i64"),
    folds = tensor.new({ m }, "i64", function(place) return place % 3 + 1 end),
    duals = tensor.smooth({ #list, m }, "f64"),
    residuals = tensor.smooth({ #list, m }, "f64"),
    tiny = m < 10,
  },
    m
end

local LINEUPS = { { 3, 2, 4 }, { 150, 0, 270 }, { 200, 130, 1 } }

-- Calls visit(problem, variable, sign, place, rival, fold) for the rows of every contest.
local function each_entrant(contests, visit)
  for problem = 1, contests.shape[1] do
    local before_a, count_a, a, before_b, count_b, b, fold =
      table.unpack(tensor.row(contests, problem))
    for i = 1, count_a do
      visit(problem, i, 1, before_a + i, b - 1, fold)
    end
    for i = 1, count_b do
      visit(problem, count_a + i, -1, before_b + i, a, fold)
    end
  end
end

local function decision_cases(add, T, fill)
  for i, size in ipairs { { 5, 3 }, { 0, 2 }, { 40, 2 }, { 300, 5 } } do
    local n, classes = table.unpack(size)
    local _, pairs = number_pairs(classes)
    add {
      decisions = fill({ n, pairs }, T),
      classes = classes,
      break_ties = i % 2 == 1,
      slopes = tensor.coarse({ pairs }, T, -3),
      offsets = tensor.coarse({ pairs }, T),
      tiny = i == 1,
    }
  end
end

return {
  kernel_matrix = {
    cases = function(add, T)
      for i = 1, 4 do
        for j, size in ipairs { { 3, 2, 4 }, { 0, 1, 2 }, { 2, 1, 0 }, { 70, 19, 67 } } do
          local n, d, m = table.unpack(size)
          local x, y = tensor.coarse({ n, d }, T), tensor.coarse({ m, d }, T)
          add(with_kernel({ x = x, y = y, tiny = i == 1 and j == 1 }, FORMS[i]))
        end
      end
      local far = tensor.new({ 90, 1 }, T, function(i) return 30000 + i end) -- and exp underflows
      add(with_kernel({ x = far, y = far }, "rbf"))
    end,
    reference = function(args)
      return by_cell(
        args.x.shape[1],
        args.y.shape[1],
        args.x.dtype,
        function(i, j) return kernel_value(args, i, args.y, j) end
      )
    end,
  },

  kernel_expansion = {
    cases = function(add, T)
      local tiny = expansion_case(T, "rbf", 3, 2, 3, 2, { 0, 3, 0 })
      tiny.tiny = true
      add(tiny)
      for _, form in ipairs(FORMS) do
        add(expansion_case(T, form, 0, 2, 3, 1))
        add(expansion_case(T, form, 2, 2, 0, 1))
        add(expansion_case(T, form, 30, 19, 19, 2))
        add(expansion_case(T, form, 67, 3, 75, 3, { 66, 0, 8, 1 }))
      end
      local others_only = expansion_case(T, "rbf", 75, 2, 70, 2)
      others_only.skip_self = true
      add(others_only)
    end,
    reference = expand,
  },

  svm_survey = {
    exact = true,
    cases = function(add, T)
      for i, size in ipairs { { 1, 1030 }, { 9, 1 }, { 3, 300 }, { 2, 5000 } } do
        local case = dual_state(T, size[1], size[2], tensor.coarse)
        case.survey, case.tiny = tensor.new({ size[1], 5 }, "f64", 7), i == 1
        if i == 4 then
          case.residuals[9000], case.bounds[17999], case.bounds[18000], case.duals[9000] =
            math.huge, 0, 0, 0
        end
        add(case)
      end
    end,
    reference = function(args)
      local problems, length = table.unpack(args.duals.shape)
      for problem = 1, problems do
        local found = { -math.huge, math.huge, 0, 0, 0 }
        for at = (problem - 1) * length + 1, problem * length do
          local rise, fall = slopes(args, at)
          found[1], found[2] = math.max(found[1], rise), math.min(found[2], fall)
          if rise == fall then
            found[3], found[4] = found[3] + rise, found[4] + 1
          end
          if args.residuals[at] == math.huge then found[5] = 0 / 0 end
        end
        table.move(found, 1, 5, 5 * problem - 4, args.survey)
      end
    end,
  },

  svm_select = {
    cases = function(add, T)
      for i, size in ipairs {
        { 2, 9, 4 },
        { 6, 1, 1 },
        { 4, 40, 40 },
        { 4, 60, 41 },
        { 2, 2500, 300 },
      } do
        local case = dual_state(T, size[1], size[2], tensor.coarse)
        case.plan = by_cell(
          size[1],
          7,
          "f64",
          function(problem, column)
            return ({ 2.25, -2.25, problem / 2 - 1, 1 / problem, problem, 0, 0 })[column]
          end
        )
        case.size, case.tiny = size[3], i == 1
        add(case)
      end
    end,
    reference = function(args)
      local sets = {}
      for problem = 1, args.duals.shape[1] do
        sets[problem] = working_set(args, problem)
      end
      return matrix(sets, "i64")
    end,
  },

  svm_improve = {
    cases = function(add, T)
      add(with_kernel({
        duals = matrix({ { 0, 0, 0 } }, "f64"),
        residuals = matrix({ { 1, -1, 0.5 } }, "f64"),
        bounds = tensor.new({ 1, 3, 2 }, T, function(at) return at % 2 == 0 and 9 or -9 end),
        epsilon = 0.25,
        plan = matrix({ { 0, 0, 0, 0, 0, 0.01, 2 } }, "f64"),
        members = matrix({ { 1, 2, 0 } }, "i64"),
        x = matrix({ { 0 }, { 3 }, { 1 } }, T),
        rows = matrix({ { 3, 2, 1 } }, "i64"),
        tiny = true,
      }, "rbf"))
      for _, form in ipairs(FORMS) do
        add(improve_case(T, form, 70, 50, 5))
      end
      add(improve_case(T, "rbf", 330, 290, 45))
    end,
    reference = function(args)
      local problems, length = table.unpack(args.duals.shape)
      local steps = tensor.new({ problems }, "i64")
      for problem = 1, problems do
        local members, variables, before = {}, {}, (problem - 1) * length
        local goal, most = table.unpack(tensor.row(args.plan, problem), 6)
        for _, variable in ipairs(tensor.row(args.members, problem)) do
          members[#members + 1] = variable > 0 and before + variable or nil
        end
        for at = before + 1, before + length do
          variables[#variables + 1] = args.rows[at] > 0 and at or nil
        end
        while steps[problem] < most and step_once(args, members, variables, goal) do
          steps[problem] = steps[problem] + 1
        end
      end
      return steps
    end,
  },

  svm_pose = {
    exact = true,
    cases = function(add, T)
      for i, counts in ipairs(LINEUPS) do
        local case, m = lineup(counts)
        case.order = tensor.new({ m }, "i64", function(place) return 2 * m - place end)
        case.weights, case.cost, case.dtype = i < 3 and tensor.weights(m, T) or nil, 3, T
        if i == 2 then case.folds = nil end
        add(case)
      end
    end,
    reference = function(args)
      local problems, length = table.unpack(args.duals.shape)
      local rows = tensor.new({ problems, length }, "i64")
      local bounds = tensor.new({ problems, length, 2 }, args.dtype)
      for at = 1, #rows do
        args.duals[at], args.residuals[at] = 0, 0
      end
      each_entrant(args.contests, function(problem, variable, sign, place, _, fold)
        local at = (problem - 1) * length + variable
        rows[at], args.residuals[at] = args.order[place], sign
        if args.folds and args.folds[place] == fold then return end
        bounds[sign > 0 and 2 * at or 2 * at - 1] = sign
          * args.cost
          * (args.weights and args.weights[place] or 1)
      end)
      return rows, bounds
    end,
  },

  svm_collect = {
    cases = function(add, T)
      for i, counts in ipairs(LINEUPS) do
        local case, m = lineup(counts)
        case.coefficients, case.intercepts = tensor.new({ 2, m }, T, 9), tensor.coarse({ 6 }, T)
        case.margins = i < 3 and tensor.new({ 2, m }, T, 9) or nil
        add(case)
      end
    end,
    reference = function(args)
      local m = #args.folds
      each_entrant(args.contests, function(problem, variable, sign, place, rival, fold)
        local from, to = (problem - 1) * m + variable, (rival - 1) * m + place
        if fold == 0 then args.coefficients[to] = args.duals[from] end
        if args.margins and args.folds[place] == fold then
          args.margins[to] = sign - args.residuals[from] + args.intercepts[problem]
        end
      end)
    end,
  },

  svm_sigmoids = {
    cases = function(add, T)
      for _, counts in ipairs(LINEUPS) do
        local case, m = lineup(counts)
        case.margins = tensor.smooth({ 2, m }, T)
        if case.tiny then case.contests = matrix({ tensor.row(case.contests, 1) }, "i64") end
        each_entrant(
          case.contests,
          function(_, _, sign, place, rival)
            case.margins[(rival - 1) * m + place] = tensor.cast(sign + 3 * math.random() - 1.5, T)
          end
        )
        add(case)
      end
    end,
    -- The loss is convex, so the answer is where its gradient vanishes.
    verify = function(args, slopes_found, offsets)
      local a, b, gradients = slopes_found:totable(), offsets:totable(), {}
      each_entrant(args.contests, function(problem, _, sign, place, rival)
        local count = args.contests[7 * problem - (sign > 0 and 5 or 2)]
        local margin = args.margins[(rival - 1) * args.margins.shape[2] + place]
        local error = (sign > 0 and count + 1 or 1) / (count + 2)
          - 1 / (1 + math.exp(a[problem] * margin + b[problem]))
        gradients[2 * problem - 1] = (gradients[2 * problem - 1] or 0) + error * margin
        gradients[2 * problem] = (gradients[2 * problem] or 0) + error
      end)
      for _, gradient in ipairs(gradients) do
        assert(math.abs(gradient) < 3e-5, "the gradient is " .. gradient)
      end
    end,
  },

  svm_vote = {
    cases = function(add, T) decision_cases(add, T, tensor.coarse) end,
    reference = function(args)
      local n, classes = args.decisions.shape[1], args.classes
      local pairs = number_pairs(classes)
      local scores, winners =
        tensor.new({ n, classes }, args.decisions.dtype), tensor.new({ n }, "i64")
      for i = 1, n do
        local decisions, best = tensor.row(args.decisions, i), -1
        for own = 1, classes do
          local score, votes, sum = 0, 0, 0
          for other, pair in next, pairs[own] do
            local value, is_first = decisions[pair], own < other
            score = score + (is_first == (value >= 0) and 1 or 0)
            votes = votes + (is_first == (value > 0) and 1 or 0)
            sum = sum + (is_first and value or -value)
          end
          score = score + sum / (3 * (math.abs(sum) + 1))
          scores[(i - 1) * classes + own] = score
          if (args.break_ties and score or votes) > best then
            winners[i], best = own, args.break_ties and score or votes
          end
        end
      end
      return scores, winners
    end,
  },

  svm_couple = {
    cases = function(add, T) decision_cases(add, T, tensor.smooth) end,
    -- At the best p that sums to 1, all elements of Qp are equal: here, to within libsvm's bound.
    verify = function(args, probabilities)
      local pairs = number_pairs(args.classes)
      assert(#probabilities == args.decisions.shape[1])
      for i, p in ipairs(probabilities:totable()) do
        local decisions, gradient, total, value = tensor.row(args.decisions, i), {}, 0, 0
        for own = 1, args.classes do
          gradient[own] = 0
          for other, pair in next, pairs[own] do
            local first = 1
              / (1 + math.exp(decisions[pair] * args.slopes[pair] + args.offsets[pair]))
            local wins = own < other and first or 1 - first
            gradient[own] = gradient[own] + (1 - wins) * ((1 - wins) * p[own] - wins * p[other])
          end
          assert(p[own] > 0)
          total, value = total + p[own], value + p[own] * gradient[own]
        end
        assert(math.abs(total - 1) < 1e-6, "the probabilities sum to " .. total)
        for _, own in ipairs(gradient) do
          assert(math.abs(own - value) < 0.005 / args.classes + 1e-6, "they are not the best")
        end
      end
    end,
  },
}

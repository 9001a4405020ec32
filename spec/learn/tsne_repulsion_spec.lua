-- The two approximations against the exact sums, which spec/ops checks against their definition.
local accel = require "accel"
local costs = require "accel.learn.tsne.costs"
local descent = require "accel.learn.tsne.descent"
local grid = require "accel.learn.tsne.grid"
local machine = require "spec.helpers.machine"
local ops = require("accel.native").ops
local repulsion = require "accel.learn.tsne.repulsion"

-- Eight clusters in a box of about this span, each a share of it wide.
local function clusters(n, axes, span, share)
  local rng = accel.random.new(5)
  local centers = rng:uniform { 8, 1, axes }
  local points = centers + rng:normal { 8, n // 8, axes } * share
  return (points:reshape { -1, axes } * span):astype "f32"
end

-- The relative errors of the pushes and of the total crowding.
local function errors(y, pushes, crowding)
  local true_pushes, true_crowding = ops.tsne_repel(y:astype "f64")
  local miss = accel.linalg.norm(pushes:to "cpu" - true_pushes) / accel.linalg.norm(true_pushes)
  return miss, math.abs(crowding:to("cpu"):sum() / true_crowding:sum() - 1)
end

local function assert_within(most_miss, most_excess, miss, excess)
  assert(miss < most_miss, ("the pushes are off by %g"):format(miss))
  assert(excess < most_excess, ("the crowding is off by %g"):format(excess))
end

local function by_tree(y, angle) return ops.tsne_repel_by_tree(y, repulsion.curve_order(y), angle) end

local function by_grid(y, period) return grid.forces(y, grid.sharpening(period, y)) end

-- Spans and shares: at the start, after the exaggerated steps, and at the end.
local STAGES = { { 1e-4, 0.1 }, { 10, 0.005 }, { 40, 0.05 } }

for _, device in ipairs(machine.devices) do
  describe("the repulsion of t-SNE on " .. device, function()
    for axes = 2, 3 do
      it(
        ("by the tree is near the exact sums in %d axes, and nearer at a smaller angle #slow"):format(
          axes
        ),
        function()
          for _, stage in ipairs(STAGES) do
            local y = clusters(2000, axes, table.unpack(stage))
            assert_within(0.03, 0.015, errors(y, by_tree(y:to(device), 0.5)))
            assert_within(0.004, 0.002, errors(y, by_tree(y:to(device), 0.15)))
          end
        end
      )
    end

    it("by the tree is right in any order, and beside a far outlier", function()
      local y = clusters(1000, 2, 40, 0.05)
      local backwards = accel.arange(1000, 0, -1):astype "i64"
      local scattered = (backwards * 377 % 1000 + 1):to(device)
      assert_within(0.03, 0.015, errors(y, ops.tsne_repel_by_tree(y:to(device), scattered, 0.5)))
      y[1]:assign(1e9)
      assert_within(0.03, 0.015, errors(y, by_tree(y:to(device), 0.5)))
    end)

    it("by the grid is near the exact sums, and repeats itself", function()
      for _, stage in ipairs(STAGES) do
        local y = clusters(2000, 2, table.unpack(stage))
        local pushes, crowding = by_grid(y:to(device), grid.LEAST_PERIOD)
        assert_within(0.015, 0.001, errors(y, pushes, crowding))
        assert.close({ pushes, crowding }, { by_grid(y:to(device), grid.LEAST_PERIOD) })
      end
    end)

    it("is none among points that coincide", function()
      local y = accel.full({ 500, 2 }, 3, { dtype = "f32", device = device })
      for _, found in ipairs { { by_tree(y, 0.5) }, { by_grid(y, grid.LEAST_PERIOD) } } do
        assert.close({ accel.zeros { 500, 2 }, accel.full({ 500 }, 499) }, found, 1e-6)
      end
    end)

    it("keeps within its arrays when the map has overflowed", function()
      for _, stray in ipairs { 0 / 0, math.huge } do
        local y = clusters(200, 2, 10, 0.1)
        y[7][1] = stray
        assert.is_false(by_tree(y:to(device), 0.5):to("cpu"):isfinite():all())
        local lowest, highest = y:min { axis = 1 }:to(device), y:max { axis = 1 }:to(device)
        assert.close(200, ops.tsne_grid_spread(y:to(device), lowest, highest, 9, 16):sum(), 1e-5)
      end
    end)
  end)
end

describe("the repulsion of t-SNE", function()
  it("by the grid comes nearer as that gets finer #slow", function()
    local y = clusters(2000, 2, 40, 0.05):astype "f64"
    assert_within(0.001, 2e-5, errors(y, by_grid(y, 640)))
  end)

  it("has a grid with nodes no farther apart than asked", function()
    for _, device in ipairs { "cpu", "cuda:0" } do
      for span = 0, 900, 7 do
        local period = grid.period_for(span, 0.5, device)
        assert.is_true(period % 2 == 0 and span / (period / 2 - 3) <= 0.5)
        assert.is_true(device == "cpu" or period & (period - 1) == 0)
      end
    end
  end)

  it("is exact for few points, by the grid for a dense map, and else by the tree", function()
    assert.equal("exact", costs.fastest(200, 2, 0.5, 256, "cpu"))
    assert.equal("exact", costs.fastest(100000, 2, 0, 256, "cpu"))
    assert.equal("tree", costs.fastest(2000, 2, 0.5, 512, "cpu"))
    assert.equal("grid", costs.fastest(100000, 2, 0.5, 768, "cpu"))
    assert.equal("tree", costs.fastest(100000, 2, 0.5, math.huge, "cpu"))
    assert.equal("tree", costs.fastest(100000, 3, 0.5, nil, "cpu"))
  end)

  it("changes method as the map grows, with identical bits at any thread count", function()
    local _ <close> = machine.settings()
    local function run(threads)
      accel.set_threads(threads)
      local repel <close> = repulsion.new(0.5, 2)
      local methods, results = {}, {}
      for i, span in ipairs { 10, 1000, 10 } do
        local y = clusters(20000, 2, span, 0.05)
        repel.steps = 0
        local pushes, crowding = repel:forces(y)
        methods[i], results[i] = repel.method, accel.dumps { pushes, crowding }
      end
      return methods, results
    end
    local methods, results = run(1)
    assert.same({ "grid", "tree", "grid" }, methods)
    assert.is_true(table.concat(results) == table.concat((select(2, run(3)))))
  end)
end)

describe("the descent of t-SNE #slow", function()
  local N <const> = 25000

  -- The trace and the map after some steps, with each point linked to the next.
  local function descend(device, steps)
    local y = clusters(N, 2, 10, 0.05):to(device)
    local starts = accel.arange(0, N + 1):astype("i64"):to(device)
    local columns = (accel.arange(1, N + 1) % N + 1):astype("i32"):to(device)
    local p = accel.full({ N }, 1 / N, { dtype = "f32", device = device })
    local function attract(_, ...) ops.tsne_attract(y, 1, starts, columns, p, ...) end
    local log <close> = machine.logged { log_level = "debug" }
    local repel <close> = repulsion.new(0.5, 2)
    descent.run(
      y,
      attract,
      repel,
      { max_iter = steps, early_exaggeration = 1, min_grad_norm = 0 },
      50
    )
    return table.concat(log, "\n") .. "\n", y
  end

  local function count(trace, pattern) return select(2, trace:gsub(pattern, "")) end

  for _, device in ipairs(machine.gpus) do
    it("fills a card, and reads back once in ten steps, on " .. device, function()
      descend(device, 2) -- fills the pool
      local short = descend(device, 2)
      local long, y = descend(device, 12)
      assert.matches("repels by grid", long)
      assert.is_true(tonumber(long:match "launch tsne_attract:[^\n]* (%d+) work items") >= 100000)
      assert.equal(count(short, "download") + 1, count(long, "download"))
      assert.equal(count(short, "upload"), count(long, "upload"))
      -- Not one a step. The collector's timing can move the count by a few.
      assert.is_true(count(long, "allocate") < count(short, "allocate") + 10)
      assert.close(select(2, descend("cpu", 12)), y, 1e-3)
    end)
  end
end)

-- The k-d tree against brute force, which the conformance suite holds to a plain reference.
local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local tree = require "accel.learn.tree"

local ops = native.ops

local METRICS = {
  { "euclidean", 2 },
  { "sqeuclidean", 2 },
  { "half_sqeuclidean", 2 },
  { "manhattan", 2 },
  { "chebyshev", 2 },
  { "minkowski", 3 },
  { "minkowski", 0.7 },
  { "minkowski", 11 },
}

-- Smooth, on a lattice, far from the origin, and all alike.
local KINDS = {
  function(x) return x end,
  function(x) return x:floor() * 0.1 end,
  function(x) return x * 0.01 + 1e4 end,
  function(x) return x * 0 + 0.3 end,
}

local function same(expected, found, label)
  for i, part in ipairs(expected) do
    assert.is_true(part:eq(found[i]):all(), label)
  end
end

local function agrees(x, queries, metric, p)
  local built <close> = tree.build(x)
  local label, skip_self = metric .. p, queries == x
  local function both(name, ...)
    local expected = { ops[name](x, queries, metric, p, skip_self, ...) }
    same(expected, { built:search(name, queries, metric, p, skip_self, ...) }, label .. name)
    return expected[1]
  end
  local radius = both("nearest_neighbors", 7):to("cpu")[1][7] -- so that the boundary is tested
  local ends = both("radius_count", radius):cumsum()
  if ends:max() < 5000 then both("radius_neighbors", radius, ends, ends:max()) end
end

describe("a k-d tree", function()
  for _, target in ipairs(machine.targets) do
    for _, dtype in ipairs { "f32", "f64" } do
      it(("answers bit for bit as brute force in %s on %s"):format(dtype, target.name), function()
        local _ <close> = machine.settings()
        if target.isa then native.set_isa(target.isa) end
        local rng, turn = accel.random.new(5), 0
        for _, make in ipairs(KINDS) do
          for _, metric in ipairs(target.isa and METRICS or { METRICS[1], METRICS[4] }) do
            turn = turn + 1
            local d, own = ({ 1, 2, 3, 9, 19 })[turn % 5 + 1], turn % 3 == 0
            local function rows(n) return make(rng:normal { n, d }):astype(dtype):to(target.device) end
            local x = rows(own and 270 or 2100)
            agrees(x, own and x or rows(20), table.unpack(metric))
          end
        end
      end)
    end
  end

  it("is the same at any thread count, and right when it is cut in parallel", function()
    local _ <close> = machine.settings()
    local x = (accel.random.new(1):normal { 20011, 3 } * 4):floor()
    accel.set_threads(1)
    local alone = tree.build(x)
    accel.set_threads(3)
    same({ alone:parts() }, { tree.build(x):parts() })
    agrees(x, x:slice { 1, 50 }, "euclidean", 2)
  end)

  it("does not compare every duplicate with every other #slow", function()
    local n = 200000 -- all pairs would take minutes
    local x = (accel.arange(n) % 2):astype("f64"):reshape { n, 1 }
    local built, started = tree.build(x), os.clock()
    local distances, indices = built:search("nearest_neighbors", x + 0.25, "euclidean", 2, false, 2)
    assert.close({ { 0.25, 0.25 }, { 2, 4 } }, { distances[n], indices[n]:astype "f64" })
    local counts = built:search("radius_count", x, "euclidean", 2, true, 0)
    assert.is_true(counts:eq(n // 2 - 1):all())
    assert.is_true(os.clock() - started < 5)
  end)

  it("is chosen for many queries over few columns", function()
    local function pays(changes)
      local search =
        { rows = 1e5, columns = 3, queries = 1e5, metric = "euclidean", device = "cpu" }
      return tree.pays(setmetatable(changes, { __index = search }))
    end
    assert.same({ true, false, false, true, false }, {
      pays {},
      pays { columns = 30 },
      pays { queries = 5 },
      pays { queries = 5, is_built = true },
      pays { rows = 20 },
    })
  end)

  it("refuses the tree of other rows", function()
    local built, x = tree.build(accel.zeros { 40, 2 }), accel.zeros { 400, 2 }
    built.rows = x
    local _, problem = pcall(built.search, built, "radius_count", x, "euclidean", 2, false, 1)
    assert.equal("the tree has the wrong size for x", problem.message)
  end)
end)

local accel = require "accel"
local machine = require "spec.helpers.machine"
local philox = require "spec.helpers.philox"

local function share_below(values, limit)
  local count = 0
  for _, value in ipairs(values) do
    count = count + (value < limit and 1 or 0)
  end
  return count / #values
end

describe("random numbers", function()
  -- The conformance suite holds every device to this reference.
  it("follow Random123's known answers for Philox4x32-10", function()
    assert.same({ 0xe169c58d6627e8d5, 0x9b00dbd8bc57ac4c }, { philox(0, 0, 0) })
    assert.same({ 0x41c83b0e408f276d, 0x6d5451fda20bc7c6 }, { philox(-1, -1, -1) })
    assert.same(
      { 0x94fdccebd16cfe09, 0x24126ea15001e420 },
      { philox(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e) }
    )
    assert.equal((0xe169c58d6627e8d5 >> 11) / 2 ^ 53, accel.random.new(0):uniform(1)[1])
  end)

  it("repeat for a seed, and otherwise do not", function()
    local function draw(rng) return rng:normal(4):totable() end
    local rng = accel.random.new(7)
    assert.same(draw(accel.random.new(7)), draw(rng))
    assert.are_not.same(draw(accel.random.new(7)), draw(rng))
    assert.are_not.same(draw(accel.random.new()), draw(accel.random.new()))
  end)

  for _, device in ipairs(machine.others) do
    it("are the same on " .. device, function()
      local function draw(where)
        local rng = accel.random.new(3)
        return {
          rng:uniform(300, { low = -1, high = 0.3, device = where }),
          rng:integers(300, { high = 10, device = where }),
        }
      end
      assert.close(draw "cpu", draw(device))
    end)
  end

  it("have the normal distribution's tabulated shares", function()
    for _, dtype in ipairs { "f32", "f64" } do
      local values =
        accel.random.new(1):normal(200000, { loc = 5, scale = 2, dtype = dtype }):totable()
      for z, share in pairs { [-3] = 0.00135, [-1] = 0.15866, [0] = 0.5, [2] = 0.97725 } do
        assert.close(
          share,
          share_below(values, 5 + 2 * z),
          4 * math.sqrt(share * (1 - share) / #values)
        )
      end
    end
  end)

  it("keep to their ranges", function()
    local rng = accel.random.new(2)
    local narrow = rng:uniform(1000, { low = 1, high = 1 + 2 ^ -22, dtype = "f32" }):totable()
    assert.same({ 0, 1 }, { share_below(narrow, 1), share_below(narrow, 1 + 2 ^ -22) })
    local dice = rng:integers(60000, { low = 1, high = 6, endpoint = true }):totable()
    for face = 1, 7 do
      assert.close((face - 1) / 6, share_below(dice, face), face % 6 == 1 and 0 or 0.01)
    end
  end)

  it("refuse bad options", function()
    local rng = accel.random.new(0)
    assert.fails("rng:uniform: low is 2, above high (1)", rng.uniform, rng, 3, { low = 2 })
    assert.fails("rng:integers: high must be an integer, got nil", rng.integers, rng, 3)
    assert.fails("no integer lies between", rng.integers, rng, 3, { high = 0 })
    assert.fails("scale must be a finite number >= 0", rng.normal, rng, 3, { scale = -1 })
    assert.fails("accel.random.new: seed must be an integer", accel.random.new, 0.5)
  end)
end)

-- Pearson's statistic. The limits below are its 0.999 quantiles, from published tables.
local function chi_square(counts, shares)
  local expected = accel.array(shares) / accel.sum(shares) * accel.sum(counts)
  return ((expected - counts) ^ 2 / expected):sum()
end

local function counts_of(values) return select(2, accel.unique(values, { return_counts = true })) end

describe("choice and permutation", function()
  local function draws(device)
    local rng, placed = accel.random.new(5), { device = device }
    local function with(options)
      options.device = device
      return options
    end
    return {
      rng:permutation(3000, placed),
      rng:choice(10, { 2, 3 }, placed),
      rng:choice(1 << 40, 50, with { replace = false }),
      rng:choice(4, 50, with { p = { 1, 0, 2, 5 } }),
      rng:choice(4, 3, with { p = { 1, 0, 2, 5 }, replace = false }),
    }
  end

  for _, device in ipairs(machine.others) do
    it("draw on " .. device .. " what they do on the CPU", function()
      local found = draws(device)
      assert.close(draws "cpu", found)
      assert.equal(device, found[1].device)
    end)
  end

  it("give every order alike", function()
    local rng, orders = accel.random.new(1), {}
    for i = 1, 2400 do
      orders[i] = (rng:permutation(4) * { 1, 10, 100, 1000 }):sum()
    end
    assert.is_true(chi_square(counts_of(orders), accel.ones(24)) < 49.73)
    assert.close(accel.arange(1, 200001), rng:permutation(200000):sort())
  end)

  it("draw in proportion to p, and never what has none", function()
    local rng, p, pairs_drawn = accel.random.new(2), { 1, 0, 2, 5 }, {}
    assert.is_true(chi_square(counts_of(rng:choice(4, 50000, { p = p })), { 1, 2, 5 }) < 13.82)
    for i = 1, 3000 do
      pairs_drawn[i] = (rng:choice(4, 2, { p = p, replace = false }) * { 10, 1 }):sum()
    end
    local shares = { 2 / 7, 5 / 7, 2 * 1 / 6, 2 * 5 / 6, 5 * 1 / 3, 5 * 2 / 3 }
    assert.is_true(chi_square(counts_of(pairs_drawn), shares) < 20.52)
  end)

  it("draw a few of many evenly and without repeats", function()
    local rng, all = accel.random.new(3), {}
    for i = 1, 600 do
      all[i] = rng:choice(100, 10, { replace = false })
      assert.equal(10, #all[i]:unique())
    end
    assert.is_true(chi_square(counts_of(accel.concatenate(all)), accel.ones(100)) < 148.23)
  end)

  it("pick rows and strings", function()
    local rng = accel.random.new(4)
    assert.close({ { 1, 2 }, { 3, 4 } }, rng:permutation({ { 3, 4 }, { 1, 2 } }):sort { axis = 1 })
    assert.same(
      { "b", { "b", "b" } },
      { rng:choice({ "a", "b" }, nil, { p = { 0, 1 } }), rng:choice({ "b" }, 2) }
    )
    assert.fails(
      "rng:choice: cannot draw 3 from 2 without replacement",
      rng.choice,
      rng,
      2,
      3,
      { replace = false }
    )
    assert.fails(
      "rng:choice: p must hold finite numbers >= 0",
      rng.choice,
      rng,
      2,
      3,
      { p = { 1, -1 } }
    )
    assert.fails("p must be a real vector of 2, got 1 f64", rng.choice, rng, 2, 3, { p = { 1 } })
  end)

  it("spawn streams that are repeatable and unrelated", function()
    local children, again = accel.random.new(6):spawn(2), accel.random.new(6):spawn(2)
    local first, second = children[1]:normal(40000), children[2]:normal(40000)
    assert.close(second, again[2]:normal(40000))
    assert.is_true(math.abs((first * second):mean()) < 3.3 / 200)
  end)
end)

local accel = require "accel"
local machine = require "spec.helpers.machine"

local make_blobs = accel.learn.datasets.make_blobs

describe("make_blobs", function()
  it("has scikit-learn's defaults, and shares the rows out as it does", function()
    local X, y = make_blobs { random_state = 0 }
    local sizes = { 0, 0, 0 }
    for _, label in ipairs(y) do
      sizes[label] = sizes[label] + 1
    end
    assert.same({ { 100, 2 }, "f64", { 34, 33, 33 } }, { X.shape, X.dtype, sizes })
    assert.are_not.same(select(2, make_blobs { shuffle = false }):totable(), y:totable())
  end)

  it("takes sizes, centres and spreads for each blob", function()
    local X, y = make_blobs {
      n_samples = { 2, 4000 },
      centers = { { 1 }, { 7 } },
      cluster_std = { 0, 3 },
      shuffle = false,
      random_state = 1,
    }
    assert.close({ { { 1 }, { 1 } }, { 1, 1, 2 } }, { X:slice { 1, 2 }, y:slice { 1, 3 } })
    local squares = 0
    for row = 3, #X do
      squares = squares + (X[row][1] - 7) ^ 2
    end
    assert.close(9, squares / 4000, 0.08)
  end)

  for _, device in ipairs(machine.others) do
    it("draws the same on " .. device, function()
      local function draw(where)
        return { make_blobs { random_state = 4, return_centers = true, device = where } }
      end
      assert.close(draw "cpu", draw(device), 1e-13)
    end)
  end

  it("refuses lists that disagree", function()
    assert.fails(
      "make_blobs: cluster_std has 2 values, but there are 3 centers",
      make_blobs,
      { cluster_std = { 1, 2 } }
    )
    assert.fails("center_box is too wide for f64", make_blobs, { center_box = { -1e308, 1e308 } })
    assert.fails("n_samples must be", make_blobs, { n_samples = { math.maxinteger, 5 } })
    assert.fails("center_box must be {low, high}", make_blobs, { center_box = { 1 } })
  end)
end)

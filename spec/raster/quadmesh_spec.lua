local accel = require "accel"
local machine = require "spec.helpers.machine"

local raster = accel.raster
local NAN <const> = 0 / 0

local function sized(width, height, x_range, y_range)
  return raster.Canvas {
    plot_width = width,
    plot_height = height,
    x_range = x_range,
    y_range = y_range,
  }
end

local function spread(x, y)
  local zeros = accel.zeros { #y, #x }
  return zeros + accel.array(x), zeros + accel.array(y):reshape { #y, 1 }
end

describe("Canvas:quadmesh", function()
  for _, device in ipairs(machine.devices) do
    local function draw(canvas, z, x, y, agg)
      return canvas:quadmesh(z, x, y, { agg = agg, device = device })
    end

    describe("on " .. device .. (device:find "^opencl" and " #slow" or ""), function()
      it("counts each cell of an even mesh once, whichever way it runs", function()
        math.randomseed(3)
        for _ = 1, 40 do
          local rows, columns = math.random(12, 40), math.random(12, 40)
          local x = accel.linspace(math.random(), math.random() * 9 - 4, columns)
          local y = accel.linspace(math.random(), math.random() * 9 - 4, rows)
          local canvas = sized(math.random(11), math.random(11))
          local counts = draw(canvas, accel.ones { rows, columns }, x, y, raster.count()).values
          assert.equal(rows * columns, counts:sum())
        end
      end)

      it("reduces hundreds of cells to a pixel, less those that are NaN", function()
        local rng = accel.random.new(0)
        local z = rng:uniform({ 40, 1200 }):lt(0.1):where(NAN, rng:normal { 40, 1200 })
        local blocks = z:reshape({ 2, 20, 3, 400 }):transpose({ 1, 3, 2, 4 }):reshape { 2, 3, 8000 }
        for name, expected in pairs {
          count = blocks:isfinite():sum { axis = 3 },
          mean = blocks:nanmean { axis = 3 },
          min = blocks:nanmin { axis = 3 },
          max = blocks:nanmax { axis = 3 },
        } do
          assert.close(expected, draw(sized(3, 2), z, nil, nil, raster[name] "z").values, 1e-12, name)
        end
      end)

      it("covers each pixel once when zoomed in, even by a billion", function()
        local rng = accel.random.new(2)
        local x, y = spread({ -3, -1, 1, 3 }, { -3, -1, 1, 3 })
        x, y = x + rng:uniform { 4, 4 } / 2, y + rng:uniform { 4, 4 } / 2
        for _, zoom in ipairs { 1, 1e9, 1e200 } do
          local canvas = sized(31, 23, { -1 / zoom, 1 / zoom }, { -1 / zoom, 1 / zoom })
          local counts = draw(canvas, accel.ones { 3, 3 }, x - x[2][2], y - y[2][2], raster.count())
          assert.close(accel.ones { 23, 31 }, counts.values)
        end
      end)

      it(
        "applies the reduction when it enlarges",
        function()
          assert.close(
            { { 1, 1, 1, 1 } },
            draw(sized(4, 1), { { 5, 7 } }, nil, nil, raster.count()).values
          )
        end
      )

      it("takes corners in place of centres", function()
        local z, expected = { { 1, 2 }, { 3, 4 } }, { { 1, 2, 2, 2 }, { 3, 4, 4, 4 } }
        assert.close(expected, draw(sized(4, 2), z, { 0, 1, 4 }, { 0.5, 1.5 }).values)
        assert.close(expected, draw(sized(4, 2), z, spread({ 0, 1, 4 }, { 0, 1, 2 })).values)
      end)

      it("puts corners midway along a log axis", function()
        local canvas = raster.Canvas { plot_width = 7, plot_height = 2, x_axis_type = "log" }
        local z, x, y = { { 1, 2, 3 }, { 4, 5, 6 } }, { 1, 10, 1e4 }, { 1, 2 }
        for _, grid in ipairs { draw(canvas, z, x, y), draw(canvas, z, spread(x, y)) } do
          assert.close({ 10 ^ -0.5, 10 ^ 5.5 }, grid.x_range, 1e-14)
          assert.close({ 1, 2, 2, 3, 3, 3 }, grid.values[1]:slice { 1, 6 })
        end
      end)

      it("skips the cells that touch a corner with no place", function()
        local canvas, z = sized(4, 1, { 0, 4 }, { 0, 1 }), { { 1, 2, 3, 4 } }
        for _, bad in ipairs { NAN, math.huge, -math.huge } do
          local x, expected = { 0, 1, bad, 3, 4 }, { { 1, NAN, NAN, 4 } }
          assert.close(expected, draw(canvas, z, x, { 0, 1 }).values)
          assert.close(expected, draw(sized(4, 1), z, spread(x, { 0, 1 })).values)
        end
      end)

      it("reduces several matrices together", function()
        local z = { heat = { { 1, 5, 2, 0 } }, kind = { { 1, 2, 2, 2 } } }
        local grids = draw(
          sized(1, 1),
          z,
          nil,
          nil,
          raster.summary {
            by_kind = raster.by("kind", raster.sum "heat"),
            hottest = raster.where(raster.max "heat"),
          }
        )
        assert.close(
          { { { { 1, 7 } } }, { { 2 } } },
          { grids.by_kind.values, grids.hottest.values }
        )
      end)

      it("draws nothing of no cells", function()
        assert.close({ { NAN } }, draw(sized(1, 1), accel.zeros { 0, 3 }).values)
        local none = accel.zeros { 2, 0 }
        assert.close({ { NAN } }, draw(sized(1, 1), none, none, none).values)
      end)
    end)
  end

  it("draws views and other types as their f64 copies", function()
    local rng, canvas = accel.random.new(1), sized(9, 8)
    local x, y = spread(accel.arange(1, 21) ^ 2, accel.arange(1, 21) * 3)
    local z = rng:normal(x.shape):transpose()
    x, y = (x + y):astype("i32"):transpose(), y:astype("f32"):transpose():flip()
    local copies = canvas:quadmesh(z:copy(), x:astype "f64", y:astype "f64")
    assert.close(copies.values, canvas:quadmesh(z, x, y).values)
  end)

  it("names what is wrong", function()
    local canvas, z = sized(2, 2), { { 1, 2, 3 }, { 4, 5, 6 } }
    local function fails(message, ...)
      assert.fails("Canvas:quadmesh: " .. message, canvas.quadmesh, canvas, ...)
    end
    fails "z must be an array or a table, got nil"
    fails("z must be a matrix, got shape 2", { 1, 2 })
    fails("z.b has shape 1x1, but z.a has 2x3", { a = z, b = { { 1 } } })
    fails("agg needs a column", { a = z, b = z })
    fails('no column is named "w"', z, nil, nil, { agg = raster.max "w" })
    fails("y has shape 4, but for z of shape 2x3 it must be 2 or 2x3", z, nil, { 1, 2, 3, 4 })
    fails("x and y must be two vectors, or two matrices of one shape", z, z, { 1, 2 })
    fails("x and y need 2x2 centres or more", { { 1, 2 } }, { { 1, 2 } }, { { 1, 2 } })
    canvas.x_axis_type = "log"
    fails("x has the value 0, which a log axis cannot show", z, { 0, 1, 2 })
  end)
end)

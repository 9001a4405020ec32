-- What the seam refuses, for every operation alike, before any kernel sees it.
local accel = require "accel"
local ops = require("accel.native").ops

local function refuses(message, op, ...)
  local ok, problem = pcall(op, ...)
  assert.is_false(ok)
  assert.same({ "invalid", message }, { problem.kind, problem.message })
end

describe("an operation's declaration", function()
  local x, centers = accel.zeros { 5, 2 }, accel.zeros { 3, 2 }

  it("checks shapes against one another", function()
    refuses(
      "kmeans_assign: axis 2 of centers has length 4, expected 2",
      ops.kmeans_assign,
      x,
      accel.zeros { 3, 4 }
    )
    refuses("kmeans_assign: costs has 2 axes, expected 1", ops.kmeans_assign, x, centers, x)
    refuses("copy: source has a different shape from the other arrays", ops.copy, x, centers)
  end)

  it("checks least sizes", function()
    refuses(
      "kmeans_assign: k is 0, expected at least 1",
      ops.kmeans_assign,
      x,
      accel.zeros { 0, 2 }
    )
    refuses(
      "nearest_neighbors: k is 0, expected at least 1",
      ops.nearest_neighbors,
      x,
      x,
      "euclidean",
      2,
      false,
      0
    )
  end)

  it("checks types and devices", function()
    refuses(
      "kmeans_assign: centers is f32, expected f64",
      ops.kmeans_assign,
      x,
      centers:astype "f32"
    )
    refuses(
      "kmeans_assign: x is i64, expected f32 or f64",
      ops.kmeans_assign,
      x:astype "i64",
      centers
    )
    refuses(
      "kmeans_assign: centers is on test:0, expected cpu",
      ops.kmeans_assign,
      x,
      centers:to "test"
    )
  end)

  it("checks that arguments are there, and of their kind", function()
    refuses("kmeans_assign: centers is missing", ops.kmeans_assign, x)
    refuses("kmeans_assign: centers cannot be this table", ops.kmeans_assign, x, {})
    refuses(
      "radius_count: metric cannot be this string",
      ops.radius_count,
      x,
      x,
      "euclid",
      2,
      false,
      1
    )
  end)

  it(
    "will not write through gaps",
    function()
      refuses(
        "kmeans_assign: costs must be contiguous",
        ops.kmeans_assign,
        x,
        centers,
        x:slice({}, 1)
      )
    end
  )

  it(
    "refuses an output whose size overflows",
    function()
      refuses(
        "the shape has more elements than can be addressed",
        ops.nearest_neighbors,
        x,
        x,
        "euclidean",
        2,
        false,
        1 << 62
      )
    end
  )
end)

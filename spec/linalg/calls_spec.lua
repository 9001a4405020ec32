-- Errors, placement and the log.
local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

local linalg = accel.linalg
local square, wide = { { 2, 1 }, { 1, 3 } }, { { 1, 2, 3 }, { 4, 5, 6 } }

describe("accel.linalg", function()
  it("says what is wrong with a shape", function()
    assert.fails(
      "inv: a must be a square matrix or a stack of them, got shape 2x3",
      linalg.inv,
      wide
    )
    assert.fails("svd: a must be a matrix or a stack of them, got shape 2", linalg.svd, { 1, 2 })
    assert.fails(
      "solve: b of shape 3 does not fit a of shape 2x2",
      linalg.solve,
      square,
      { 1, 2, 3 }
    )
    assert.fails(
      "b of shape 3x2x1 does not fit",
      linalg.solve,
      { square, square },
      accel.ones { 3, 2, 1 }
    )
    assert.fails("lstsq: a must be a matrix, got shape 1x2x2", linalg.lstsq, { square }, { 1 })
    assert.fails("lstsq: b of shape 1 does not fit a of shape 2x3", linalg.lstsq, wide, { 1 })
    assert.fails("pinv: a must be a square matrix", linalg.pinv, wide, { hermitian = true })
    assert.fails("det: a must be an array or a table, got nil", linalg.det)
  end)

  it("says what is wrong with an option", function()
    assert.fails('qr: mode must be "reduced", "complete" or "r"', linalg.qr, wide, { mode = "raw" })
    assert.fails('unknown option "uplo"; did you mean "UPLO"?', linalg.eigh, square, { uplo = "U" })
    assert.fails("give rcond or rtol, not both", linalg.pinv, wide, { rcond = 0.1, rtol = 0.1 })
    assert.fails("give tol or rtol, not both", linalg.matrix_rank, wide, { tol = 0.1, rtol = 0.1 })
    assert.fails('ord "nuc" is for matrices', linalg.norm, { 1 }, { ord = "nuc" })
    assert.fails("for matrices, got 3", linalg.norm, wide, { ord = 3 })
    assert.fails("x of shape 1x2x3 needs an axis or two", linalg.norm, { wide }, { ord = 1 })
    assert.fails("axis is 3, but must be from 1 to 2", linalg.norm, wide, { axis = 3 })
    assert.fails("two different ones", linalg.norm, wide, { axis = { 2, -1 } })
    assert.fails("a negative ord has no value", linalg.norm, accel.zeros(0), { ord = -math.huge })
  end)

  it("names the matrix that defeats it", function()
    local flat = { { 1, 2 }, { 2, 4 } }
    assert.fails("accel.linalg.solve: a is singular", linalg.solve, flat, { 1, 1 })
    assert.fails(
      "a[2][1] is singular",
      linalg.solve,
      { { square }, { flat } },
      accel.ones { 4, 2, 3, 2, 1 }
    )
    assert.fails(
      "solve_triangular: a is singular",
      linalg.solve_triangular,
      { { 1, 1 }, { 0, 0 } },
      { 1, 1 }
    )
    assert.fails("cholesky: a[2] is not positive definite", linalg.cholesky, { square, flat })
  end)

  it(
    "gives the determinant of whole numbers exactly where elimination is exact",
    function() assert.equal(-2, linalg.det { { 1, 2 }, { 3, 4 } }) end
  )

  it(
    "puts no -0 in an inverse",
    function() assert.equal(math.huge, 1 / linalg.inv(accel.eye(2))[1][2]) end
  )

  it("returns at once from a vast stack of empty matrices", function()
    local tall, flat = accel.zeros { 1 << 40, 3, 0 }, accel.zeros { 1 << 40, 0, 3 }
    assert.same({ 1 << 40, 3, 0 }, linalg.qr(tall).shape)
    assert.same({ 1 << 40, 0 }, linalg.svdvals(flat).shape)
    assert.same({ 1 << 40, 0, 0 }, linalg.inv(flat:matmul(tall)).shape)
  end)

  it("logs where it ran, and when the host's LAPACK did the work", function()
    local lines <close> = machine.logged()
    assert.equal("cpu", linalg.inv(square, { device = "test" }).device)
    assert.equal("linalg.inv uses the host's LAPACK: the matrix is small", lines[1])
    assert.matches("^linalg.inv ran on cpu %(2x2 f64, ", lines[2])
    linalg.inv(accel.eye(65), { device = "test" })
    assert.matches("^linalg.inv ran on test:0", lines[3])
  end)

  for _, device in ipairs(machine.gpus) do
    if device:find "^opencl" then
      it(
        "leaves factorising on " .. device .. " to the host, without sending host data there",
        function()
          local lines <close> = machine.logged { log_level = "debug" }
          assert.equal(1, linalg.det(accel.eye(65), { device = device }))
          local log = table.concat(lines, "\n")
          assert.matches(
            "linalg.det uses the host's LAPACK: " .. device .. " has no solver",
            log,
            nil,
            true
          )
          assert.is_nil(log:find "upload")
        end
      )
    end
  end

  it("falls back, and leaks nothing, whichever allocation or launch fails", function()
    local a = accel.random.new(1):normal { 70, 70 }
    local calls = {
      function() return a:matmul(a) end,
      function() return linalg.solve(a, a[1]) end,
      function() return linalg.pinv(a) end,
      function() return (linalg.lstsq(a:slice({}, { 1, 60 }), a:slice({}, { 61, 70 }))) end,
      function() return linalg.norm(a, { axis = 1, ord = 3 }) end,
    }
    for _, call in ipairs(calls) do
      local expected, before = call(), machine.live_buffers "test"
      for _, kind in ipairs { "allocation", "launch" } do
        local fell_back, first = true, 0
        while fell_back do
          local lines <close> = machine.logged { device = "test", log_level = "warn" }
          first = first + 1
          native.set_fault("test", kind, first, math.maxinteger)
          assert.close(expected, call(), 1e-9)
          fell_back = #lines > 0
        end
        assert.is_true(first > 1)
      end
      assert.equal(before, machine.live_buffers "test")
    end
  end)
end)

-- Seeded matrices, large enough for LAPACK's blocked code and for a card's own solver.
local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local process = require "spec.helpers.process"

local linalg = accel.linalg
local TOLERANCE = { f32 = 2e-4, f64 = 1e-11, c64 = 2e-4, c128 = 1e-11 }

local function noise(seed, shape, dtype)
  local generator = accel.random.new(seed)
  local values = generator:normal(shape)
  if dtype:find "^c" then values = values + generator:normal(shape) * { re = 0, im = 1 } end
  return values:astype(dtype)
end

local function identity(n, dtype) return accel.eye(n, { dtype = dtype }) end

local function adjoint(a) return a:conj():t() end

for _, device in ipairs(machine.devices) do
  for dtype, tolerance in pairs(TOLERANCE) do
    -- Only the function under test runs on the device.
    local function run(name, options, ...)
      local arguments = { ... }
      for i, argument in ipairs(arguments) do
        arguments[i] = argument:to(device)
      end
      arguments[#arguments + 1] = options
      local results = { linalg[name](table.unpack(arguments)) }
      for i, result in ipairs(results) do
        if accel.is_array(result) then
          assert.equal(device, result.device)
          results[i] = result:to "cpu"
        end
      end
      return table.unpack(results)
    end

    local function close(expected, actual)
      assert.same(expected.shape, actual.shape)
      assert.is_true((expected - actual):abs():max() <= tolerance * expected:abs():max())
    end

    describe(("in %s on %s, #factorising"):format(dtype, device), function()
      local square, eye = noise(1, { 90, 90 }, dtype), identity(90, dtype)
      local steady = square + 25 * eye

      it("solves and inverts", function()
        local b = noise(2, { 90, 3 }, dtype)
        close(b, steady:matmul(run("solve", {}, steady, b)))
        close(eye, steady:matmul(run("inv", {}, steady)))
      end)

      it("finds a Cholesky factor, which solves and gives the determinant", function()
        local a, b = steady:matmul(adjoint(steady)), noise(3, { 90 }, dtype)
        local lower = run("cholesky", {}, a)
        close(a, lower:matmul(adjoint(lower)))
        close(b, lower:matmul(run("solve_triangular", { lower = true }, lower, b)))
        close(b, lower:t():matmul(run("solve_triangular", { lower = true, trans = "T" }, lower, b)))
        local _, logarithm = run("slogdet", {}, a)
        assert.close(2 * (lower * eye):sum({ axis = 1 }):abs():log():sum(), logarithm, tolerance)
      end)

      it("diagonalises", function()
        local a = square + adjoint(square)
        local values, vectors = run("eigh", {}, a)
        close(a, (vectors * values):matmul(adjoint(vectors)))
        close(values, run("eigvalsh", { UPLO = "U" }, a))
      end)

      for _, shape in ipairs { { 200, 40 }, { 40, 200 }, { 90, 60 } } do
        local a, k = noise(4, shape, dtype), math.min(table.unpack(shape))

        it("finds QR and the SVD of " .. table.concat(shape, "x"), function()
          local q, r = run("qr", {}, a)
          close(a, q:matmul(r))
          close(identity(k, dtype), adjoint(q):matmul(q))
          for _, full in ipairs { true, false } do
            local u, s, vh = run("svd", { full_matrices = full }, a)
            close(a, (u:slice({}, { 1, k }) * s):matmul(vh:slice { 1, k }))
            close(identity(#vh, dtype), vh:matmul(adjoint(vh)))
            close(s, run("svdvals", {}, a))
          end
        end)

        it("finds a shortest fit at half rank, " .. table.concat(shape, "x"), function()
          local thin = a:slice({}, { 1, k // 2 }):matmul(a:slice { 1, k // 2 })
          local b = noise(5, { shape[1], 2 }, dtype)
          local x, _, rank = run("lstsq", { rcond = 1e-4 }, thin, b)
          assert.equal(k // 2, rank)
          close(adjoint(thin):matmul(b), adjoint(thin):matmul(thin:matmul(x)))
          close(linalg.pinv(thin, { rcond = 1e-4 }):matmul(b), x)
        end)
      end

      it("refuses NaN and infinity where LAPACK iterates, and else passes them on", function()
        for _, bad in ipairs { 0 / 0, 1 / 0 } do
          local a = steady:copy()
          a[50][7] = bad
          for _, name in ipairs {
            "cholesky",
            "eigh",
            "eigvalsh",
            "svd",
            "svdvals",
            "pinv",
            "matrix_rank",
          } do
            assert.fails(name .. ": a has NaN or infinity", run, name, {}, a)
          end
          assert.fails("lstsq: a has NaN or infinity", run, "lstsq", {}, a, eye)
          assert.is_false(select(2, run("qr", {}, a)):isfinite():all())
          assert.is_false(run("solve", {}, steady, a):isfinite():all())
          assert.is_false(run("lstsq", {}, steady, a):isfinite():all())
          assert.is_false(select(2, run("slogdet", {}, a)) < math.huge)
        end
      end)
    end)
  end
end

describe("accel.linalg at the ends of the range", function()
  for _, device in ipairs(machine.devices) do
    local function new(values, T) return accel.array(values, { dtype = T, device = device }) end

    it("neither overflows nor underflows in norms and determinants on " .. device, function()
      for dtype, scale in pairs { f32 = 2 ^ 100, f64 = 2 ^ 1000 } do
        assert.close(5, linalg.norm(new({ 3 * scale, 4 * scale }, dtype)) / scale, 1e-6)
        assert.close(5, linalg.norm(new({ { 3 / scale }, { 4 / scale } }, dtype)) * scale, 1e-6)
        assert.close(
          6,
          linalg.norm(new({ 3 * scale, 4 * scale, 5 * scale }, dtype), { ord = 3 }) / scale,
          1e-6
        )
        local graded = new({ { scale, 0, 0 }, { 0, scale, 0 }, { 0, 0, 1 / scale } }, dtype)
        assert.equal(scale, linalg.det(graded))
      end
    end)
  end

  it("ends, and prints nothing, whatever the values", function()
    local result = process.succeed [[
      math.randomseed(5)
      local odd = { 0, 1, -1, 1.7e308, -1.7e308, 5e-324, 1e-300, 3e38, 1e-44, 0 / 0, 1 / 0 }
      local calls = 0
      for trial = 1, 400 do
        local n, rows = ({ 2, 3, 5, 30 })[trial // 4 % 4 + 1], {}
        local dtype = ({ "f32", "f64", "c64", "c128" })[trial % 4 + 1]
        local function pick() return odd[math.random(trial % 3 == 0 and #odd or #odd - 2)] end
        for i = 1, n * n do rows[i] = { re = pick(), im = pick() } end
        local a = accel.array(rows):reshape { n, n }:astype(dtype)
        for name, fn in pairs(accel.linalg) do
          local pair = name:find "solve" or name == "lstsq" or name == "matmul"
          local ok, problem = pcall(fn, a, pair and a:t() or nil)
          assert(ok or problem:find(name .. ": a [ih]"), problem)
          calls = calls + 1
        end
      end
      print(calls)]]
    assert.same({ "6400\n", "" }, { result.out, result.err })
  end)
end)

describe("accel.linalg with threads", function()
  it("gives a stack the same bits on any number, and names its first bad matrix", function()
    local _ <close> = machine.settings()
    local stack, inverses = accel.random.new(1):normal { 300, 400, 3, 3 }, {}
    for threads = 1, 2 do
      accel.set_threads(threads)
      inverses[threads] = native.read_bytes(linalg.inv(stack))
    end
    assert.is_true(inverses[1] == inverses[2])
    stack[290][1]:assign(0)
    stack[7][33]:assign(0)
    assert.fails("accel.linalg.inv: a[7][33] is singular", linalg.inv, stack)
  end)

  local with_proc = machine.exists "/proc/self/status" and it or pending

  with_proc("starts no thread when told to use one", function()
    local result = process.succeed [[
      accel.set_threads(1)
      accel.linalg.inv(accel.random.new(1):normal { 700, 700 })
      print(io.open("/proc/self/status"):read("a"):match "Threads:%s*(%d+)")]]
    assert.equal("1\n", result.out)
  end)

  it(
    "factorises in a forked child, after the parent has used its threads",
    function()
      process.succeed [[
      local a = accel.random.new(1):normal { 700, 700 }
      local _, expected = accel.linalg.slogdet(a)
      assert(require("spec_host").in_child(function()
        return math.abs(select(2, accel.linalg.slogdet(a)) - expected) < 1e-8
      end))]]
    end
  )
end)

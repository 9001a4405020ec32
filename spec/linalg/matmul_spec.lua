local accel = require "accel"
local algebra = require "spec.ops.algebra"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

local matmul = accel.linalg.matmul

local function exact(shape, dtype, device)
  return accel.array(algebra.exact(shape, dtype), { dtype = dtype, device = device }):reshape(shape)
end

-- A matrix of that shape which is a transposed, inset, reversed or gappy view, at random.
local function random_view(rows, columns, dtype, device)
  local flip, steps, picks = math.random(2) == 1, { 1, 1, 1, 2, -1 }, {}
  for axis, length in ipairs(flip and { columns, rows } or { rows, columns }) do
    local step = steps[math.random(#steps)]
    local first = step < 0 and length + 1 or math.random(2)
    picks[axis] = { first, first + (length - 1) * step, step }
  end
  local picked = exact({ 30, 30 }, dtype, device):slice(table.unpack(picks))
  return flip and picked:t() or picked
end

for _, device in ipairs(machine.devices) do
  describe("matmul on " .. device, function()
    it("is exact over random views", function()
      math.randomseed(11)
      for trial = 1, 120 do
        local dtype, sides = ({ "f32", "f64", "c64", "c128" })[trial % 4 + 1], { 1, 2, 9, 13 }
        local m, inner, n = sides[math.random(4)], sides[math.random(4)], sides[math.random(4)]
        local a = random_view(m, inner, dtype, device)
        local b = trial % 5 == 0 and a:t() or random_view(inner, n, dtype, device)
        assert.close(algebra.product(algebra.of(a), algebra.of(b)), algebra.of(a:matmul(b)))
      end
    end)

    it("shares one matrix across a stack, on either side", function()
      math.randomseed(12)
      local stack, one = exact({ 3, 10, 10 }, "f64", device), exact({ 10, 10 }, "f64", device):t()
      local left, right = matmul(one, stack), matmul(stack, one)
      for i = 1, 3 do
        assert.close(algebra.product(algebra.of(one), algebra.of(stack, i)), algebra.of(left, i))
        assert.close(algebra.product(algebra.of(stack, i), algebra.of(one)), algebra.of(right, i))
      end
    end)

    it("copies no transposed view", function()
      local a = accel.ones({ 20, 30 }, { device = device })
      local function allocations(left, right)
        native.set_fault(device, "allocation")
        left:matmul(right)
        return native.device(device).allocations
      end
      assert.same({ 1, 1 }, { allocations(a:t(), a), allocations(a, a:t()) })
    end)

    it("keeps integers whole, and gives a Lua scalar for two vectors", function()
      local big = accel.array({ (1 << 53) + 1, 1 }, { dtype = "i64", device = device })
      assert.equal((1 << 53) + 3, big:matmul { 1, 2 })
      assert.equal("integer", math.type(big:matmul { 1, 2 }))
      local bytes = accel.array({ { 200, 3 } }, { dtype = "u8", device = device })
      assert.same({ { (200 * 200 + 9) % 256 } }, bytes:matmul(bytes:t()):totable())
      assert.same({ 101.5 }, bytes:matmul({ 0.5, 0.5 }):totable())
      local flags = accel.array({ true, false }, { device = device })
      assert.same({ true, false }, { flags:matmul(flags), flags:matmul { false, true } })
    end)

    it("keeps a long f32 sum accurate", function()
      local tenths = accel.full(3000000, 0.1, { dtype = "f32", device = device })
      assert.close(3000000 * tenths[1] ^ 2, tenths:matmul(tenths), 1e-5)
    end)
  end)
end

describe("matmul", function()
  it("gives a table the precision of the array beside it", function()
    local a = accel.ones({ 1, 1 }, { dtype = "f32" })
    assert.equal("f32", a:matmul({ { 0.1 } }).dtype)
    assert.equal("c64", a:matmul({ { { re = 0, im = 1 } } }).dtype)
    assert.equal("f64", a:matmul(accel.ones { 1, 1 }).dtype)
  end)

  it(
    "multiplies by a transpose across blocks and pieces, with the same bits on any threads",
    function()
      local _ <close> = machine.settings()
      math.randomseed(13)
      for _, shape in ipairs { { 7, 530 }, { 9000, 9 } } do
        local a = exact(shape, "f64")
        assert.close(a:t():copy():matmul(a), a:t():matmul(a))
      end
      local noise, products = accel.random.new(1):normal { 30000, 70 }, {}
      for threads = 1, 2 do
        accel.set_threads(threads)
        products[threads] = native.read_bytes(noise:t():matmul(noise))
      end
      assert.is_true(products[1] == products[2])
    end
  )

  it("names the shapes that do not fit", function()
    assert.fails(
      "accel.linalg.matmul: cannot multiply shapes 2 and 3",
      matmul,
      { 1, 2 },
      { 1, 2, 3 }
    )
    assert.fails("shapes 2x1x1 and 3x1x1", matmul, accel.ones { 2, 1, 1 }, accel.ones { 3, 1, 1 })
    assert.fails("b must be an array or a table, got 2", matmul, { 1 }, 2)
  end)
end)

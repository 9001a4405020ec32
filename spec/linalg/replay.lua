-- Repeats the calls that spec/fixtures/make_algebra.py recorded, and compares with NumPy's results.
local accel = require "accel"
local assert = require "luassert"

local replay = {}

local single = { f64 = "f32", c128 = "c64" }

local function is_recorded(value) return type(value) == "table" and value.cells ~= nil end

-- A view with gaps between its rows' elements if `strided`.
local function build(recorded, dtype, device, strided)
  local plain = accel.array(recorded.cells, { dtype = dtype }):reshape(recorded.shape):to(device)
  if not strided then return plain end
  local shape, picks = plain.shape, {}
  for axis = 1, #shape do
    picks[axis] = {}
  end
  shape[#shape + 1], picks[#shape + 1] = 2, 2
  local wide = accel.zeros(shape, { dtype = dtype, device = device })
  return wide:slice(table.unpack(picks)):assign(plain)
end

local function magnitudes(cells)
  local sizes = {}
  for i, cell in ipairs(cells) do
    sizes[i] = type(cell) == "table" and math.sqrt(cell[1] ^ 2 + cell[2] ^ 2) or math.abs(cell)
  end
  return sizes
end

local function cells_of(a) return a:to("cpu"):reshape(-1):totable() end

-- `how` has `device`; `narrow`, for f32 and c64 input; `strided`; and `signless`, the names of the
-- functions whose results are unique only up to signs.
function replay.call(module, case, how)
  local arguments, narrowed = {}, how.narrow
  for _, given in ipairs(case.arguments) do
    narrowed = narrowed and is_recorded(given) and single[given.dtype] ~= nil
  end
  local function dtype_of(recorded) return narrowed and single[recorded.dtype] or recorded.dtype end
  local home = "cpu"
  for i, given in ipairs(case.arguments) do
    arguments[i] = given
    if is_recorded(given) then
      arguments[i], home = build(given, dtype_of(given), how.device, how.strided), how.device
    end
  end
  local before = is_recorded(case.arguments[1]) and cells_of(arguments[1])
  arguments[#arguments + 1] = case.options
  local results = { module[case.name](table.unpack(arguments)) }
  assert.equal(#case.results, #results)
  for i, expected in ipairs(case.results) do
    local actual = results[i]
    if is_recorded(expected) then
      assert.same(
        { expected.shape, dtype_of(expected), home },
        { actual.shape, actual.dtype, actual.device }
      )
      expected, actual = expected.cells, cells_of(actual)
      if (how.signless or {})[case.name] then
        expected, actual = magnitudes(expected), magnitudes(actual)
      end
    end
    assert.close(expected, actual, narrowed and 2e-5 or 1e-12, "result " .. i)
  end
  if before then assert.close(before, cells_of(arguments[1])) end
end

-- One spec for each function of the module, which must have recorded calls.
function replay.all(it, module, cases, how)
  for name in pairs(module) do
    it(("%s agrees with NumPy on %s"):format(name, how.device), function()
      local count = 0
      for index, case in ipairs(cases) do
        for _, narrow in ipairs(case.name == name and { false, true } or {}) do
          how.narrow, how.strided, count = narrow, narrow == (index % 2 == 0), count + 1
          local ok, problem = pcall(replay.call, module, case, how)
          if not ok then
            error(("call %d, narrow %s: %s"):format(index, narrow, tostring(problem)), 0)
          end
        end
      end
      assert.is_true(count > 0)
    end)
  end
end

return replay

-- Every function against NumPy's result, on every device, with inputs laid out in three ways.
local accel = require "accel"
local machine = require "spec.helpers.machine"
local native = require "accel.native"

local function recorded(dtype, shape, values)
  return { dtype = dtype, shape = shape, values = values }
end

local path = os.getenv "ACCEL_TEST_ARRAY_CASES" or "spec/fixtures/arrays/cases.lua"
local cases = assert(loadfile(path))(recorded, accel.complex)

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local makes_its_own = set_of "arange linspace logspace eye"
-- Terms cancel in these, so their error is judged against 1 as well as against the result.
local cancels = set_of [[sum nansum mean nanmean var nanvar std nanstd cumsum nancumsum trace
  median nanmedian percentile nanquantile linspace histogram logaddexp]]
local many_factors = set_of "prod nanprod nancumprod"
-- Which of two equal zeros these give is not defined.
local any_zero = set_of "minimum maximum fmin fmax clip sort unique topk min max nanmin nanmax"
local EPSILON = { f32 = 2 ^ -23, c64 = 2 ^ -23, f64 = 2 ^ -52, c128 = 2 ^ -52 }

local layouts = {
  contiguous = function(a) return a end,
  transposed = function(a) return a:t():copy():t() end,
  backwards = function(a)
    local wide = accel.stack({ a:flip(), a:flip() }, { axis = -1 })
    return wide:moveaxis(-1, 1)[2]:flip()
  end,
}

local function build(value, device, lay_out)
  if type(value) ~= "table" or getmetatable(value) then return value end
  if value.values then
    local flat = accel.array(value.values, { dtype = value.dtype, device = device })
    return lay_out(flat:reshape(value.shape))
  end
  local built = {}
  for key, item in pairs(value) do
    built[key] = build(item, device, lay_out)
  end
  return built
end

local function size_of(value)
  return type(value) == "table" and math.abs(value[1]) + math.abs(value[2]) or math.abs(value)
end

local function agrees(expected, actual, rule, size)
  if type(expected) == "table" then
    local has_nan = size_of(expected) ~= size_of(expected)
    if has_nan then return size_of(actual) ~= size_of(actual) end
    return agrees(expected[1], actual[1], rule, size_of(expected))
      and agrees(expected[2], actual[2], rule, size_of(expected))
  end
  if math.type(expected) ~= "float" then
    return expected == actual and math.type(actual) ~= "float"
  end
  if expected ~= expected then return actual ~= actual end
  if rule.narrow then expected = string.unpack("f", string.pack("f", expected)) end
  if expected == actual then
    return expected ~= 0 or size or rule.any_zero or 1 / expected == 1 / actual
  end
  local allowed = rule.tolerance * math.max(size or math.abs(expected), rule.floor)
  return math.abs(expected) < math.huge and math.abs(actual - expected) <= allowed
end

local function rule_for(name, dtype, length)
  local units = (cancels[name] or many_factors[name]) and length or 4
  return {
    narrow = dtype == "f32" or dtype == "c64",
    tolerance = (EPSILON[dtype] or 0) * units,
    floor = cancels[name] and 1 or EPSILON[dtype] == 2 ^ -23 and 2 ^ -126 or 2 ^ -1022,
    any_zero = any_zero[name] or cancels[name],
  }
end

local function check(expected, actual, name, first, device)
  local is_array = type(expected) == "table" and expected.values
  if type(expected) == "table" and not is_array and not getmetatable(expected) then
    assert.equal(#expected, #actual)
    for i, item in ipairs(expected) do
      check(item, actual[i], name, first, device)
    end
    return
  end
  if is_array then
    assert.same(
      { expected.shape, expected.dtype, device },
      { actual.shape, actual.dtype, actual.device }
    )
  end
  local source = accel.is_array(first) and first or { size = 8 }
  local dtype = is_array and expected.dtype or EPSILON[source.dtype] and source.dtype or "f64"
  local rule = rule_for(name, dtype, math.max(source.size, 8))
  local found = is_array and actual:to("cpu"):ravel():totable() or { actual }
  for i, value in ipairs(is_array or { expected }) do
    if not agrees(value, found[i], rule) then
      error(("element %d is %s, not %s"):format(i, found[i], value), 0)
    end
  end
end

local function run(case, device, lay_out)
  local name, arguments = case[1], build(case[2], device, lay_out)
  if makes_its_own[name] then
    if type(arguments[#arguments]) ~= "table" then table.insert(arguments, {}) end
    arguments[#arguments].device = device
  end
  local results = table.pack(accel[name](table.unpack(arguments)))
  assert.equal(#case[3], results.n)
  for i, expected in ipairs(case[3]) do
    check(expected, results[i], name, arguments[1], device)
  end
end

local function describe_case(number, case)
  local words = {}
  for i, argument in ipairs(case[2]) do
    words[i] = type(argument) == "table" and (argument.dtype or "{}") or tostring(argument)
  end
  return ("case %d, %s(%s)"):format(number, case[1], table.concat(words, ", "))
end

describe("NumPy's results", function()
  for _, target in ipairs(machine.targets) do
    for layout, lay_out in pairs(layouts) do
      it(("are ours on %s, for %s inputs"):format(target.name, layout), function()
        local _ <close> = machine.settings()
        if target.isa then native.set_isa(target.isa) end
        local failures = {}
        for number, case in ipairs(cases) do
          local ok, problem = pcall(run, case, target.device, lay_out)
          if not ok then
            table.insert(failures, describe_case(number, case) .. ": " .. tostring(problem))
          end
        end
        assert.is_true(#cases > 1000)
        assert.equal("", table.concat(failures, "\n"))
      end)
    end
  end
end)

-- Every metric against scikit-learn's results, on every device.
local accel = require "accel"
local fixture = require "spec.fixtures.metrics"
local machine = require "spec.helpers.machine"

local data, metrics = fixture.data, accel.learn.metrics

local by_name = {}
for _, case in ipairs(fixture.cases) do
  by_name[case[1]] = by_name[case[1]] or {}
  table.insert(by_name[case[1]], case)
end

local function placed(values, device, float_type)
  if type(values[1]) == "string" then return values end
  local first = type(values[1]) == "table" and values[1][1] or values[1]
  local dtype = math.type(first) == "integer" and "i32" or math.type(first) and float_type or "bool"
  return accel.array(values, { dtype = dtype, device = device })
end

local function compare(expected, actual, tolerance, path)
  if type(expected) ~= "table" or expected == accel.none or expected[1] then
    return assert.close(expected, actual, tolerance, path)
  end
  for key, value in pairs(expected) do
    compare(value, actual[key], tolerance, path .. "." .. key)
  end
end

local function check(name, convert, tolerance, device)
  local _ <close> = machine.logged { log_level = "error" }
  for i, case in ipairs(by_name[name]) do
    local first, second = convert(data[case[2]]), convert(data[case[3]])
    local results = table.pack(metrics[name](first, second, case[4]))
    assert.equal(#case[5], results.n)
    for j, expected in ipairs(case[5]) do
      compare(
        expected,
        results[j],
        tolerance,
        ("case %d (%s, %s)[%d]"):format(i, case[2], case[3], j)
      )
      if accel.is_array(results[j]) and accel.is_array(second) then
        assert.equal(device, results[j].device)
      end
    end
  end
end

describe("learn.metrics agrees with scikit-learn", function()
  for name in pairs(metrics) do
    it("in " .. name .. " of Lua lists", function()
      check(name, function(values) return values end, 1e-12)
    end)

    for _, device in ipairs(machine.devices) do
      it(("in %s on %s"):format(name, device), function()
        check(name, function(values) return placed(values, device, "f64") end, 1e-12, device)
      end)
    end

    -- The clipping of log_loss depends on the type, and has its own test.
    if name ~= "log_loss" then
      it("in " .. name .. " of f32", function()
        check(name, function(values) return placed(values, "cpu", "f32") end, 2e-6, "cpu")
      end)
    end
  end

  for _, device in ipairs(machine.devices) do
    it("on clusters so large that chance has long tails, on " .. device, function()
      local i = accel.arange(20000, { device = device })
      local a, b = i * i % 1009 // 300, (i * i % 1009 + i % 7 * 40) // 97
      local scores = { metrics.adjusted_mutual_info_score(a, b), metrics.adjusted_rand_score(a, b) }
      assert.close(fixture.large_clusterings, scores, 1e-12)
    end)
  end
end)

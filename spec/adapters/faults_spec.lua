-- Adapted calls on other devices, and when memory, a launch or the user's patience runs out.
local libraries = require "spec.adapters.libraries"
local machine = require "spec.helpers.machine"
local native = require "accel.native"
local outcome = require "spec.adapters.outcome"
local process = require "spec.helpers.process"

local ON_DEVICES = {
  matrix = {
    "mul of floats",
    "mul of huge_integers",
    "mul of mostly integers",
    "div of size 40",
    "invert of size 40",
    "invert of rank 2 in 40",
    "pow of size 40 to -3",
    "sqrt of size 40 in 2 steps",
    "root of degree 3 in 8, 3 steps",
  },
  luafft = { "fft of 64 floats", "inverse of 512 integers" },
}

local ON_CPU = {
  matrix = { "dogauss of mixed", "round of floats", "det of mixed", "pow of mixed to 3" },
  luasf = { "frequency of 101 mixed", "simple_linear_regression of 100 floats" },
}

-- Gives each test the case, a function that runs it under install() with options and a fault, and
-- the outcome of the stand-in's own function.
local function for_cases(chosen, about, test)
  for name, case_names in pairs(chosen) do
    local cases, by_name = require("spec.adapters.cases." .. name), {}
    for _, case in ipairs(cases) do
      by_name[case.name] = case
    end
    for _, case_name in ipairs(case_names) do
      local case = assert(by_name[case_name], case_name)
      it(case_name .. " " .. about, function()
        local _ <close> = libraries.from(libraries.STANDIN)
        local _ <close> = libraries.any_size()
        local library = require(name)
        test(case, function(options, ...)
          local log <close> = machine.logged(options)
          if ... then native.set_fault(...) end
          return outcome.of(case, library, cases.labels(library), 1), log[1]
        end, outcome.of(case, library, cases.labels(library), 1))
      end)
    end
  end
end

describe("an adapted call:", function()
  for _, device in ipairs(machine.others) do
    for_cases(ON_DEVICES, "runs on " .. device .. " #library", function(case, run)
      local tokens, line = run { device = device }
      assert.matches("ran on " .. device, line, nil, true)
      assert.is_nil(outcome.difference(run(), tokens, case.tolerance or 0))
    end)
  end

  for_cases(ON_DEVICES, "survives each fault of a device", function(case, run)
    local expected = run()
    for _, kind in ipairs { "allocation", "launch" } do
      for first = 1, math.huge do
        local tokens, line = run({ device = "test" }, "test", kind, first, math.maxinteger)
        assert.is_nil(outcome.difference(expected, tokens, case.tolerance or 0))
        if not line:find "fell back to cpu" then
          assert.is_true(first > 1 and line:find "ran on test:0" ~= nil, line)
          break
        end
      end
    end
    assert.equal(0, machine.live_buffers "test")
  end)

  for_cases(
    ON_CPU,
    "reaches the original with its input whole if memory runs out",
    function(_, run, untouched)
      local expected = run()
      for first = 1, math.huge do
        local tokens, line = run({}, "cpu", "allocation", first, math.maxinteger)
        if line:find "ran on cpu" then
          return assert.is_true(first > 1 and not outcome.difference(expected, tokens, 0))
        end
        assert.matches("fell back to the original: out of .*memory", line)
        assert.is_nil(outcome.difference(untouched, tokens, 0))
      end
    end
  )

  it("stops at Ctrl-C, with no fallback and the input whole", function()
    local result = process.succeed [[
      package.path = "spec/adapters/standin/?.lua;" .. package.path
      accel.install { log_level = "info" }
      local matrix, rows = require "matrix", accel.random.new(0):uniform({ 2500, 2500 }):totable()
      local corner = rows[1][1]
      require("spec_host").interrupt_after(0.5)
      print(select(2, pcall(matrix.dogauss, rows)):match "interrupted!", rows[1][1] == corner)]]
    assert.same({ "interrupted!\ttrue\n", "" }, { result.out, result.err })
  end)
end)

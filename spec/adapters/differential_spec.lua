-- Every case, accelerated, against what the real library gave: as recorded, and live on more seeds
-- where a variable names its checkout.
local libraries = require "spec.adapters.libraries"
local machine = require "spec.helpers.machine"
local outcome = require "spec.adapters.outcome"
local recorded = require "spec.fixtures.adapters.recorded"

local LIVE_SEEDS = tonumber(os.getenv "ACCEL_TEST_SEEDS") or 3

-- Runs a case under install(), and checks by the log that it went the way it should.
local function accelerated(case, library, labels, seed)
  local _ <close> = libraries.any_size()
  local log <close> = machine.logged()
  local tokens = outcome.of(case, library, labels, seed)
  if case.declines then
    assert.equal(case.declines, log[1]:match "^%S+ fell back to the original: (.*)")
  else
    assert.same({ 1, "cpu" }, { #log, log[1]:match "^%S+ ran on (%S+)" or log[1] })
    assert.is_falsy(tokens.spoiled)
  end
  return tokens
end

for _, name in ipairs(libraries.names) do
  local cases = require("spec.adapters.cases." .. name)

  describe(name .. "'s adapter gives the recorded outcome for", function()
    for _, case in ipairs(cases) do
      it(case.name, function()
        local _ <close> = libraries.from(libraries.STANDIN)
        local library, tolerance = require(name), case.tolerance or 0
        local tokens = accelerated(case, library, cases.labels(library), 1)
        if case.declines then
          return assert.same({ true, "the original " .. case.call, n = 2 }, tokens.results)
        end
        local expected, digest = recorded[name][case.name], outcome.digest(tokens, tolerance)
        assert.is_nil(outcome.difference(expected, digest, tolerance * math.sqrt(#tokens)))
      end)
    end
  end)

  describe(name .. "'s adapter agrees with the library on", function()
    local folder = libraries.real(name)
    if not folder then return pending("all cases: needs " .. libraries.variable(name)) end
    for _, case in ipairs(cases) do
      it(case.name, function()
        local _ <close> = libraries.from(folder)
        local library = require(name)
        local labels = cases.labels(library)
        for seed = 1, LIVE_SEEDS do
          local expected = outcome.of(case, library, labels, seed)
          local tokens = accelerated(case, library, labels, seed)
          assert.is_nil(outcome.difference(expected, tokens, case.tolerance or 0))
        end
      end)
    end
  end)
end

-- Every public function and method, with bad arguments and with allocations that fail.
local process = require "spec.helpers.process"
local verdict = require "spec.faults.lib.verdict"

local CHECKS = { "bad_calls", "failed_allocations" }

-- No GPU's driver is started, since none survives a fork.
local function run_checks(script, ...)
  local folder <close> = process.folder()
  local run = process.lua({ script, folder.path, ... }, {
    ACCEL_LOG_LEVEL = "error",
    ACCEL_TEST_EVERY_SUBJECT = 1,
    CUDA_VISIBLE_DEVICES = "",
    OCL_ICD_VENDORS = folder.path .. "/none",
    OMP_NUM_THREADS = 1,
  })
  assert.equal(0, run.status, run.err:sub(-4000))
  return run
end

describe("every public function", function()
  local run
  lazy_setup(function() run = run_checks("spec/faults/lib/main.lua", table.unpack(CHECKS)) end)

  for _, check in ipairs(CHECKS) do
    it("ends in a result or a clear error under " .. check, function()
      local flaws, counts = run.out:match(("## %s\n(.-)# %s: ([^\n]*)"):format(check, check))
      assert(flaws == "", flaws .. run.err:sub(-4000))
      if os.getenv "ACCEL_TEST_BAD_CALLS" or os.getenv "ACCEL_TEST_ONLY_CALLS" then return print(counts) end
      local results, errors = counts:match "(%d+) results, (%d+) errors"
      assert.is_true(tonumber(results) > 200 and tonumber(errors) > 200, counts)
    end)
  end

  it("has a valid call to start from", function() assert.equal("", run.out:match "^(.-)##") end)
end)

describe("the sweep over calls #slow", function()
  it("notices each kind of flaw that is planted for it, and goes on", function()
    local expected = {
      "crash: planted: crashes: Aborted",
      "exit: planted: exits with status 3",
      "spin: planted: hangs",
      "flaw: planted: is wrong",
      "hoard to hoard: leaks: 0 buffers have become 1 buffers",
    }
    local found = run_checks("spec/faults/lib/planted.lua").out:gsub(" and %d+ files", "")
    assert.equal(table.concat(expected, "\n") .. "\n", found)
  end)

  it("refuses an error that is Lua's own, a table, or in another function's name", function()
    local call = { name = "learn.Ridge" }
    assert.is_nil(verdict.flaw(call, "x.lua:1: Ridge: alpha must be a finite number >= 0, got -1"))
    assert.matches("internal", verdict.flaw(call, "Ridge: attempt to index a nil value"))
    assert.matches("raises a table", verdict.flaw(call, {}))
    assert.matches("does not name", verdict.flaw(call, "accel.zeros: shape is missing"))
  end)
end)

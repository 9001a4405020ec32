-- Usage: lua5.4 spec/faults/lib/main.lua FOLDER CHECK...
-- Runs each check on every valid call, with FOLDER for its files. Under a check's name it writes a
-- line for each flaw, and then one that starts with "#" and counts what was done.

-- accel copies the globals as it loads. Its collection after a failed call would be most of a fault's cost.
local collect = collectgarbage
_G.collectgarbage = function() end
require "accel"
_G.collectgarbage = collect

collectgarbage "incremental" -- in which a full collection, as native code makes after a fault, is cheaper

local cage = require "spec_cage"
local coverage = require "scripts.lib.reference.coverage"
local lfs = require "lfs"
local native = require "accel.native"

package.path = ("%s/?.lua;%s"):format(lfs.currentdir(), package.path)
_G.print = function() end -- some examples print

local sweep = require "spec.faults.lib.sweep"
local valid_calls = require "spec.faults.lib.valid_calls"

local ONLY = os.getenv "ACCEL_TEST_ONLY_CALLS" or "."
local THINNING = tonumber(os.getenv "ACCEL_TEST_FEWER_FAULTS") or 1

local function is_chosen(call)
  for pattern in ONLY:gmatch "[^|]+" do
    if (call.topic .. " " .. call.name):find(pattern) then
      return native.crc32(0, call.name) % THINNING == 0
    end
  end
end

local public_names = coverage.public_names()
assert(lfs.chdir(arg[1]))
local _ <close> = require("accel.random.generator").fix_entropy(1)

local all, chosen, variants, name_count = valid_calls.gather(), {}, {}, 0
for _, name in ipairs(valid_calls.left_out(all, public_names)) do
  io.stdout:write(name, ": has no valid call\n")
end
for _, call in ipairs(all) do
  call.variant = (variants[call.name] or 0) + 1
  variants[call.name] = call.variant
  if is_chosen(call) then
    table.insert(chosen, call)
    name_count = name_count + (call.variant == 1 and 1 or 0)
  end
end

cage.limit_heap(1 << 27)
for _, name in ipairs { table.unpack(arg, 2) } do
  io.stdout:write("## ", name, "\n")
  local results, errors, interrupts = sweep(require("spec.faults.lib." .. name)(all), chosen, all)
  local counts = "# %s: %d functions, %d results, %d errors, %d interrupted\n"
  io.stdout:write(counts:format(name, name_count, results, errors, interrupts))
end
os.exit(true) -- closing the state would unload the allocator of `limit_heap`

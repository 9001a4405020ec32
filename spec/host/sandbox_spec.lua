local accel = require "accel"
local host = require "spec_embedding"
local hosts = require "spec.host.hosts"
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"

local when_linked = hosts.available and it or pending
local with_cairo = machine.exists(machine.modules .. "/accel/cairo.so") and it or pending

local REFUSED = [[
  await_line begin_read begin_replacement call_interruptibly catch_interrupts commit_replacement csv_classify
  csv_read csv_skip_rows csv_split csv_write file_stamp finish_read gate keeping_bus_handler map_file
  next_block open_feed open_utf8 read_into set_allocator set_card_turn set_fault set_isa set_memory_limit
  stop_watching terminal_size text_check_utf8 text_convert text_finish text_first_wide text_line
  text_line_start text_load text_part text_rows_end text_trim_end watch_lines watched_coroutines
  watched_line working_folder write_from]]

local function all_modules()
  local files = process.run({ "find", "lua", "-name", "*.lua", "-not", "-path", "*/meta/*" }).out
  local function name_of(stem) return stem:gsub("/init$", ""):gsub("/", ".") .. " " end
  return (files:gsub("lua/(%S-)%.lua\n", name_of))
end

local function try_to_escape(run)
  local folder <close> = process.folder()
  accel.write_npy(folder.path .. "/data.npy", { 1, 2 })
  local words = { "spec/host/scripts/sandbox.lua", folder.path, all_modules() }
  local out = run(words, { XDG_CACHE_HOME = folder.path })
  assert.matches("^public\t15\n.*sealed\ttrue\ntouched\tfalse\ntouched by the cache outside\ttrue\n$", out)
  assert.is_true(tonumber(out:match "walked\t(%d+)") > 3000 and tonumber(out:match "blind\t(%d+)") > 300, out)
end

describe("accel_sandbox", function()
  when_linked("leaves all work possible, and no way to a file, in libaccel", function()
    try_to_escape(function(...) return hosts.run("linked_host", ...) end)
  end)

  it("does the same for accel on the search path", function()
    try_to_escape(function(...)
      local result = process.lua(...)
      assert.same({ 0, "" }, { result.status, result.err })
      return result.out
    end)
  end)

  it("binds one state, and may be asked for twice", function()
    local state <close> = host.open()
    state:sandbox()
    state:run "first = accel"
    state:sandbox()
    assert.is_true(state:run "return first == accel and require 'accel' == accel")
    assert.fails("accel.set_memory_limit: the host program's sandbox does not allow this", state.run, state,
      "accel.set_memory_limit('cpu', 1)")
    assert.fails("cannot open", accel.load, "no such file")
  end)

  it("has decided on every native function", function()
    local state <close> = host.open()
    state:sandbox()
    local refused = state:run [[
      local native, names = require "accel.native", {}
      for name, value in pairs(native) do
        names[#names + 1] = value == native.working_folder and name or nil
      end
      table.sort(names)
      return table.concat(names, " ")]]
    local advice = "list a new function here, or if it is harmless in lua/accel/host/sandbox.lua"
    assert.equal(REFUSED:gsub("%s+", " "):sub(2), refused, advice)
  end)

  it("leaves help, and refuses MPI", function()
    local state <close> = host.open "io os debug"
    state:sandbox()
    assert.matches("n_clusters", state:run "return require('accel.help').text(accel.learn.KMeans)")
    assert.equal(1, state:run "return accel.mpi.solo.size")
    assert.fails("sandbox does not allow this", state.run, state, "return accel.mpi.world")
  end)

  it("serves the rest of accel.h", function()
    local state <close> = host.open()
    state:sandbox()
    host.take_events()
    local total = state:run [[
      host.set_callbacks { log = true, log_level = "info" }
      return host.lend({ bytes = "\1\2", dtype = "u8", shape = { 2 } }):sum()]]
    assert.equal(3, total)
    assert.matches("info array:sum ran on cpu", host.take_events())
  end)

  with_cairo("still paints figures into memory", function()
    local state <close> = host.open()
    state:sandbox()
    assert.equal("\137PNG", state:run "return accel.plot.line({ 1, 2 }, { 3, 4 }):png():sub(1, 4)")
  end)

  it("refuses once accel is loaded, or without a library that accel needs", function()
    local late <close> = host.open()
    local poor <close> = host.open "utf8"
    late:run "require 'accel'"
    assert.fails("accel_sandbox: accel is loaded already", late.sandbox, late)
    assert.fails("accel_sandbox: accel needs the library utf8", poor.sandbox, poor)
  end)
end)

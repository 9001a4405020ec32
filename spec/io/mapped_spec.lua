local accel = require "accel"
local machine = require "spec.helpers.machine"
local process = require "spec.helpers.process"
local ranks = require "spec.helpers.ranks"

local function mapped(path) return accel.read_npy(path, { mmap = true }) end
local function is_mapped(path) return process.read("/proc/self/maps"):find(path, 1, true) ~= nil end

describe("read_npy with mmap", function()
  it("gives NumPy's arrays where they lie", function()
    for name in ("f4 f8 i4 i8 u1 fortran version3"):gmatch "%S+" do
      local path = "spec/fixtures/npy/" .. name .. ".npy"
      assert.close(accel.arange(0, 24):reshape(2, 3, 4), mapped(path), 0, name)
    end
    assert.same({ 0, 3 }, mapped("spec/fixtures/npy/empty.npy").shape)
    assert.close({ 2.5 }, mapped "spec/fixtures/npy/scalar.npy")
  end)

  it("takes no memory, lasts as long as any view, and outlives a replaced file", function()
    local folder <close> = process.folder()
    local path = folder.path .. "/a.npy"
    accel.write_npy(path, accel.arange(0, 6):reshape(2, 3), { order = "F" })
    local buffers = machine.live_buffers "cpu"
    do
      local whole = mapped(path)
      local row <close> = whole[2]
      require("accel.native").release(whole)
      assert.same({ buffers, true }, { machine.live_buffers "cpu", is_mapped(path) })
      accel.write_npy(path, { 9 })
      assert.close({ 3, 4, 5 }, row)
    end
    assert.is_false(is_mapped(path))
    assert.equal("test:0", accel.read_npy(path, { mmap = true, device = "test" }).device)
  end)

  it("refuses to be written to", function()
    local a = mapped "spec/fixtures/npy/scalar.npy"
    assert.fails("read-only", function() a[1] = 0 end)
    assert.fails("read-only", a.assign, a, 0)
    assert.fails("read-only", function() accel.dist.Normal(0, 1):rand_into(a) end)
    assert.close({ 2.5 }, a)
  end)

  it("fails each call that reads what a file has lost, and no other", function()
    local folder <close> = process.folder()
    local path = folder.path .. "/a.npy"
    accel.write_npy(path, accel.ones(400000))
    local a, start = mapped(path), process.read(path):sub(1, 1 << 16)
    folder:write("a.npy", start)
    for _, read in ipairs {
      a.sum,
      a.sum,
      a.totable,
      function() return a[#a] end,
      function() accel.write_npy(folder.path .. "/b.npy", a:slice { -9, -1 }) end,
    } do
      assert.fails(path .. " was cut short", read, a)
      assert.equal(1000, a:slice({ 1, 1000 }):sum())
    end
    assert.is_false(machine.exists(folder.path .. "/b.npy"))
  end)

  it("keeps its handler, and the host's for Ctrl-C, when a driver starts afterwards #slow", function()
    local script = [[
      local accel = require "accel"
      accel.read_npy("spec/fixtures/npy/scalar.npy", { mmap = true })
      local before = require("spec_host").signal_handlers()
      accel.devices()
      print(before == require("spec_host").signal_handlers())
    ]]
    assert.equal("true\n", process.lua({ "-e", script }).out)
  end)

  it("still outlives a lost page once MPI has started #slow", function()
    if not ranks.available then return pending "needs MPI" end
    local folder <close> = process.folder()
    local script = [[
      local accel = require "accel"
      accel.write_npy(PATH, accel.zeros(100000))
      local a = accel.read_npy(PATH, { mmap = true })
      print(accel.mpi.world.size, io.open(PATH, "w"):close())
      print(pcall(a.sum, a))
    ]]
    local result = process.lua { "-e", ("PATH = %q"):format(folder.path .. "/a.npy"), "-e", script }
    assert.matches("^1\ttrue\nfalse\t.*was cut short", result.out)
  end)

  it("leaves any other bus error to the host #slow", function()
    if machine.sanitized then return pending "the sanitizer takes the signal" end
    local script = [[
      local a = require("accel").read_npy("spec/fixtures/npy/scalar.npy", { mmap = true })
      os.execute "kill -s BUS $PPID"
      print(a[1])
    ]]
    local result = process.run { "sh", "-c", 'ulimit -c 0; exec lua5.4 -e "$0"', script }
    assert.same({ 128 + 7, "" }, { result.status, result.out })
  end)

  it("says why a file cannot be mapped", function()
    assert.fails("half.npy cannot be mapped, since its type, f2,", mapped, "spec/fixtures/npy/half.npy")
    local folder <close> = process.folder()
    accel.write_npy(folder.path .. "/big", { 1.5 }, { byte_order = "big" })
    assert.fails("its bytes must be swapped", mapped, folder.path .. "/big")
    local header = "{'descr': '<f8', 'fortran_order': False, 'shape': (1,)}"
    local odd = "\x93NUMPY\1\0" .. ("<s2d"):pack(header, 1)
    assert.fails("its elements are not aligned", mapped, folder:write("odd", odd))
    assert.fails("is cut short", mapped, folder:write("cut", odd:sub(1, -2)))
  end)
end)

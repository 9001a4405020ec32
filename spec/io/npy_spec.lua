local accel = require "accel"
local process = require "spec.helpers.process"

local function path_of(name) return "spec/fixtures/npy/" .. name .. ".npy" end

local function read(contents)
  local folder <close> = process.folder()
  return accel.read_npy(folder:write("data.npy", contents))
end

describe("read_npy", function()
  it("reads NumPy's files of each type, order and version", function()
    local types = {
      f4 = "f32",
      f8 = "f64",
      i4 = "i32",
      i8 = "i64",
      u1 = "u8",
      b1 = "bool",
      fortran = "i64",
      version3 = "i64",
    }
    for name, dtype in pairs(types) do
      local a = accel.read_npy(path_of(name))
      assert.same({ { 2, 3, 4 }, dtype }, { a.shape, a.dtype })
      for i, value in ipairs(a:reshape(-1)) do
        assert.equal(dtype == "bool" and i % 2 == 0 or dtype ~= "bool" and i - 1, value)
      end
    end
    assert.same({ 0, 3 }, accel.read_npy(path_of "empty").shape)
    assert.close({ 2.5 }, accel.read_npy(path_of "scalar"))
  end)

  it("refuses a file cut at any length", function()
    local whole = process.read(path_of "u1")
    for length = 0, #whole - 1 do
      assert.fails("data.npy ", read, whole:sub(1, length))
    end
  end)

  it("refuses what it cannot hold, and sizes that the file cannot", function()
    local whole = process.read(path_of "f8")
    assert.fails('holds "<f2"; accel reads float32', accel.read_npy, path_of "half")
    assert.fails(
      "is cut short: it has 192 of its",
      read,
      (whole:gsub("%(2, 3, 4%), }         ", "(2, 3, 4000000000), }"))
    )
    assert.fails('unknown option "mmap"', accel.read_npy, path_of "f8", { mmap = true })
    assert.fails("is not a .npy file", read, "a,b\n1,2\n")
  end)
end)

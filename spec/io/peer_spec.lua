-- NumPy and the safetensors package read our files. ACCEL_TEST_PYTHON names a Python with both.
local accel = require "accel"
local process = require "spec.helpers.process"
local samples = require "spec.io.samples"
local writer = require "accel.io.zip.writer"

local python = os.getenv "ACCEL_TEST_PYTHON"
local with_python = python and it or pending

local function check(name, folder)
  local result = process.run({ python, "spec/io/peer.py", name, folder }, { LD_PRELOAD = "" })
  assert.same({ 0, "" }, { result.status, result.err })
end

-- A view with gaps and a reversed axis, in each type.
local function arrays()
  local made = {}
  for _, dtype in ipairs(samples.DTYPES) do
    local values = {}
    for i = 0, 23 do
      values[i + 1] = dtype:find "^c" and { i, -2 * i } or i
    end
    local a = accel.array(values, { dtype = dtype }):reshape { 2, 3, 4 }
    made[dtype] = a:slice({}, { [3] = -1 }, { [3] = 2 })
  end
  return made
end

describe("Python", function()
  with_python("reads our .npy files", function()
    local folder <close> = process.folder()
    for dtype, a in pairs(arrays()) do
      for _, order in ipairs { "C", "F" } do
        for _, byte_order in ipairs { "little", "big" } do
          local path = ("%s/%s-%s-%s.npy"):format(folder.path, dtype, order, byte_order)
          accel.write_npy(path, a, { order = order, byte_order = byte_order })
        end
      end
    end
    check("npy", folder.path)
  end)

  with_python("reads our .npz archives", function()
    local folder <close> = process.folder()
    local named, limits = arrays(), writer.limits
    finally(function() writer.limits = limits end)
    named["wörter"], named.count, named.empty = { "Oslo", "", "東京" }, 3, accel.zeros { 0, 2 }
    accel.write_npz(folder.path .. "/stored", named)
    accel.write_npz(folder.path .. "/deflated", named, { compress = true })
    writer.limits = { bytes = 200, members = 2 }
    accel.write_npz(folder.path .. "/zip64", named, { compress = true })
    check("npz", folder.path)
  end)

  with_python("reads our saved arrays under their keys", function()
    local folder <close> = process.folder()
    accel.save(folder.path .. "/saved", arrays())
    check("saved", folder.path)
  end)

  with_python(
    "finds the checksum and the tree as documented",
    function() check("format", "spec/fixtures/saved") end
  )
end)

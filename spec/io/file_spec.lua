local failure = require "accel.util.failure"
local file = require "accel.io.file"
local lfs = require "lfs"
local process = require "spec.helpers.process"

local replace = failure.public("replace", function(path, contents, problem)
  file.replace(path, function(handle)
    file.write(handle, path, contents)
    if problem then error(problem) end
  end)
end)

local function names_in(folder)
  local names = {}
  for name in lfs.dir(folder.path) do
    if name ~= "." and name ~= ".." then table.insert(names, name) end
  end
  table.sort(names)
  return names
end

describe("file.replace", function()
  it("makes a file, replaces it, and keeps its permissions", function()
    local folder <close> = process.folder()
    local name = ("n"):rep(255)
    local path = folder.path .. "/" .. name
    replace(path, "first, and longer")
    process.run { "chmod", "640", path }
    replace(path, "second")
    assert.equal("second", process.read(path))
    assert.equal("rw-r-----", lfs.attributes(path, "permissions"))
    assert.same({ name }, names_in(folder))
  end)

  it("writes through symbolic links, also to a file that is not there yet", function()
    local folder <close> = process.folder()
    assert(lfs.link("second", folder.path .. "/first", true))
    assert(lfs.link(folder.path .. "/real", folder.path .. "/second", true))
    for _, contents in ipairs { "new", "again" } do
      replace(folder.path .. "/first", contents)
      assert.equal(contents, process.read(folder.path .. "/real"))
      assert.equal("link", lfs.symlinkattributes(folder.path .. "/first", "mode"))
    end
    assert(lfs.link("loop", folder.path .. "/loop", true))
    assert.fails("symbolic links", replace, folder.path .. "/loop", "")
  end)

  it("leaves the old file, and nothing else, after an error", function()
    local folder <close> = process.folder()
    local path = folder:write("data", "old")
    assert.fails("gave up", replace, path, "new", "gave up")
    assert.same({ "old", { "data" } }, { process.read(path), names_in(folder) })
  end)

  it("leaves the old file when the disk takes no more", function()
    local folder <close> = process.folder()
    local path = folder:write("data", "old")
    for _, bytes in ipairs { 2000, 200000 } do -- within the handle's buffer, and past it
      local code = ([[local file = require "accel.io.file"
        print(pcall(file.replace, %q, function(h) file.write(h, "data", ("x"):rep(%d)) end))]]):format(
        path,
        bytes
      )
      local result =
        process.run { "sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec lua5.4 -e "$0"', code }
      assert.matches("^false\tcannot write .*data: File too large", result.out)
      assert.same({ "old", { "data" } }, { process.read(path), names_in(folder) })
    end
  end)

  it("writes straight to standard output, in order, be it a pipe or a file", function()
    local folder <close> = process.folder()
    local code = [[io.write "a"
      require("accel.io.file").replace("/dev/stdout", function(handle) handle:write "b" end)
      io.write "c"]]
    assert.equal("abc", process.succeed(code).out)
    process.run { "sh", "-c", 'lua5.4 -e "$0" >"$1"', code, folder.path .. "/out" }
    assert.equal("abc", process.read(folder.path .. "/out"))
  end)

  it("names the path and the cause", function()
    local folder <close> = process.folder()
    assert.fails("cannot write " .. folder.path .. ": Is a directory", replace, folder.path, "")
    assert.fails("/no/file: No such file or directory", replace, folder.path .. "/no/file", "")
    assert.fails("No such file or directory", replace, "", "")
    assert.fails("path must be the name of a file, got 3", replace, 3, "")
  end)
end)

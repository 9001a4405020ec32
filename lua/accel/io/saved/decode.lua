--- Turns the tree and the tensors of a file back into a value, and trusts neither.
local array = require "accel.array"
local classes = require "accel.io.saved.classes"
local complex = require "accel.array.complex"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local native = require "accel.native"
local stream = require "accel.io.stream"
local text = require "accel.util.text"
local view = require "accel.array.view"

--- In nodes, of which a level of the deepest value that can be saved takes up to four.
local DEEPEST <const> = 410

local IN_PROGRESS <const> = {}

---@class accel.Decoder
---@field name string
---@field device string
---@field tensors table<string, accel.Tensor> those not yet used, with their values as vectors
---@field shared table
---@field decoded table<integer, any> the shared values met so far
---@field depth integer
local Decoder = {}
Decoder.__index = Decoder

---@param holds any
---@param format string
---@param ... any
function Decoder:expect(holds, format, ...)
  if not holds then stream.raise_damaged(self.name, format, ...) end
end

--- Each serves once, so a small file cannot ask for copies without end.
---@param name any
---@param vector_of string? the encoding, if it must be a vector
---@return accel.Array values, integer[] shape
function Decoder:take(name, vector_of)
  local tensor, shown = self.tensors[name], text.show(name)
  self:expect(tensor, "the tensor %s is missing, or is used twice", shown)
  local fits = not vector_of or (tensor.encoding == vector_of and #tensor.shape == 1)
  self:expect(fits, "the tensor %s has the wrong type or shape", shown)
  self.tensors[name] = nil
  return tensor.values, tensor.shape
end

---@param values accel.Array
---@param shape integer[]
---@return accel.Array
function Decoder:place(values, shape)
  self:expect(#shape >= 1 and #shape <= 8, "an array has %d axes", #shape)
  local shaped <close> = stream.within(self.name, view.reshape, values, shape)
  return array.to(shaped, self.device)
end

---@param hex any
---@return string
function Decoder:unhex(hex)
  self:expect(type(hex) == "string" and #hex % 2 == 0 and not hex:find "%X", "it has bad hex")
  return (hex:gsub("..", function(digits) return string.char(tonumber(digits, 16)) end))
end

---@param node any
---@return table
function Decoder:table(node)
  local value = self:value(node)
  self:expect(type(value) == "table" and not getmetatable(value), "a table is missing")
  return value
end

--- By a node's type. Each takes the decoder and the node.
local readers = {}

---@param self accel.Decoder
---@param node table
---@return number
function readers.float(self, node)
  local bytes = self:unhex(node.hex)
  self:expect(#bytes == 8, "a float has %d bytes", #bytes)
  return (string.unpack(">d", bytes))
end

---@param self accel.Decoder
---@param node table
---@return string
function readers.bytes(self, node) return self:unhex(node.hex) end

---@param self accel.Decoder
---@param node table
---@return string
function readers.string(self, node)
  local bytes <close> = self:take(node.tensor, "u1")
  return native.read_bytes(bytes)
end

---@param self accel.Decoder
---@param node table
---@return accel.Complex
function readers.complex(self, node)
  local re, im = self:value(node.re), self:value(node.im)
  self:expect(math.type(re) and math.type(im), "a complex number lacks a part")
  return complex.new(re, im)
end

---@param self accel.Decoder
---@param node table
---@return accel.Array
function readers.array(self, node)
  local values <close>, shape = self:take(node.tensor)
  return self:place(values, shape)
end

---@param self accel.Decoder
---@param node table
---@return accel.Array
function readers.complex_array(self, node)
  local parts <close>, shape = self:take(node.tensor)
  self:expect(parts.dtype == "f64" and table.remove(shape) == 2, "a c128 array lacks a part")
  local values <close> = native.view(parts, 0, { #parts // 2 }, { 1 }, "c128")
  return self:place(values, shape)
end

---@param self accel.Decoder
---@param node table
---@return any[]
function readers.list(self, node)
  local values <close> = self:take(node.tensor)
  return native.to_table(values)
end

---@param self accel.Decoder
---@param node table
---@return string[]
function readers.strings(self, node)
  local ends <close> = self:take(node.ends, "i8")
  local bytes, list, reached = readers.string(self, node), native.to_table(ends), 0
  for i, last in ipairs(list) do
    self:expect(last >= reached and last <= #bytes, "a string lies outside its tensor")
    list[i], reached = bytes:sub(reached + 1, last), last
  end
  return list
end

---@param self accel.Decoder
---@param node table
---@return table
function readers.table(self, node)
  local keys, values, map = self:table(node.keys), self:table(node.values), {}
  self:expect(#keys == #values, "a table has %d keys for %d values", #keys, #values)
  for i, key in ipairs(keys) do
    local is_plain = type(key) ~= "table" and type(key) ~= "userdata" and key == key
    self:expect(is_plain and map[key] == nil, "a table has a bad or repeated key")
    map[key] = values[i]
  end
  return map
end

---@param self accel.Decoder
---@param node table
---@return any
function readers.shared(self, node)
  local index = node.index
  self:expect(math.type(index) == "integer", "a shared value has no index")
  self:expect(not rawequal(self.decoded[index], IN_PROGRESS), "a value contains itself")
  if self.decoded[index] == nil then
    self.decoded[index] = IN_PROGRESS
    self.decoded[index] = self:value(self.shared[index])
  end
  return self.decoded[index]
end

---@param self accel.Decoder
---@param node table
---@return any
function readers.object(self, node)
  local revision = is.integer(1).accept(node.revision)
  self:expect(type(node.class) == "string" and revision, "an object lacks a class or a revision")
  local class = classes.named(node.class)
  if not class or revision > classes.revision(class) then
    local problem = "%s holds a %s of revision %d, which accel %s does not know; upgrade accel"
    failure.raise(problem, self.name, text.show(node.class), revision, native.version)
  end
  ---@cast class accel.SavedClass
  local fields = self:table(node.fields)
  return stream.within(("%s holds a damaged %s"):format(self.name, class.name), function()
    for step = revision, classes.revision(class) - 1 do
      class.upgrades[step](fields)
    end
    return class.restore(fields)
  end)
end

---@param node any
---@return any
function Decoder:value(node)
  self:expect(node ~= nil, "a value is missing")
  if not is.plain_table(node) then return node end
  self.depth = self.depth + 1
  self:expect(self.depth <= DEEPEST, "it is nested too deep")
  local value = {}
  if node[1] == nil and next(node) ~= nil then
    local read = readers[node.type]
    if not read then self:expect(false, "it has a value of type %s", text.show(node.type)) end
    value = read(self, node)
  end
  for i, item in ipairs(node) do
    value[i] = self:value(item)
  end
  self.depth = self.depth - 1
  return value
end

---@param tree any
---@param tensors table<string, accel.Tensor>
---@param name string
---@param device string
---@return any
return function(tree, tensors, name, device)
  local decoder = setmetatable(
    { name = name, device = device, tensors = tensors, decoded = {}, depth = 0 },
    Decoder
  )
  decoder:expect(type(tree) == "table" and type(tree.shared) == "table", "its value is missing")
  decoder.shared = tree.shared
  local value = decoder:value(tree.value)
  decoder:expect(next(tensors) == nil, "nothing uses the tensor %s", text.show((next(tensors))))
  return value
end

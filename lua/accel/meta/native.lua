---@meta accel.native
--- The types of the C module in bindings/. Its functions raise accel.Failure tables.

---@class accel.DeviceDetails: accel.Device
---@field has_f64 boolean
---@field is_accelerator boolean false for the CPU, also when it poses as an OpenCL device
---@field live_bytes integer
---@field live_buffers integer
---@field allocations integer since the last set_fault
---@field launches integer since the last set_fault

---@class accel.Native
---@field version string
---@field ops table<string, function> the operations declared in native/ops
---@field declarations fun(): table[]
---@field failure_metatable table
---@field array_metatable table
---@field complex_metatable table
---@field array_methods table<string, function>
---@field now fun(): number seconds on a steady clock
---@field entropy fun(): integer
---@field set_trace fun(sink: fun(lines: string)?)
---@field is_array fun(value: any): boolean
---@field empty fun(shape: integer[], dtype: accel.Dtype, device: string): accel.Array
---@field view fun(a: accel.Array, at: integer, shape: integer[], strides: integer[], as: string?): accel.Array
---@field layout fun(a: accel.Array): integer, integer[], boolean offset, strides, contiguous
---@field storage fun(a: accel.Array): lightuserdata, integer the buffer's identity and version
---@field copy_to fun(a: accel.Array, device: string): accel.Array
---@field release fun(a: accel.Array)
---@field read_bytes fun(a: accel.Array): string
---@field write_bytes fun(a: accel.Array, offset: integer, bytes: string)
---@field from_table fun(values: table, name: string, dtype: accel.Dtype?): accel.Array, integer, integer
---@field to_table fun(a: accel.Array): table
---@field device fun(name: string): accel.DeviceDetails
---@field synchronize fun(device: string)
---@field set_fault fun(device: string, kind: "allocation"|"launch", first: integer?, last: integer?)
---@field set_threads fun(threads: integer)
---@field set_isa fun(name: string)
---@field cpu_settings fun(): { threads: integer, isa: string, isas: string[], blas_advice: string? }
local native = {}

return native

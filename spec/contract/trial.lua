-- Puts any estimator through everything that its definition offers.
local accel = require "accel"
local definitions = require("accel.learn.estimator").definitions
local subjects = require "spec.contract.subjects"
local text = require "accel.util.text"

local trial = {}

function trial.data(rows, dtype, columns)
  return (
    accel.learn.datasets.make_blobs {
      n_samples = rows,
      n_features = columns or 3,
      centers = 4,
      cluster_std = 2,
      random_state = rows,
      dtype = dtype,
    }
  )
end

-- Calls visit(subject) inside a describe for each estimator and set of parameters.
function trial.each(describe, visit)
  for _, name in ipairs(text.sorted_keys(accel.learn and definitions)) do
    for index, parameters in ipairs(assert(subjects[name], name .. " is missing from subjects.lua")) do
      local definition = definitions[name]
      local subject =
        { name = name, definition = definition, methods = text.sorted_keys(definition.methods) }
      function subject.new(changes) return accel.learn[name](parameters):set_params(changes) end
      describe(("%s (%d)"):format(name, index), function() visit(subject) end)
    end
  end
end

-- The public fitted attributes, then each method's results on `queries`, as one list.
function trial.outcome(subject, model, queries)
  local outcome = {}
  for _, field in ipairs(text.sorted_keys(model)) do
    if field:sub(-1) == "_" then table.insert(outcome, model[field]) end
  end
  for _, method in ipairs(subject.methods) do
    table.insert(outcome, { model[method](model, queries) })
  end
  return outcome
end

function trial.each_array(value, visit)
  if accel.is_array(value) then return visit(value) end
  for _, item in ipairs(type(value) == "table" and value or {}) do
    trial.each_array(item, visit)
  end
end

return trial

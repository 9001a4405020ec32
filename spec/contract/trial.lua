-- Puts any estimator through everything that its definition offers.
local accel = require "accel"
local definitions = require("accel.learn.estimator").definitions
local lfs = require "lfs"
local text = require "accel.util.text"

local trial = {}

-- Each file of subjects/ gives, for each estimator of a family, the parameters to try it with, and
-- whether BLAS makes its answers, whose rounding depends on the size of a batch.
local subjects = {}
for file in lfs.dir "spec/contract/subjects" do
  local family = file:match "^(.*)%.lua$"
  for name, subject in pairs(family and require("spec.contract.subjects." .. family) or {}) do
    subjects[name] = subject
  end
end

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

-- A plain list, so that making it uses no device.
local function targets_for(definition, X)
  local is_record = type(X) == "table" and not getmetatable(X) and X[1] == nil and next(X)
  local y = {}
  for row = 1, is_record and #X[next(X)] or #X do
    y[row] = definition.classifier and row % 3 * 10 or math.sin(row)
  end
  return y
end

-- Calls visit(subject) inside a describe for each estimator and set of parameters.
function trial.each(describe, visit)
  text.sorted_keys(accel.learn) -- loads every family
  for _, name in ipairs(text.sorted_keys(definitions)) do
    for index, parameters in ipairs(assert(subjects[name], name .. " is missing from subjects/")) do
      local definition = definitions[name]
      local subject =
        { name = name, definition = definition, methods = {}, uses_blas = subjects[name].uses_blas }
      for _, method in ipairs(text.sorted_keys(definition.methods)) do
        if method ~= "inverse_transform" then table.insert(subject.methods, method) end
      end
      function subject.new(changes) return accel.learn[name](parameters):set_params(changes) end
      -- A method by name, which for a supervised estimator makes up any y that is left out.
      function subject.method(method)
        local own = getmetatable(subject.new()).__index[method]
        local needs_y = definition.supervised
          and (method == "fit" or definition.methods[method].takes_target)
        if not needs_y then return own end
        return function(model, X, y, options)
          return own(model, X, y or targets_for(definition, X), options)
        end
      end
      subject.fit = subject.method "fit"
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
    table.insert(outcome, { subject.method(method)(model, queries) })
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

-- An estimator that holds others is saved by its declaration alone.
local accel = require "accel"
local array = require "accel.array"
local estimator = require "accel.learn.estimator"
local is = require "accel.util.constraints"
local samples = require "spec.io.samples"

local Chain = estimator.define {
  name = "Chain",
  family = "spec",
  parameters = { steps = { is.list_of(estimator.model), default = {} } },
  fit = {
    work = function() return 1 end,
    run = function(parameters, X)
      local steps = {}
      for i, step in ipairs(parameters.steps) do
        steps[i] = accel.loads(accel.dumps(step)):fit(X)
        X = steps[i]:transform(X)
      end
      return { steps_ = steps }
    end,
  },
  state = { steps_ = { is.list_of(estimator.fitted_model) } },
  work_per_row = function() return 1 end,
  methods = {
    transform = {
      run = function(model, X)
        for _, step in ipairs(model.steps_) do
          X = step:transform(X)
        end
        return array.copy(X)
      end,
    },
  },
}
estimator.definitions.Chain = nil -- it is no subject of the contract suite

describe("a nested estimator", function()
  local X = accel.learn.datasets.make_blobs { n_samples = 30, random_state = 0 }
  local function step(k)
    return accel.learn.KMeans { n_clusters = k, random_state = 0, device = "test" }
  end
  local function chain()
    local inner = Chain { steps = { step(2) } }
    return Chain({ steps = { step(3), inner } }):fit(X)
  end

  it("is saved with all that it holds, and no device", function()
    local loaded = accel.loads(accel.dumps(chain()))
    assert.close(chain():transform(X), loaded:transform(X))
    assert.equal(accel.none, loaded.steps[2].steps[1].device)
  end)

  it("is checked at every level", function()
    local model = chain()
    local json, data = samples.split(accel.dumps(model))
    local damaged = samples.seal(json, ("\255"):rep(#data))
    assert.fails("holds a damaged learn.KMeans: cluster_centers_ has NaN", accel.loads, damaged)
    model.steps_[2].steps_[1] = step(2)
    assert.fails("value.fit.steps_[2] cannot be saved: steps_ must be", accel.dumps, model)
  end)
end)

-- Times predict_one: one_row.lua MODEL FOLDER CALLS REPEATS. Prints the best time for that many
-- calls, and leaves the answer for each row of queries.npy in accel.npy.
local accel = require "accel"
local native = require "accel.native"

local name, folder, calls, repeats = ...
local learn = accel.learn

local function logistic() return learn.LogisticRegression { tol = 1e-8, max_iter = 1000 } end

local makers = {
  ridge = learn.Ridge,
  logistic = logistic,
  forest = function() return learn.RandomForestClassifier { random_state = 0 } end,
  pipeline = function() return learn.Pipeline { learn.StandardScaler(), logistic() } end,
}

local function read(stem) return accel.read_npy(("%s/%s.npy"):format(folder, stem)) end

local model, rows, answers = makers[name]():fit(read "x", read "y"), read("queries"):totable(), {}

local best = math.huge
for _ = 1, tonumber(repeats) do
  local start = native.now()
  for _ = 1, tonumber(calls) // #rows do
    for i = 1, #rows do
      answers[i] = model:predict_one(rows[i])
    end
  end
  best = math.min(best, native.now() - start)
end

accel.write_npy(folder .. "/accel.npy", answers)
print(best)

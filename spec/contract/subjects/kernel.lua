-- The largest sets of points are cut short, since the work grows with their square.
local function at_most(rows)
  return function(X) return #X > rows and X:slice { 1, rows } or X end
end

-- Devices agree only at the optimum, since rounding decides the way there.
return {
  KernelRidge = { { kernel = "rbf", alpha = 3 }, prepare = at_most(700) },
  SVC = {
    { gamma = 0.5, tol = 1e-13, probability = true, random_state = 0 },
    prepare = at_most(400),
    unsteady = "n_iter_",
    most_faults = 16,
  },
  SVR = { { gamma = 0.5, tol = 1e-13 }, prepare = at_most(1100), unsteady = "n_iter_" },
}

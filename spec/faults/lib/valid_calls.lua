-- Valid calls of every public function and method. They come from the examples of the help entries,
-- which scripts/reference holds to the API, and from the contract's subjects.
local accel = require "accel"
local arguments = require "spec.faults.lib.arguments"
local article = require "accel.help.article"
local catalog = require "accel.help.catalog"
local examples = require "scripts.lib.reference.examples"
local failure = require "accel.util.failure"
local probe = require "scripts.lib.reference.probe"
local text = require "accel.util.text"
local trial = require "spec.contract.trial"
local values = require "accel.help.values"

local known =
  catalog.new(catalog.sources(), function(topic) return require("accel.help.derived." .. topic) end)

local valid_calls = { known = known }

-- Examples change settings, and so may any call of the topic "runtime".
function valid_calls.restore_settings()
  accel.uninstall()
  accel.set_threads(1)
  accel.set_progress(false)
  accel.set_memory_limit("cpu", 1 << 27)
  accel.set_memory_limit("test", 1 << 27)
end

local function succeeds(callee, given)
  return (pcall(callee, table.unpack(arguments.copy(given), 1, given.n)))
end

-- `options` are the rows of its help, and `options_at` their place among the arguments.
local function new_call(subject, callee, given)
  local signature = subject.entry.signatures[1]
  local position, has_options = probe.position(signature)
  if subject.owner and signature:find "^plot%." then position = position + 1 end
  if subject.name == "transit.fit" then -- more turns of its loops would only repeat the same allocations
    given[position] = { generations = 3, steps = 16, walkers = 8, random_state = 0 }
  end
  return {
    name = subject.name,
    topic = (subject.owner or subject.entry).topic,
    callee = callee,
    arguments = given,
    is_method = subject.name:find ":" ~= nil,
    is_slow = subject.name:find "^StudentizedRange:" and given[2] == nil, -- its moments are triple integrals
    runs_function = signature:find("(fn, ...)", 1, true) ~= nil,
    options = has_options and article.options(known, subject) or {},
    options_at = position,
    last_position = has_options and position or position - 1,
  }
end

local function with_receiver(given, receiver)
  return table.move(given, 2, given.n, 2, { receiver, n = math.max(given.n, 1) })
end

-- For each estimator, a list of fitted models with the arguments of their fits.
local function contract_fits()
  local fits = {}
  trial.each(function(_, body) body() end, function(subject)
    local X, y = subject.data(12), nil
    if subject.definition.supervised or subject.supervised then
      y = {}
      for row = 1, #X do
        y[row] = subject.definition.classifier and row % 3 * 10 or math.sin(row)
      end
    end
    fits[subject.name] = fits[subject.name] or {}
    table.insert(fits[subject.name], { model = subject.new():fit(X, y), X = X, y = y })
  end)
  return fits
end

-- What a method of a fitted model might take.
local function guesses_from_fit(fit, subject)
  local model, signature = fit.model, subject.entry.signatures[1]
  if signature:find "inverse" then
    return { table.pack(model, select(2, pcall(model.transform, model, fit.X))) }
  end
  if signature:find "%(row" then return { table.pack(model, fit.X[1]:totable()) } end
  if signature:find "%(changes" then return { table.pack(model, model:get_params()) } end
  if signature:find "%(X, y" then return { table.pack(model, fit.X, fit.y) } end
  return { signature:find "%(X" and table.pack(model, fit.X) or nil }
end

-- The same for a distribution, whose points are its own draws.
local function guesses_from_draws(law, subject)
  local takes_points = subject.entry.signatures[1]:find "variate:.*%(x" or subject.name:find ":rand_into"
  return { takes_points and table.pack(law, law:rand(3, { rng = 1 })) or nil }
end

-- The shared examples are of the one transit model that takes none.
local function with_limb_darkening(given)
  local changed = arguments.copy(given)
  for i = 2, given.n do
    if type(changed[i]) == "table" and changed[i].k then changed[i].ldc = { 0.4, 0.2 } end
  end
  return changed
end

-- The first guess that works, or else the last, which is the example's own call.
local function method_call(subject, instance, guesses, example)
  local method = instance[subject.name:match ":(.*)"]
  for _, call in ipairs(example.calls) do
    local given = call.arguments
    if subject.entry.name:find "^plot%." then
      given = table.pack(instance, table.unpack(given, 1, given.n))
    elseif subject.entry.name:find "^accel%." then
      local a = accel.array(tonumber(given[1]) and { given[1] } or given[1])
      table.insert(guesses, with_receiver(given, a))
      given = with_receiver(given, a:astype "i64")
    elseif values.class_name(given[1]) ~= values.class_name(instance) then
      given = with_receiver(given, instance)
    end
    table.insert(guesses, given)
    if subject.entry.topic == "transit" then table.insert(guesses, with_limb_darkening(given)) end
  end
  for i, given in ipairs(guesses) do
    if i == #guesses or succeeds(method, given) then return new_call(subject, method, given) end
  end
end

local function add_methods(calls, entry, runs, fits)
  local instance
  for _, value in ipairs(runs[entry].values) do
    if values.class_name(value) == entry.class then instance = value end
  end
  for method in known:methods(entry) do
    local subject = known:method(entry, method)
    local example = runs[subject.entry]
    for _, fit in ipairs(example and fits[entry.class] or {}) do
      table.insert(calls, method_call(subject, fit.model, guesses_from_fit(fit, subject), example))
    end
    if example and subject.owner and not fits[entry.class] then
      table.insert(calls, method_call(subject, instance, guesses_from_draws(instance, subject), example))
    end
  end
end

-- Indexing and operators have no entries.
local function add_operators(calls)
  local a = accel.array { { 1, 2, 3 }, { 4, 5, 6 } }
  local function add(name, callee, ...)
    local given = table.pack(...)
    local call = { name = name, topic = "arrays", callee = callee, arguments = given, options = {} }
    call.last_position, call.is_method, call.is_operator = given.n, true, true
    table.insert(calls, call)
  end
  local metatable = getmetatable(a)
  add("array:[]", metatable.__index, a, 2)
  add("array:[]=", metatable.__newindex, a, 2, { 7, 8, 9 })
  add("array:[]=", metatable.__newindex, a[1], 2, 7)
  add("array:add", metatable.__add, a, 1)
  add("array:power", metatable.__pow, a, a)
end

-- Files are made in the working folder, and no name leads out of it.
function valid_calls.gather()
  local files, calls, runs = 0, {}, {}
  function os.tmpname() -- luacheck: ignore 122
    files = files + 1
    return "file" .. files
  end
  for _, entry in ipairs(known.entries) do
    if examples.can_run(entry) and (entry.signatures[1] or entry.like[1]) then
      local run, problem = examples.run(entry)
      runs[entry] = assert(not problem, problem) and run
      for _, call in ipairs(entry.signatures[1] and run.calls or {}) do
        table.insert(calls, new_call({ entry = entry, name = entry.name }, call.callee, call.arguments))
      end
      if entry.topic == "runtime" then valid_calls.restore_settings() end
    end
  end
  local fits = contract_fits()
  for _, entry in ipairs(known.entries) do
    if entry.class and runs[entry] then add_methods(calls, entry, runs, fits) end
  end
  add_operators(calls)
  valid_calls.restore_settings()
  return calls
end

-- The public functions, and the methods of public classes, that none of `calls` is of.
function valid_calls.left_out(calls, public_names)
  local called, missing = {}, {}
  for _, call in ipairs(calls) do
    called[call.callee], called[call.name] = true, true
  end
  for name in pairs(public_names) do
    local entry = (known:exact(name) or {}).entry
    local is_function = entry and entry.signatures[1] and examples.can_run(entry)
    if not entry or is_function and not called[entry.name] then missing[name] = true end
  end
  for methods, class in pairs(failure.owners) do
    for name, method in pairs(methods) do
      local full_name = class .. ":" .. name
      local subject = known.classes[class] and known:method(known.classes[class], name)
      local is_built = not subject or examples.can_run(subject.entry)
      local is_public = type(method) == "function" and not name:find "^_"
      if is_built and is_public and not (called[method] or called[full_name]) then
        missing[full_name] = true
      end
    end
  end
  return text.sorted_keys(missing)
end

return valid_calls

-- A table of functions that only say that they were reached. "a=b" makes a another name for b.
-- They seem to come from the caller's file, as a library's own do.
return function(names)
  local library = {}
  local code = "local name = ... return function() return 'the original ' .. name end"
  local make = load(code, package.loaded.debug.getinfo(2, "S").source)
  for name, same_as in names:gmatch "([%w_]+)=?([%w_]*)" do
    library[name] = library[same_as] or make(name)
  end
  return library
end

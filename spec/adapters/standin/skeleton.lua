-- A table of functions that only say that they were reached. "a=b" makes a another name for b.
return function(names)
  local library = {}
  for name, same_as in names:gmatch "([%w_]+)=?([%w_]*)" do
    library[name] = library[same_as] or function() return "the original " .. name end
  end
  return library
end

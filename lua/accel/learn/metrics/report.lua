--- classification_report: each class's scores and their averages, as text or as a table.
local arguments = require "accel.learn.metrics.arguments"
local array = require "accel.array"
local failure = require "accel.util.failure"
local is = require "accel.util.constraints"
local labels = require "accel.learn.labels"
local reduce = require "accel.array.reduce"
local tallies = require "accel.learn.metrics.tallies"
local text = require "accel.util.text"

local SCORES = { "precision", "recall", "f-score" }
local HEADINGS = { "precision", "recall", "f1-score", "support" }

--- The list part follows HEADINGS.
---@alias accel.ScoreRow { name: string, is_accuracy: boolean?, [integer]: number }

---@param classes accel.Classes
---@param given string[]?
---@return string[]
local function row_names(classes, given)
  if given and #given ~= #classes then
    failure.raise(
      "target_names has %s, but there are %d classes",
      text.count(#given, "name"),
      #classes
    )
  end
  local names = given or labels.list(classes)
  for i, label in ipairs(names) do
    names[i] = type(label) == "string" and label or text.show(label)
  end
  return names
end

---@param on accel.Workspace
---@param wanted table
---@param counted accel.Tallies
---@return accel.ScoreRow[]
local function class_rows(on, wanted, counted)
  local columns, rows = {}, {}
  for i, score in ipairs(SCORES) do
    columns[i] = array.totable(tallies.scores(on, counted, score, wanted))
  end
  local support = array.totable(on:ready(counted.actual, on.weights and on.dtype or "i64"))
  for i, name in ipairs(row_names(counted.classes, wanted.target_names)) do
    rows[i] = { name = name, columns[1][i], columns[2][i], columns[3][i], support[i] }
  end
  return rows
end

---@param on accel.Workspace
---@param wanted table
---@param counted accel.Tallies
---@param average string
---@param support number
---@return accel.ScoreRow
local function average_row(on, wanted, counted, average, support)
  local quiet =
    { zero_division = wanted.zero_division, warn_for = average ~= "samples" and {} or nil }
  local row = { name = average .. " avg", [4] = support }
  for i, score in ipairs(SCORES) do
    row[i] = tallies.average(on, counted, score, average, quiet)
  end
  return row
end

---@param groups accel.ScoreRow[][]
---@return table
local function as_table(groups)
  local report = {}
  for _, rows in ipairs(groups) do
    for _, row in ipairs(rows) do
      if report[row.name] then
        failure.raise("two rows are named %s; rename one with target_names", text.show(row.name))
      end
      local record = {}
      for i, heading in ipairs(HEADINGS) do
        record[heading] = row[i]
      end
      report[row.name] = row.is_accuracy and row[1] or record
    end
  end
  return report
end

---@param cell string
---@return integer
local function width_of(cell) return utf8.len(cell) or #cell end

---@param name string
---@param cells string[]
---@param width integer
---@return string
local function line(name, cells, width)
  local parts = { (" "):rep(width - width_of(name)) .. name:gsub("%c", "?") .. " " }
  for i, cell in ipairs(cells) do
    parts[i + 1] = (" "):rep(9 - #cell) .. cell
  end
  return table.concat(parts, " ") .. "\n"
end

--- Laid out as scikit-learn's is.
---@param groups accel.ScoreRow[][]
---@param digits integer
---@return string
local function as_text(groups, digits)
  local width = math.max(#"weighted avg", digits)
  for _, row in ipairs(groups[1]) do
    width = math.max(width, width_of(row.name))
  end
  local lines = { line("", HEADINGS, width) }
  for _, rows in ipairs(groups) do
    lines[#lines + 1] = "\n"
    for _, row in ipairs(rows) do
      local is_whole_float = math.type(row[4]) == "float" and row[4] % 1 == 0
      local cells = { [4] = is_whole_float and text.float("%.1f", row[4]) or text.show(row[4]) }
      for i = 1, #SCORES do
        cells[i] = row.is_accuracy and i < 3 and "" or text.float("%." .. digits .. "f", row[i])
      end
      lines[#lines + 1] = line(row.name, cells, width)
    end
  end
  return table.concat(lines)
end

---@param on accel.Workspace
---@param wanted table
---@param y_true any
---@param y_pred any
---@return string|table
local function report(on, wanted, y_true, y_pred)
  local counted, is_partial = tallies.chosen(on, y_true, y_pred, wanted.labels)
  local support, averages = reduce.whole("sum", counted.actual), {}
  support = on.weights and support or math.floor(support)
  for i, average in ipairs { "micro", "macro", "weighted" } do
    averages[i] = average_row(on, wanted, counted, average, support)
  end
  if not is_partial then
    averages[1].name, averages[1].is_accuracy = "accuracy", true
  end
  if tallies.is_multilabel(y_true, y_pred) then
    local by_sample = tallies.of_marks(on, y_true, y_pred, wanted.labels, true)
    averages[4] = average_row(on, wanted, by_sample, "samples", support)
  end
  local groups = { class_rows(on, wanted, counted), averages }
  return wanted.output_dict and as_table(groups) or as_text(groups, wanted.digits)
end

---@type table<string, accel.Metric>
return {
  classification_report = {
    { "y_true", arguments.targets },
    { "y_pred", arguments.targets },
    options = {
      labels = arguments.label_list,
      target_names = { is.list_of(is.string) },
      sample_weight = arguments.sample_weight,
      digits = { is.integer(0, 99), default = 2 },
      output_dict = { is.boolean, default = false },
      zero_division = tallies.zero_division,
    },
    run = report,
  },
}

description: Turns the values of a column into columns.
guide: |
  Rows are grouped by every source column that is not the pivot column, a value column or excluded. A cell without
  rows is NULL, or 0 for `count`, as in both warehouses' PIVOT. `default_on_null` replaces only NULL.

  With one entry in `values`, a column is named after its pivot value. With several it is named `VALUE_NAME`, entry by
  entry. The value is put in lower case, each run of characters other than letters and digits becomes `_` (none at the
  ends), and a leading digit gets `_` before it: `2025 Q1` gives `_2025_q1`. NULL gives `_null`. Values that give the
  same name, or none, fail the node before anything changes; a mapping under `in` names them by hand.

  Values that are found in the data or by a query are sorted, NULL last. They are looked up on each run, so a new
  value adds a column. A pivot that keeps rows also keeps the column of a value that has left the data. It does
  drop a column that it no longer groups by and, where all its values were listed, that of a value taken off the list.
  In a view, the columns are those of the last run.
keep_columns: true
columns: "{{ pivot_steady_columns(node) }}"
passes_through: >
  column_name not in ([node.pivot_column] + node.values | map(attribute='column') | list + node.exclude)
  | map('lower') | map('trim', '"') | list
options:
  pivot_column: {type: string, required: true, description: The column whose values become columns.}
  values:
    type: list
    required: true
    description: What goes into the cells.
    items:
      type: mapping
      options:
        column: {type: string, required: true, description: The column to aggregate.}
        aggregate: {type: string, required: true, choices: [avg, count, max, min, sum], description: How the rows of a cell are combined.}
        name: {type: string, description: "The end of the columns' names, when there are several entries. By default it is `column`."}
        in:
          description: Overrides the node's `in` for this entry.
          one_of: &values
            - query
            - {type: mapping, keys: value, values: string}
            - {type: list, items: value}
  in:
    description: The pivot values, as a list, a mapping of value to column name, or a SELECT that gives them. By default, every value in the data.
    one_of: *values
  exclude: {type: list, items: string, default: [], description: Source columns to leave out.}
  default_on_null: {type: sql, description: What an empty cell holds instead of NULL.}
  max_columns: {type: integer, minimum: 1, default: 1000, description: The most columns of values. More are refused before anything is built.}
validate: |
  {% set names = {} %}
  {% for entry in node.values %}
    {% set name = (entry.name or entry.column) | lower %}
    {% if name in names and entry.in is none and names[name].in is none %}
      {% do purlin.reject('values.' ~ loop.index0, "two entries of 'values' are named '" ~ name ~ "'", "give each its own 'name'") %}
    {% endif %}
    {% do names.update({name: entry}) %}
    {% if entry.in in ([], {}) %}
      {% do purlin.reject('values.' ~ loop.index0 ~ '.in', "'in' has no values", 'list some, or leave it out') %}
    {% endif %}
  {% endfor %}
  {% if node.in in ([], {}) %}
    {% do purlin.reject('in', "'in' has no values", 'list some, or leave it out to take every value in the data') %}
  {% endif %}
example:
  files:
    seeds/monthly_sales.csv: |
      empid,month,amount
      1,Jan,10
      1,Jan,5
      1,Feb,7
      2,Feb,3
    nodes/sales_by_month.yml: |
      type: pivot
      from: ref('monthly_sales')
      pivot_column: month
      values: {column: amount, aggregate: sum}
      default_on_null: 0
  query: select * from sales_by_month order by empid
  result: |
    empid | feb | jan
    1 | 7 | 15
    2 | 3 | 0

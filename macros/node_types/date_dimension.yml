description: A calendar with one row for each day.
guide: |
  It reads nothing, and `derived` sees the columns below. Its table is merged on `date_key`, so a start date that
  moves never removes a day. Where there is a ledger, a `zero_key` that changes or goes takes its old row with it.
  "Today" is the date in UTC, and no column depends on the connection's time zone or first day of the week.

  | column | holds |
  |---|---|
  | `date_key` | the integer YYYYMMDD |
  | `date_day` | the date, under the name that `date_column` gives |
  | `year`, `quarter`, `month`, `day_of_month`, `day_of_year` | numbers, from 1 |
  | `day_of_week` | 1 for Monday to 7 for Sunday |
  | `month_name`, `day_name` | full English names |
  | `iso_week`, `iso_year` | the ISO 8601 week, and the year that it belongs to |
  | `is_weekday`, `is_weekend` | the weekend is Saturday and Sunday |
  | `fiscal_year`, `fiscal_quarter`, `fiscal_month` | with `fiscal_year_start_month`; a fiscal year is named for the year it ends in |
  | `is_holiday`, `holiday_name` | with `holidays`; the names of two on one day are sorted and joined by `, ` |
from: false
truncate_before: false
business_key: date_key
load_with:
  own_rows: "{{ purlin.name('date_key') ~ ' = ' ~ (calendar_zero(node).key or 0) if node.zero_key else '' }}"
options:
  start_date: {type: sql, description: "The first day, as a date or a SQL expression. By default it is 730 days before today."}
  days: {type: integer, minimum: 1, maximum: 3652059, description: "How many days there are. Without this or `end_date`, 1,461."}
  end_date: {type: sql, description: "The last day, as a date or a SQL expression."}
  date_column: {type: string, default: date_day, description: The name of the date's column.}
  fiscal_year_start_month: {type: integer, minimum: 1, maximum: 12, description: The month in which the fiscal year starts.}
  holidays:
    description: A mapping of date to name, or a `ref`, `source` or SELECT with the columns `holiday_date` and `holiday_name`.
    one_of:
      - query
      - {type: mapping, keys: date, values: {type: list, items: string}}
  zero_key:
    description: Adds a row for facts that have no date. It has `key` in `date_key`, `string` in text columns, `date` in date columns and NULL in the rest.
    one_of:
      - boolean
      - type: mapping
        options:
          key: {type: integer, description: "The row's `date_key`. By default 0."}
          string: {type: string, description: "Its text. By default `UNKNOWN`."}
          date: {type: date, day_first: true, description: "Its date, as YYYY-MM-DD or DD-MM-YYYY. By default 1900-01-01."}
validate: |
  {% if node.days is not none and node.end_date is not none %}
    {% do purlin.reject('end_date', "'days' and 'end_date' cannot both be given", 'keep one of the two') %}
  {% endif %}
  {% do calendar_range(node) %}
  {% if node.date_column.strip('"') | lower in calendar_columns(node, '') %}
    {% do purlin.reject('date_column', "the calendar already has a column '" ~ node.date_column ~ "'", 'choose another name') %}
  {% endif %}
example:
  files:
    nodes/dim_date.yml: |
      type: date_dimension
      start_date: 2024-12-30
      days: 3
      fiscal_year_start_month: 7
      holidays:
        2025-01-01: New Year's Day
      zero_key: true
  query: select date_key, date_day, day_name, iso_week, fiscal_year, holiday_name from dim_date order by date_key
  result: |
    date_key | date_day | day_name | iso_week | fiscal_year | holiday_name
    0 | 1900-01-01 | UNKNOWN | NULL | NULL | UNKNOWN
    20241230 | 2024-12-30 | Monday | 1 | 2025 | NULL
    20241231 | 2024-12-31 | Tuesday | 1 | 2025 | NULL
    20250101 | 2025-01-01 | Wednesday | 1 | 2025 | New Year's Day

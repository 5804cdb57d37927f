{# What date_dimension is made of. Nothing here may depend on the session's time zone or first day of the week. #}

{% macro calendar_date(day) %}{{ return('cast(' ~ adapter.quote_text(day) ~ ' as date)') }}{% endmacro %}

{# The date that an option spells, or none if it is SQL. #}
{% macro calendar_written_date(node, key) %}
  {% set parts = (node[key] or '').strip("'").split('-') %}
  {% set in_digits = parts | length == 3 and parts[0].isdecimal() and parts[1].isdecimal() and parts[2].isdecimal() %}
  {# Any other spelling of a date would be taken for arithmetic or for a column. #}
  {% set spelt_otherwise = modules.re.fullmatch('[0-9./]+|([0-9]{1,2}[ -][A-Za-z]+|[A-Za-z]+ [0-9]{1,2}),?[ -][0-9]{4}', node[key] or '') %}
  {% if not in_digits and not spelt_otherwise %}{{ return(none) }}{% endif %}
  {% set year, month, day = parts | map('int') if in_digits else (0, 0, 0) %}
  {% if parts[0] | length == 4 and year >= 1 and 1 <= month <= 12 and 1 <= day <= 31 %}
    {% set date = modules.datetime.date(year, month, 1) + modules.datetime.timedelta(days=day - 1) %}
    {% if date.month == month %}{{ return(date) }}{% endif %}
  {% endif %}
  {% do purlin.reject(key, "'" ~ node[key] ~ "' is not a date", 'write it as YYYY-MM-DD') %}
  {{ return(none) }}
{% endmacro %}

{# The first day as SQL, and either the number of days or, where only the warehouse knows it, the last day. #}
{% macro calendar_range(node) %}
  {% set start, end = calendar_written_date(node, 'start_date'), calendar_written_date(node, 'end_date') %}
  {% set first = calendar_date(start) if start else 'cast((' ~ (node.start_date or calendar_today() ~ ' - 730') ~ ') as date)' %}
  {% if node.end_date is none %}
    {{ return({'first': first, 'last': none, 'count': node.days or 1461}) }}
  {% elif not (start and end) %}
    {{ return({'first': first, 'last': calendar_date(end) if end else 'cast((' ~ node.end_date ~ ') as date)', 'count': none}) }}
  {% elif end < start %}
    {% do purlin.reject('end_date', "'end_date' is before 'start_date'", 'swap the two') %}
  {% endif %}
  {{ return({'first': first, 'last': none, 'count': (end - start).days + 1}) }}
{% endmacro %}

{% macro calendar_today() %}{{ return(adapter.dispatch('calendar_today', 'dbt')()) }}{% endmacro %}
{% macro default__calendar_today() %}cast(convert_timezone('UTC', current_timestamp()) as date){% endmacro %}
{% macro duckdb__calendar_today() %}cast(timezone('UTC', current_timestamp) as date){% endmacro %}

{# A SELECT of the_day, from first on: count of them, or if that is none, up to last. #}
{% macro calendar_days(first, last, count) %}{{ return(adapter.dispatch('calendar_days', 'dbt')(first, last, count)) }}{% endmacro %}

{# GENERATOR takes only a constant, so a span that is not known yet is cut from enough thousands for any two dates. #}
{% macro default__calendar_days(first, last, count) -%}
{%- if count is not none -%}
select cast(dateadd(day, steps.step, bounds.first_day) as date) as the_day
from (select {{ first }} as first_day) as bounds
cross join {{ calendar_steps(count) }} as steps
{%- else -%}
select cast(dateadd(day, thousands.step * 1000 + ones.step, bounds.first_day) as date) as the_day
from (
    select {{ first }} as first_day,
    {{ last }} as last_day
) as bounds
join {{ calendar_steps(3653) }} as thousands
    on thousands.step * 1000 <= datediff(day, bounds.first_day, bounds.last_day)
join {{ calendar_steps(1000) }} as ones
    on thousands.step * 1000 + ones.step <= datediff(day, bounds.first_day, bounds.last_day)
{%- endif %}
{%- endmacro %}

{# The numbers from 0 up to count. seq4() alone may have gaps. #}
{% macro calendar_steps(count) -%}
(select row_number() over (order by seed) - 1 as step from (select seq4() as seed from table(generator(rowcount => {{ count }}))) as seeds)
{%- endmacro %}

{% macro duckdb__calendar_days(first, last, count) -%}
select first_day + cast(unnest(range({{ 'last_day - first_day + 1' if count is none else count }})) as integer) as the_day
from (
    select {{ first }} as first_day
    {%- if count is none %},
    {{ last }} as last_day
    {%- endif %}
) as bounds
{%- endmacro %}

{# The names of the date parts that follow ISO 8601. #}
{% macro calendar_iso_parts() %}{{ return(adapter.dispatch('calendar_iso_parts', 'dbt')()) }}{% endmacro %}
{% macro default__calendar_iso_parts() %}{{ return({'day': 'dayofweekiso', 'week': 'weekiso', 'year': 'yearofweekiso'}) }}{% endmacro %}
{% macro duckdb__calendar_iso_parts() %}{{ return({'day': 'isodow', 'week': 'weekofyear', 'year': 'isoyear'}) }}{% endmacro %}

{% macro calendar_names(number, names) -%}
cast(case {{ number }}{% for name in names.split() %} when {{ loop.index }} then '{{ name }}'{% endfor %} end as varchar)
{%- endmacro %}

{# Every column but the date itself, as name to SQL over day. #}
{% macro calendar_columns(node, day) %}
  {% set iso = calendar_iso_parts() %}
  {% set part = 'cast(%s(' ~ day ~ ') as integer)' %}
  {% set year, month, weekday = part % 'year', part % 'month', part % iso.day %}
  {% set columns = {
      'date_key': year ~ ' * 10000 + ' ~ month ~ ' * 100 + ' ~ part % 'day',
      'year': year,
      'quarter': part % 'quarter',
      'month': month,
      'month_name': calendar_names(month, 'January February March April May June July August September October November December'),
      'day_of_month': part % 'day',
      'day_of_year': part % 'dayofyear',
      'day_of_week': weekday,
      'day_name': calendar_names(weekday, 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'),
      'iso_week': part % iso.week,
      'iso_year': part % iso.year,
      'is_weekday': weekday ~ ' <= 5',
      'is_weekend': weekday ~ ' > 5'} %}
  {% set opening = node.fiscal_year_start_month %}
  {% if opening %}
    {% set months_in = 'mod(' ~ month ~ ' + ' ~ (12 - opening) ~ ', 12)' %}
    {% do columns.update(
        fiscal_year=year if opening == 1 else year ~ ' + case when ' ~ month ~ ' >= ' ~ opening ~ ' then 1 else 0 end',
        fiscal_quarter='cast(floor(' ~ months_in ~ ' / 3) as integer) + 1',
        fiscal_month=months_in ~ ' + 1') %}
  {% endif %}
  {% if node.holidays is not none %}
    {% do columns.update(is_holiday='holidays.holiday_date is not null', holiday_name='cast(holidays.holiday_name as varchar)') %}
  {% endif %}
  {{ return(columns) }}
{% endmacro %}

{# What the node says of the row for facts that have no date. #}
{% macro calendar_zero(node) %}{{ return({} if node.zero_key is true else node.zero_key) }}{% endmacro %}

{# One row for each day that has a holiday. #}
{% macro calendar_holidays(holidays) -%}
select holiday_date, nullif({{ dbt.listagg('holiday_name', "', '", 'order by holiday_name') | trim }}, '') as holiday_name
from (
    {%- if not purlin.is_query(holidays) %}
    select distinct cast(holiday_date as date) as holiday_date, cast(holiday_name as varchar) as holiday_name
    from (values
        {%- for day, names in holidays.items() %}{% for name in names %}
        ({{ adapter.quote_text(day) }}, {{ adapter.quote_text(name) }}),
        {%- endfor %}{% endfor %}
        (null, null)
    ) as listed (holiday_date, holiday_name)
    {%- else %}
    select distinct
        cast({{ holidays.column('holiday_date', 'holidays').quoted }} as date) as holiday_date,
        cast({{ holidays.column('holiday_name', 'holidays').quoted }} as varchar) as holiday_name
    from {{ holidays }}
    {%- endif %}
) as named
group by holiday_date
{%- endmacro %}

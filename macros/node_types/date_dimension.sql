{%- set span = calendar_range(node) %}
{%- set days -%}
select
    {%- for name, expression in calendar_columns(node, 'calendar.the_day').items() %}
    {{ expression }} as {{ purlin.name(name) }}{{ '' if loop.last else ',' }}
    {%- if loop.first %}
    calendar.the_day as {{ purlin.name(node.date_column) }},
    {%- endif %}
    {%- endfor %}
from (
{{ calendar_days(span.first, span.last, span.count) }}
) as calendar
{%- if node.holidays is not none %}
left join (
{{ calendar_holidays(node.holidays) }}
) as holidays on holidays.holiday_date = calendar.the_day
{%- endif %}
{%- endset %}

{%- set derived = purlin.derive(days) -%}
select * from {{ derived }}
{%- if node.zero_key %}
{%- set zero = calendar_zero(node) %}
union all
select
    {%- for column in derived.columns %}
    {%- set class = adapter.type_class(column.data_type) %}
    {% if loop.first -%}
      {{ zero.key or 0 }}
    {%- elif class == 'text' -%}
      {{ adapter.quote_text(zero.string if zero.string is string else 'UNKNOWN') }}
    {%- elif class == 'date' -%}
      {{ calendar_date(zero.date or '1900-01-01') }}
    {%- else -%}
      null
    {%- endif %}{{ '' if loop.last else ',' }}
    {%- endfor %}
{%- endif %}

{# A condition that holds where storing a value of from_type as to_type would not give the same value back. #}
{% macro cast_changes_value(value, from_type, to_type) -%}
  {{ adapter.dispatch('cast_changes_value', 'dbt')(value, from_type, to_type) }}
{%- endmacro %}
{% macro default__cast_changes_value(value, from_type, to_type) -%}
  try_cast(try_cast({{ value }} as {{ to_type }}) as {{ from_type }}) is distinct from {{ value }}
{%- endmacro %}

{# A condition that holds for text that is not of a type, or that would lose its leading zeros as a number. #}
{% macro cast_misreads_text(text, to_type) -%}
  {{ text }} is not null and try_cast({{ text }} as {{ to_type }}) is null
  {%- if adapter.type_class(to_type) in ('integer', 'decimal', 'float') %} or substr(ltrim({{ text }}, ' +-'), 1, 2) between '00' and '09'{% endif -%}
{%- endmacro %}

{# A condition that holds for text that a type reads, but does not keep whole. scale is the digits that it has after the point. #}
{% macro cast_changes_text(text, to_type, scale) -%}
  {%- set class = adapter.type_class(to_type) -%}
  {%- if class == 'date' -%}
    {{ dbt.cast_changes_value('try_cast(' ~ text ~ ' as timestamp)', 'timestamp', to_type) }}
  {%- elif class in ('integer', 'decimal', 'float') -%}
    {{ adapter.dispatch('cast_changes_digits', 'dbt')(text, to_type) }}
  {%- elif class == 'other' -%}
    {#- A list, a struct or a map, which only DuckDB has. Its members may come in another order. -#}
    {%- set figures, read = "list_sort(regexp_extract_all(%s, '[1-9]'))", 'cast(try_cast(' ~ text ~ ' as ' ~ to_type ~ ') as varchar)' -%}
    {{ figures % text ~ ' <> ' ~ figures % read if 'INT' in to_type or 'DECIMAL' in to_type else 'false' }}
  {%- else -%}
    {%- set fraction, zone, day = '[.][0-9]{%d}0*[1-9]' % scale, ':[0-9.]+ ?([+-][0:]*[1-9]|[A-Za-z]+/)', '[0-9]-[0-9]+-[0-9]' -%}
    {%- set lost = {'timestamp_tz': [fraction], 'timestamp': [fraction, zone], 'time': [fraction, zone, day]}[class] -%}
    regexp_replace({{ text }}, '{{ lost | join("|") }}', '') <> {{ text }}
  {%- endif -%}
{%- endmacro %}

{% macro default__cast_changes_digits(text, to_type) -%}
  {{ dbt.significant_digits(text) }} <> {{ dbt.significant_digits('cast(try_cast(' ~ text ~ ' as ' ~ to_type ~ ') as varchar)') }}
{%- endmacro %}

{% macro significant_digits(text) %}trim(replace(split_part(lower({{ text }}), 'e', 1), '.', ''), ' +-0'){% endmacro %}

{# A stored key that is text, and spells the value of a new key in another way than that would be stored: '007' beside 7. #}
{% macro get_other_spelling_sql(relation, staged, column, staged_type) -%}
  {%- set value = 'try_cast(' ~ column ~ ' as ' ~ staged_type ~ ')' -%}
select {{ column }} from {{ relation }}
where {{ value }} in (select {{ column }} from {{ staged }}) and {{ column }} <> cast({{ value }} as varchar) limit 1
{%- endmacro %}

{% macro get_confused_text_sql(relation, column, to_type) -%}
select max({{ column }}) from {{ relation }} group by try_cast({{ column }} as {{ to_type }}) having count(distinct {{ column }}) > 1 limit 1
{%- endmacro %}

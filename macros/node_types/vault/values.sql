{# The vault's times, its ghost values, and the text that a value is hashed as. #}

{# The technical columns' names and the two bounds of time, as SQL. #}
{% macro vault_terms() %}
  {% set settings = purlin.settings.vault %}
  {% set terms = {'first': vault_moment(settings.beginning_of_time), 'last': vault_moment(settings.end_of_time)} %}
  {% do terms.update({'bounds': terms.first ~ ', ' ~ terms.last}) %}
  {% for role in settings.columns %}{% do terms.update({role: purlin.name(settings.columns[role])}) %}{% endfor %}
  {{ return(terms) }}
{% endmacro %}

{% macro vault_moment(text) %}{{ return(vault_timestamp(adapter.quote_text(text), 'timestamp')) }}{% endmacro %}

{# A value as a load date: in microseconds, and in UTC if it has a zone. A plain cast of text would ignore its offset. #}
{% macro vault_timestamp(value, class) %}
  {% if class == 'text' %}
    {% set zoned = vault_timestamp('cast(' ~ value ~ ' as timestamp with time zone)', 'timestamp_tz') %}
    {{ return('case when replace(' ~ value ~ ", '+', '-') like '%:%-%' then " ~ zoned ~ ' else ' ~ vault_timestamp(value, 'timestamp') ~ ' end') }}
  {% endif %}
  {{ return('cast(' ~ (vault_in_utc(value) if class == 'timestamp_tz' else value) ~ ' as ' ~ adapter.dispatch('vault_timestamp_type', 'dbt')() ~ ')') }}
{% endmacro %}
{% macro default__vault_timestamp_type() %}timestamp_ntz(6){% endmacro %}
{% macro duckdb__vault_timestamp_type() %}timestamp{% endmacro %}

{% macro vault_in_utc(value) %}{{ return(adapter.dispatch('vault_in_utc', 'dbt')(value)) }}{% endmacro %}
{% macro default__vault_in_utc(value) %}cast(convert_timezone('UTC', {{ value }}) as timestamp_ntz){% endmacro %}
{% macro duckdb__vault_in_utc(value) %}timezone('UTC', {{ value }}){% endmacro %}

{# The column of a query that holds load dates or snapshots, as a load date. #}
{% macro vault_time_column(query, name, at) %}
  {% set column = query.column(name, at) %}
  {{ return(vault_timestamp(column.quoted, adapter.type_class(column.data_type))) }}
{% endmacro %}

{# The warehouse's own fast 64-bit hash of values of any type. It is never stored in the vault.
   DuckDB joins the last value in by XOR alone, which a sum can cancel, so a constant comes last. #}
{% macro vault_checksum(values) %}hash({{ values | join(', ') }}, 1){% endmacro %}

{# The checksum of a row of the source with some index. DuckDB hashes text by its collation, which may hide a change of letter case. #}
{% macro vault_row_checksum(columns, index) %}
  {% set values = [] %}
  {% for column in columns | unique(true, 'quoted') %}
    {% do values.append(adapter.dispatch('vault_uncollated', 'dbt')(column.quoted) if adapter.type_class(column.data_type) == 'text' else column.quoted) %}
  {% endfor %}
  {{ return(vault_checksum(values + ([index] if index else []))) }}
{% endmacro %}
{% macro default__vault_uncollated(text) %}{{ text }}{% endmacro %}
{% macro duckdb__vault_uncollated(text) %}{{ text }} collate "binary"{% endmacro %}

{# The load date of a row that is a ghost, and NULL for any other: a real row may be dated at the beginning of time too. #}
{% macro vault_ghost_date(load_date, record_source) -%}
case when {{ load_date }} in ({{ vault_terms().bounds }}) and cast({{ record_source }} as varchar) in ('SYSTEM', 'ERROR') then {{ load_date }} end
{%- endmacro %}

{# What the unknown ghost and the error ghost have in a column of a type. #}
{% macro vault_ghost_values(type) %}
  {% set class, settings = adapter.type_class(type), purlin.settings.vault %}
  {% if class == 'text' %}
    {% set size = (vault_type_sizes(type) + [none])[0] %}
    {{ return([adapter.quote_text('(unknown)'[:size]), adapter.quote_text('(error)'[:size])]) }}
  {% endif %}
  {% set first, last = settings.beginning_of_time, settings.end_of_time %}
  {% set texts = {
      'integer': ['-1', '-2'], 'decimal': ['-1', '-2'], 'float': ['-1', '-2'], 'boolean': ['false', 'false'],
      'date': [first[:10], last[:10]], 'timestamp': [first, last], 'timestamp_tz': [first ~ '+00:00', last ~ '+00:00']
  }.get(class) %}
  {% if texts is none %}{{ return(['null', 'null']) }}{% endif %}
  {# A type that is too narrow for the value, such as an unsigned one, gets NULL. #}
  {{ return(['try_cast(' ~ adapter.quote_text(texts[0]) ~ ' as ' ~ type ~ ')', 'try_cast(' ~ adapter.quote_text(texts[1]) ~ ' as ' ~ type ~ ')']) }}
{% endmacro %}

{# The numbers in a type's brackets. #}
{% macro vault_type_sizes(type) %}
  {{ return(type.partition('(')[2].partition(')')[0].split(',') | map('trim') | select | map('int') | list) }}
{% endmacro %}

{# The data_type that the node's file gives a column, or none. #}
{% macro vault_declared_type(node, name) %}
  {% for column in node.columns or [] if purlin.name(column.name) | lower == name | lower %}{{ return(column.data_type) }}{% endfor %}
  {{ return(none) }}
{% endmacro %}

{# A value's one text form, whatever the warehouse and its settings. Stored hashes depend on it: it must never change. #}
{% macro vault_text(value, type) %}
  {% set class = adapter.type_class(type) %}
  {% if class == 'text' %}
    {{ return(value) }}
  {% elif class == 'boolean' %}
    {{ return('case when ' ~ value ~ " then 'true' when not " ~ value ~ " then 'false' end") }}
  {% elif class == 'float' %}
    {{ return(vault_float_text('cast(' ~ value ~ ' as double)')) }}
  {% elif class == 'timestamp_tz' %}
    {{ return('(' ~ vault_text(vault_in_utc(value), 'timestamp') ~ " || 'Z')") }}
  {% elif class == 'integer' or class == 'decimal' and vault_type_sizes(type)[1:] == [0] %}
    {{ return('cast(' ~ value ~ ' as varchar)') }}
  {% endif %}
  {{ return(adapter.dispatch('vault_text', 'dbt')(value, class, vault_type_sizes(type) if class == 'decimal' else [])) }}
{% endmacro %}

{% macro default__vault_text(value, class, sizes) %}
  {% set fraction = {'timestamp': 'YYYY-MM-DD HH24:MI:SS.FF9', 'time': 'HH24:MI:SS.FF9'}.get(class) %}
  {% if fraction %}{{ return(vault_without_last_zeros('to_varchar(cast(' ~ value ~ ' as ' ~ ('time' if class == 'time' else 'timestamp_ntz') ~ "), '" ~ fraction ~ "')")) }}{% endif %}
  {{ return({
      'decimal': vault_without_last_zeros('cast(' ~ value ~ ' as varchar)'),
      'date': 'to_varchar(cast(' ~ value ~ " as date), 'YYYY-MM-DD')",
      'binary': 'lower(hex_encode(' ~ value ~ '))',
      'other': 'to_json(cast(' ~ value ~ ' as variant))'
  }[class]) }}
{% endmacro %}

{# DuckDB writes a decimal that has no room before its point as .5 #}
{% macro duckdb__vault_text(value, class, sizes) %}
  {% set text = 'cast(' ~ value ~ ' as varchar)' %}
  {{ return({
      'decimal': vault_without_last_zeros(text if sizes[1:] and sizes[0] > sizes[1] else 'regexp_replace(' ~ text ~ ", '^(-?)[.]', '\\10.')"),
      'binary': 'lower(hex(' ~ value ~ '))'
  }.get(class, text)) }}
{% endmacro %}

{% macro vault_without_last_zeros(text) %}{{ return('rtrim(rtrim(' ~ text ~ ", '0'), '.')") }}{% endmacro %}

{# Warehouses round floats differently when they print them, so a fraction is spelt by its bits, as SIGNIFICANDpEXPONENT.
   A logarithm only comes near the exponent; the comparison makes it exact. #}
{% macro vault_float_text(value) -%}
{%- set near = 'least(round(ln(nullif(abs(' ~ value ~ '), 0)) / ln(2)), 1023)' -%}
{%- set exponent = '(' ~ near ~ ' - case when abs(' ~ value ~ ') < power(cast(2 as double), ' ~ near ~ ') then 1 else 0 end)' -%}
case
    {%- for special in ['nan', 'inf', '-inf'] %} when {{ value }} = cast('{{ special }}' as double) then '{{ special }}'{% endfor %}
    when {{ value }} = floor({{ value }}) and abs({{ value }}) < {{ 2 ** 53 }} then cast(cast({{ value }} as bigint) as varchar)
    else cast(cast({{ value }} / power(cast(2 as double), {{ exponent }}) * {{ 2 ** 52 }} as bigint) as varchar)
        || 'p' || cast(cast({{ exponent }} as integer) - 52 as varchar)
end
{%- endmacro %}

{# Adding rows to a table on Snowflake. #}

{% macro snowflake__default_incremental_strategy() %}{{ return('merge') }}{% endmacro %}
{% macro snowflake__get_incremental_default_sql(arg_dict) %}{{ get_incremental_merge_sql(arg_dict) }}{% endmacro %}

{# Snowflake refuses a MERGE on a condition that is always false. #}
{% macro snowflake__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {{ dbt.default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates) if unique_key else get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{# A key of several columns is matched by a join, since Snowflake evaluates only some correlated subqueries. #}
{% macro snowflake__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set keys = dbt.unique_key_parts(unique_key) -%}
  {%- if keys | length < 2 %}{{ return(dbt.default__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates)) }}{% endif -%}
delete from {{ target }} as DBT_INTERNAL_DEST
using {{ dbt.new_keys(source, keys, distinct=true) }}
where {{ dbt.all_conditions([dbt.is_a_new_key(keys)], incremental_predicates) }};
{{ get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{# It replaces the whole table, whatever the predicates. #}
{% macro snowflake__get_incremental_insert_overwrite_sql(arg_dict) -%}
  {%- set names = dbt.as_list(config.get('overwrite_columns')) | join(', ') or get_quoted_csv(arg_dict.dest_columns | map(attribute='name')) -%}
insert overwrite into {{ arg_dict.target_relation }} ({{ names }})
select {{ names }} from {{ arg_dict.temp_relation }}
{%- endmacro %}

{% macro snowflake__get_incremental_microbatch_sql(arg_dict) %}{{ dbt.default__get_incremental_microbatch_sql(arg_dict) }}{% endmacro %}

{% macro get_create_staging_view_sql(relation, sql, strategy) -%}
  {%- if strategy in ('delete+insert', 'microbatch') and config.get('unique_key') -%}
    {%- do exceptions.raise_compiler_error("tmp_relation_type is 'view', which could give " ~ strategy ~ " other rows to delete than to insert: use 'table'") -%}
  {%- endif -%}
  {{ dbt.snowflake__create_view_as_with_temp_flag(relation, sql, true) }}
{%- endmacro %}

{# TRY_CAST takes only text, so a number is tested by arithmetic, which cannot fail as CAST can. #}
{% macro snowflake__cast_changes_value(value, from_type, to_type) -%}
  {%- set class = adapter.type_class(to_type) -%}
  {%- if class in ('integer', 'decimal') -%}
    {%- set digits = modules.re.findall('[0-9]+', to_type) | map('int') | list -%}
    {%- set precision, scale = digits[0] if digits else 38, digits[1] if digits | length > 1 else 0 -%}
    round({{ value }}, {{ scale }}) <> {{ value }} or abs({{ value }}) >= 1e{{ precision - scale }}
  {%- elif class == 'boolean' -%}
    {{ value }} not in (0, 1)
  {%- else -%}
    cast(cast({{ value }} as {{ to_type }}) as {{ from_type }}) <> {{ value }}
    {#- A time in UTC needs no zone, whatever the session's is. -#}
    {%- if class == 'timestamp' and adapter.type_class(from_type) == 'timestamp_tz' %}
      and cast({{ value }} as {{ to_type }}) <> cast(convert_timezone('UTC', {{ value }}) as timestamp_ntz)
    {%- endif -%}
  {%- endif -%}
{%- endmacro %}

{# A float may be printed with fewer digits than it has, so they are counted: 17 spell any float, and past 2^53 it skips integers. #}
{% macro snowflake__cast_changes_digits(text, to_type) -%}
  {%- if adapter.type_class(to_type) != 'float' %}{{ return(dbt.default__cast_changes_digits(text, to_type)) }}{% endif -%}
  length({{ dbt.significant_digits(text) }}) > case when abs(try_cast({{ text }} as {{ to_type }})) < {{ 2 ** 53 }} then 17 else 15 end
{%- endmacro %}

{# Snowflake refuses a new type that leaves out the column's collation. #}
{% macro snowflake__alter_column_type(relation, column_name, new_column_type) -%}
  {%- set collations = adapter.get_columns_in_relation(relation) | selectattr('name', 'eq', column_name) | map(attribute='collation') | select | list -%}
  {%- set collate = ' collate ' ~ adapter.quote_text(collations[0]) if collations and 'collate' not in new_column_type | lower else '' -%}
  {%- do dbt.default__alter_column_type(relation, column_name, new_column_type ~ collate) -%}
{%- endmacro %}

{# All the columns come in one statement and go in another, since each commits itself. #}
{% macro snowflake__alter_relation_add_remove_columns(relation, add_columns, remove_columns) -%}
  {%- set added, removed = [], [] -%}
  {%- for column in add_columns or [] %}{% do added.append(adapter.quote(column.name) ~ ' ' ~ column.data_type) %}{% endfor -%}
  {%- for column in remove_columns or [] %}{% do removed.append(adapter.quote(column.name)) %}{% endfor -%}
  {%- for action, columns in [('add', added), ('drop', removed)] if columns -%}
    {%- do adapter.execute('alter table ' ~ relation.render() ~ ' ' ~ action ~ ' column ' ~ columns | join(', ')) -%}
  {%- endfor -%}
{%- endmacro %}

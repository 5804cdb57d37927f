{% macro default_incremental_strategy() %}{{ adapter.dispatch('default_incremental_strategy', 'dbt')() }}{% endmacro %}
{% macro default__default_incremental_strategy() %}delete+insert{% endmacro %}

{% macro get_incremental_default_sql(arg_dict) %}{{ adapter.dispatch('get_incremental_default_sql', 'dbt')(arg_dict) }}{% endmacro %}
{% macro default__get_incremental_default_sql(arg_dict) %}{{ (get_incremental_merge_sql if dbt.default_incremental_strategy() == 'merge' else get_incremental_delete_insert_sql)(arg_dict) }}{% endmacro %}

{% macro get_incremental_append_sql(arg_dict) %}{{ adapter.dispatch('get_incremental_append_sql', 'dbt')(arg_dict) }}{% endmacro %}
{% macro default__get_incremental_append_sql(arg_dict) -%}
  {{ get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns) }}
{%- endmacro %}

{% macro get_incremental_delete_insert_sql(arg_dict) %}{{ adapter.dispatch('get_incremental_delete_insert_sql', 'dbt')(arg_dict) }}{% endmacro %}
{% macro default__get_incremental_delete_insert_sql(arg_dict) -%}
  {{ get_delete_insert_merge_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.unique_key, arg_dict.dest_columns, arg_dict.incremental_predicates) }}
{%- endmacro %}

{% macro get_incremental_merge_sql(arg_dict) %}{{ adapter.dispatch('get_incremental_merge_sql', 'dbt')(arg_dict) }}{% endmacro %}
{% macro default__get_incremental_merge_sql(arg_dict) -%}
  {{ get_merge_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.unique_key, arg_dict.dest_columns, arg_dict.incremental_predicates) }}
{%- endmacro %}

{% macro get_incremental_insert_overwrite_sql(arg_dict) %}{{ adapter.dispatch('get_incremental_insert_overwrite_sql', 'dbt')(arg_dict) }}{% endmacro %}
{% macro default__get_incremental_insert_overwrite_sql(arg_dict) -%}
  {{ get_insert_overwrite_merge_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns, arg_dict.incremental_predicates) }}
{%- endmacro %}

{% macro get_incremental_microbatch_sql(arg_dict) %}{{ adapter.dispatch('get_incremental_microbatch_sql', 'dbt')(arg_dict) }}{% endmacro %}
{% macro default__get_incremental_microbatch_sql(arg_dict) -%}
  {%- set in_batch = adapter.is_in_batch(config.require('event_time')) -%}
delete from {{ arg_dict.target_relation }} as DBT_INTERNAL_TARGET
where {{ dbt.all_conditions([in_batch], arg_dict.incremental_predicates) }};
{{ get_insert_into_sql(arg_dict.target_relation, arg_dict.temp_relation, arg_dict.dest_columns) }} where {{ in_batch }}
{%- endmacro %}

{# An event time that more rows of a relation have than of a query, among those that meet a condition. #}
{% macro get_unaccounted_time_sql(relation, sql, condition) -%}
  {%- set event_time = config.require('event_time') -%}
select dbt_time from (
  select {{ event_time }} as dbt_time, 1 as dbt_rows from {{ relation }} where {{ condition }}
  union all
  select {{ event_time }}, -1 from (
{{ sql }}
  ) as accounted where {{ condition }}
) as times
group by dbt_time having sum(dbt_rows) > 0 order by dbt_time limit 1
{%- endmacro %}

{% macro get_insert_into_sql(target_relation, temp_relation, dest_columns) -%}
  {%- set names = get_quoted_csv(dest_columns | map(attribute='name')) -%}
insert into {{ target_relation }} ({{ names }})
select {{ names }} from {{ temp_relation }}
{%- endmacro %}

{% macro get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {{ adapter.dispatch('get_delete_insert_merge_sql', 'dbt')(target, source, unique_key, dest_columns, incremental_predicates) }}
{%- endmacro %}
{% macro default__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none, alias='DBT_INTERNAL_DEST') -%}
  {%- set keys = dbt.unique_key_parts(unique_key) -%}
  {%- if keys | length == 1 -%}
    {%- set replaced = '(' ~ keys[0] ~ ') in (select ' ~ keys[0] ~ ' from ' ~ source ~ ')' -%}
  {%- elif keys -%}
    {%- set replaced = 'exists (select 1 from ' ~ dbt.new_keys(source, keys) ~ ' where ' ~ dbt.is_a_new_key(keys) ~ ')' -%}
  {%- endif -%}
{% if keys -%}
delete from {{ target }}{{ ' as ' ~ alias if alias }}
where {{ dbt.all_conditions([replaced], incremental_predicates) }};
{% endif -%}
{{ get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{% macro get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none, predicates=none) -%}
  {{ adapter.dispatch('get_merge_sql', 'dbt')(target, source, unique_key, dest_columns, predicates or incremental_predicates) }}
{%- endmacro %}
{% macro default__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set names = dest_columns | map(attribute='quoted') | list -%}
  {%- set updated = get_merge_update_columns(config.get('merge_update_columns'), config.get('merge_exclude_columns'), dest_columns) -%}
{{ dbt.merge_into(target, source, unique_key, incremental_predicates) }}
{% if unique_key and updated -%}
when matched then update set {% for name in updated %}{{ name }} = DBT_INTERNAL_SOURCE.{{ name }}{{ ', ' if not loop.last }}{% endfor %}
{% endif -%}
when not matched then insert ({{ names | join(', ') }})
values (DBT_INTERNAL_SOURCE.{{ names | join(', DBT_INTERNAL_SOURCE.') }})
{%- endmacro %}

{% macro merge_into(target, source, unique_key, predicates) -%}
  {%- set keys = dbt.unique_key_parts(unique_key) -%}
merge into {{ target }} as DBT_INTERNAL_DEST
using {{ source }} as DBT_INTERNAL_SOURCE
on {{ dbt.all_conditions([dbt.keys_match(keys, 'DBT_INTERNAL_SOURCE', 'DBT_INTERNAL_DEST') if keys else 'false'], predicates) }}
{%- endmacro %}

{% macro get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header=false) -%}
  {{ adapter.dispatch('get_insert_overwrite_merge_sql', 'dbt')(target, source, dest_columns, predicates, include_sql_header) }}
{%- endmacro %}
{% macro default__get_insert_overwrite_merge_sql(target, source, dest_columns, predicates, include_sql_header=false) -%}
  {%- if config.get('partition_by') and not predicates -%}
    {%- do exceptions.raise_compiler_error('insert_overwrite would delete the rows of every partition, not only of the new ones: use delete+insert, with the columns of partition_by as unique_key') -%}
  {%- endif -%}
delete from {{ target }} as DBT_INTERNAL_DEST where {{ dbt.all_conditions(['true'], predicates) }};
{{ get_insert_into_sql(target, source, dest_columns) }}
{%- endmacro %}

{% macro get_merge_update_columns(merge_update_columns, merge_exclude_columns, dest_columns) %}
  {{ return(adapter.dispatch('get_merge_update_columns', 'dbt')(merge_update_columns, merge_exclude_columns, dest_columns)) }}
{% endmacro %}
{% macro default__get_merge_update_columns(merge_update_columns, merge_exclude_columns, dest_columns) %}
  {% if merge_update_columns and merge_exclude_columns %}
    {% do exceptions.raise_compiler_error('merge_update_columns and merge_exclude_columns are both set; keep one of them') %}
  {% endif %}
  {% if merge_update_columns %}{{ return(dbt.as_list(merge_update_columns)) }}{% endif %}
  {% set excluded, updated = dbt.as_list(merge_exclude_columns) | map('lower') | list, [] %}
  {% for column in dest_columns if column.name | lower not in excluded %}{% do updated.append(column.quoted) %}{% endfor %}
  {{ return(updated) }}
{% endmacro %}

{% macro get_quoted_csv(column_names) -%}
  {% for name in column_names %}{{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro incremental_validate_on_schema_change(on_schema_change, default='ignore') %}
  {{ return(on_schema_change if on_schema_change in ('ignore', 'fail', 'append_new_columns', 'sync_all_columns') else default) }}
{% endmacro %}

{% macro build_snapshot_table(strategy, sql) %}{{ adapter.dispatch('build_snapshot_table', 'dbt')(strategy, sql) }}{% endmacro %}
{% macro default__build_snapshot_table(strategy, sql) -%}
  {%- set meta = dbt.snapshot_column_names() -%}
select *,
  {{ dbt.snapshot_version_id(strategy, adapter.get_column_schema_from_query(strategy.columns_of or sql, flatten=false)) }} as {{ meta.dbt_scd_id }},
  {{ strategy.updated_at }} as {{ meta.dbt_updated_at }},
  {{ strategy.updated_at }} as {{ meta.dbt_valid_from }},
  {{ dbt.snapshot_open_end(strategy.updated_at) }} as {{ meta.dbt_valid_to }}
  {{- ", 'False' as " ~ meta.dbt_is_deleted if strategy.hard_deletes == 'new_record' }}
from (
{{ sql }}
) as source_data
{%- endmacro %}

{#
  For a project's own snapshot materialization: stages the changes and gives their table, which post_snapshot drops.
  New columns are added first, because the staging query reads every column from both sides.
#}
{% macro build_snapshot_staging_table(strategy, sql, target_relation) %}
  {% set stored = get_list_of_column_names(adapter.get_columns_in_relation(target_relation)) | map('lower') | list %}
  {% for column in adapter.get_column_schema_from_query(sql, flatten=false) if column.name | lower not in stored %}
    {% do create_columns(target_relation, [column]) %}
  {% endfor %}
  {% set staging = make_temp_relation(target_relation).incorporate(type='table') %}
  {% set changes = snapshot_staging_table(strategy, sql, target_relation) %}
  {% call statement('build_snapshot_staging_relation') %}{{ create_table_as(true, staging, changes) }}{% endcall %}
  {{ return(staging) }}
{% endmacro %}

{% macro post_snapshot(staging_relation) %}{% do adapter.dispatch('post_snapshot', 'dbt')(staging_relation) %}{% endmacro %}
{% macro default__post_snapshot(staging_relation) %}{% do drop_relation(staging_relation) %}{% endmacro %}

{# Warns if the times of versions and the time of the run, which closes deleted rows, are of different types. #}
{% macro check_time_data_types(sql) %}
  {% set updated_at = dbt.snapshot_column_names().dbt_updated_at %}
  {% set own, clock = adapter.get_column_schema_from_query('select ' ~ updated_at ~ ', ' ~ snapshot_get_time() ~ ' as dbt_clock from (\n' ~ sql ~ '\n) as versions') %}
  {% if own.dtype != clock.dtype %}
    {% do exceptions.warn('in the snapshot ' ~ model.name ~ ', updated_at is ' ~ own.dtype ~ ' but the time of a run is ' ~ clock.dtype ~ ': cast updated_at') %}
  {% endif %}
{% endmacro %}

{% macro snapshot_merge_sql(target, source, insert_cols) %}{{ adapter.dispatch('snapshot_merge_sql', 'dbt')(target, source, insert_cols) }}{% endmacro %}
{% macro default__snapshot_merge_sql(target, source, insert_cols) -%}
  {%- set meta = dbt.snapshot_column_names() -%}
update {{ target }} as DBT_INTERNAL_DEST
set {{ meta.dbt_valid_to }} = DBT_INTERNAL_SOURCE.{{ meta.dbt_valid_to }}
from {{ source }} as DBT_INTERNAL_SOURCE
where DBT_INTERNAL_SOURCE.{{ meta.dbt_scd_id }} = DBT_INTERNAL_DEST.{{ meta.dbt_scd_id }}
  and DBT_INTERNAL_SOURCE.dbt_change_type <> 'insert'
  and {{ dbt.snapshot_is_current('DBT_INTERNAL_DEST.' ~ meta.dbt_valid_to) }};
{{ dbt.get_open_versions_sql(target, source, insert_cols) }}
{%- endmacro %}

{% macro get_open_versions_sql(target, source, insert_cols) -%}
insert into {{ target }} ({{ insert_cols | join(', ') }})
select {{ insert_cols | join(', ') }} from {{ source }} where dbt_change_type = 'insert'
{%- endmacro %}

{# Where each key has one current version, the key finds it. That spares the comparison the stored ids. #}
{% macro get_snapshot_merge_by_key_sql(target, source, insert_cols, unique_key) -%}
  {%- set valid_to, keys = dbt.snapshot_column_names().dbt_valid_to, dbt.unique_key_parts(unique_key) -%}
update {{ target }} set {{ valid_to }} = DBT_INTERNAL_SOURCE.purlin_ends_at
from (select {{ dbt.numbered_keys(keys) }}, {{ valid_to }} as purlin_ends_at from {{ source }} where dbt_change_type <> 'insert') as DBT_INTERNAL_SOURCE
where {{ dbt.is_a_new_key(keys) }} and {{ dbt.snapshot_is_current(valid_to) }};
{{ dbt.get_open_versions_sql(target, source, insert_cols) }}
{%- endmacro %}

{# An expression for each column that can be cast to text. #}
{% macro snapshot_content(columns) %}{{ return(adapter.dispatch('snapshot_content', 'dbt')(columns)) }}{% endmacro %}
{% macro default__snapshot_content(columns) %}{{ return(columns | map(attribute='quoted') | list) }}{% endmacro %}

{% macro snapshot_is_current(valid_to) -%}
  ({{ valid_to }} is null{{ ' or ' ~ valid_to ~ ' = ' ~ config.get('dbt_valid_to_current') if config.get('dbt_valid_to_current') }})
{%- endmacro %}

{# The end of a current version, in the type of its start. #}
{% macro snapshot_open_end(start) %}coalesce(nullif({{ start }}, {{ start }}), {{ config.get('dbt_valid_to_current') or 'null' }}){% endmacro %}

{# A row with no key at all is known by its content, so it is neither added again nor replaced by another. #}
{% macro snapshot_keyless_content(keys, columns) -%}
  case when {{ dbt.key_is_present(keys) }} then '' else md5({{ dbt.snapshot_exact_text(dbt.snapshot_content(columns)) }}) end
{%- endmacro %}

{# An identity has a single part only where no source row lacks it. #}
{% macro snapshot_same_identity(parts, left, right) -%}
  {% for _ in parts %}{{ left }}.purlin_unique_key_{{ loop.index }} {{ '=' if parts | length == 1 else 'is not distinct from' }} {{ right }}.purlin_unique_key_{{ loop.index }}{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# The strategy's id, except where two keys could share it: it reads NULL as '' and joins parts with '|'. #}
{% macro snapshot_version_id(strategy, columns) -%}
  {%- set keys = dbt.unique_key_parts(strategy.unique_key) -%}
  {#- The id of a project's own strategy may have any type, and must share a column with the hashes. #}
  {%- set as_text = config.get('strategy') not in ('timestamp', 'check')
    and adapter.type_class(adapter.get_column_schema_from_query('select ' ~ snapshot_hash_arguments(["'a'"]))[0].dtype) == 'text' -%}
  case when not {{ dbt.key_is_present(keys) }} then {{ snapshot_hash_arguments([dbt.snapshot_exact_text(dbt.snapshot_content(columns) + [strategy.updated_at])]) }}
  {%- for key in keys if keys | length > 1 %}
    when coalesce(cast({{ key }} as varchar), '|') like '%|%' then {{ snapshot_hash_arguments([dbt.snapshot_exact_text(keys + [strategy.updated_at])]) }}
  {%- endfor %}
    else {{ 'cast(' ~ strategy.scd_id ~ ' as varchar)' if as_text else strategy.scd_id }} end
{%- endmacro %}

{# Text that differs whenever the values do. #}
{% macro snapshot_exact_text(values) -%}
  ({% for value in values %}coalesce(md5(cast({{ value }} as varchar)), '-'){{ ' || ' if not loop.last }}{% endfor %})
{%- endmacro %}

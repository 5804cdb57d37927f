{% macro strategy_dispatch(name) %}
  {% set package, _, strategy = name.rpartition('.') %}
  {% set macros, macro_name = context.get(package, {}) if package else context, 'snapshot_' ~ strategy ~ '_strategy' %}
  {% if macro_name not in macros %}
    {% do exceptions.raise_compiler_error("unknown snapshot strategy '" ~ name ~ "': use timestamp or check, or define a macro " ~ macro_name) %}
  {% endif %}
  {{ return(macros[macro_name]) }}
{% endmacro %}

{# Versions are compared by the stored updated_at, since a period can start later than that. #}
{% macro snapshot_timestamp_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set stored, incoming = snapshotted_rel ~ '.' ~ dbt.snapshot_column_names().dbt_updated_at, current_rel ~ '.' ~ config.require('updated_at') %}
  {{ return(dbt.snapshot_strategy(config.get('updated_at'), '(' ~ stored ~ ' < ' ~ incoming ~ ' or ' ~ stored ~ ' is null and ' ~ incoming ~ ' is not null)')) }}
{% endmacro %}

{% macro snapshot_check_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
  {% set has_new_column, checked = snapshot_check_all_get_existing_columns(node, target_exists, config.require('check_cols')) %}
  {% set row_changed -%}
    ({% for name in checked if not has_new_column %}{{ snapshotted_rel }}.{{ name }} is distinct from {{ current_rel }}.{{ name }}{{ ' or ' if not loop.last }}{% else %}true{% endfor %})
  {%- endset %}
  {{ return(dbt.snapshot_strategy(config.get('updated_at') or snapshot_get_time(), row_changed)) }}
{% endmacro %}

{% macro snapshot_strategy(updated_at, row_changed) %}
  {% set unique_key = config.require('unique_key') %}
  {% set hard_deletes = adapter.get_hard_deletes_behavior(config) %}
  {% if hard_deletes not in ('ignore', 'invalidate', 'new_record') %}
    {% do exceptions.raise_compiler_error("hard_deletes is '" ~ hard_deletes ~ "': use ignore, invalidate or new_record") %}
  {% endif %}
  {{ return({
    'unique_key': unique_key, 'updated_at': updated_at, 'row_changed': row_changed,
    'scd_id': snapshot_hash_arguments(dbt.unique_key_parts(unique_key) + [updated_at]),
    'hard_deletes': hard_deletes, 'invalidate_hard_deletes': hard_deletes == 'invalidate',
  }) }}
{% endmacro %}

{% macro snapshot_check_all_get_existing_columns(node, target_exists, check_cols_config) %}
  {% if not target_exists %}{{ return((false, [])) }}{% endif %}
  {% set picked = '*' if check_cols_config == 'all' else dbt.as_list(check_cols_config) | join(', ') %}
  {% set checked = adapter.get_column_schema_from_query('select ' ~ picked ~ ' from (\n' ~ sql ~ '\n) as checked', flatten=false) %}
  {% set stored = adapter.get_columns_in_relation(this) | map(attribute='name') | map('lower') | list %}
  {% set known = [] %}
  {% for column in checked if column.name | lower in stored %}{% do known.append(adapter.quote(column.name)) %}{% endfor %}
  {% if known | length < checked | length %}
    {# An expression is never stored, so it would pass for a new column on every run. #}
    {% set given = adapter.get_column_schema_from_query(sql, flatten=false) | map(attribute='name') | map('lower') | list %}
    {% for column in checked if column.name | lower not in given %}
      {% do exceptions.raise_compiler_error("check_cols takes columns, and '" ~ column.name ~ "' is none: give it a name in the snapshot's query, and list that") %}
    {% endfor %}
  {% endif %}
  {{ return((known | length < checked | length, known)) }}
{% endmacro %}

{% macro snapshot_hash_arguments(args) %}{{ adapter.dispatch('snapshot_hash_arguments', 'dbt')(args) }}{% endmacro %}
{% macro default__snapshot_hash_arguments(args) -%}
  md5({% for arg in args %}coalesce(cast({{ arg }} as varchar), ''){{ " || '|' || " if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro snapshot_string_as_time(timestamp) %}{{ adapter.dispatch('snapshot_string_as_time', 'dbt')(timestamp) }}{% endmacro %}
{% macro default__snapshot_string_as_time(timestamp) %}cast({{ adapter.quote_text(timestamp | string) }} as timestamp){% endmacro %}

{% macro get_true_sql() %}{{ adapter.dispatch('get_true_sql', 'dbt')() }}{% endmacro %}
{% macro default__get_true_sql() %}true{% endmacro %}

{% macro get_snapshot_table_column_names() %}
  {% set names = ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to', 'dbt_is_deleted'] %}
  {{ return(dict(zip(names, names))) }}
{% endmacro %}

{% macro snapshot_column_names() %}
  {% set names = get_snapshot_table_column_names() %}
  {% for role, name in (config.get('snapshot_meta_column_names') or {}).items() if name %}{% do names.update({role: name}) %}{% endfor %}
  {{ return(names) }}
{% endmacro %}

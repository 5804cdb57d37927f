{% macro get_create_table_as_sql(temporary, relation, sql) %}{{ adapter.dispatch('get_create_table_as_sql', 'dbt')(temporary, relation, sql) }}{% endmacro %}
{% macro default__get_create_table_as_sql(temporary, relation, sql) %}{{ create_table_as(temporary, relation, sql) }}{% endmacro %}

{% macro create_table_as(temporary, relation, compiled_code, language='sql', partitioned_by=none, sorted_by=none) -%}
  {{ adapter.dispatch('create_table_as', 'dbt')(temporary, relation, compiled_code) }}
{%- endmacro %}

{# A contracted table is made and then filled, so it must not replace what its query may read. #}
{% macro default__create_table_as(temporary, relation, sql, language='sql') -%}
  {%- set contracted = (config.get('contract') or {}).enforced -%}
  {%- if contracted %}{% do get_assert_columns_equivalent(sql) %}{% endif -%}
  {{ config.get('sql_header') or '' }}
{% if temporary -%}
create or replace temporary table {{ relation.include(database=false, schema=false) }} as (
{{ sql }}
)
{%- elif contracted -%}
create table {{ relation }} {{ get_table_columns_and_constraints() }};
insert into {{ relation }}
{{ get_select_subquery(sql) }}
{%- else -%}
create or replace table {{ relation }} as (
{{ sql }}
)
{%- endif %};
{%- endmacro %}

{% macro get_create_view_as_sql(relation, sql) %}{{ adapter.dispatch('get_create_view_as_sql', 'dbt')(relation, sql) }}{% endmacro %}
{% macro default__get_create_view_as_sql(relation, sql) %}{{ create_view_as(relation, sql) }}{% endmacro %}

{% macro create_view_as(relation, sql) %}{{ adapter.dispatch('create_view_as', 'dbt')(relation, sql) }}{% endmacro %}
{% macro default__create_view_as(relation, sql) -%}
  {%- if (config.get('contract') or {}).enforced %}{% do get_assert_columns_equivalent(sql) %}{% endif -%}
  {{ config.get('sql_header') or '' }}
create or replace view {{ relation }} as (
{{ sql }}
);
{%- endmacro %}

{% macro get_create_sql(relation, sql) %}{{ adapter.dispatch('get_create_sql', 'dbt')(relation, sql) }}{% endmacro %}
{% macro default__get_create_sql(relation, sql) -%}
  {{ get_create_view_as_sql(relation, sql) if relation.is_view else get_create_table_as_sql(false, relation, sql) }}
{%- endmacro %}

{# No warehouse replaces one type of relation by another in a single statement. #}
{% macro get_replace_sql(existing_relation, target_relation, sql) %}{{ adapter.dispatch('get_replace_sql', 'dbt')(existing_relation, target_relation, sql) }}{% endmacro %}
{% macro default__get_replace_sql(existing_relation, target_relation, sql) -%}
  {%- if existing_relation.type != target_relation.type %}{{ get_drop_sql(existing_relation) }};{% endif %}
{{ (get_replace_view_sql if target_relation.is_view else get_replace_table_sql)(target_relation, sql) }}
{%- endmacro %}

{% macro get_replace_table_sql(relation, sql) %}{{ adapter.dispatch('get_replace_table_sql', 'dbt')(relation, sql) }}{% endmacro %}
{% macro default__get_replace_table_sql(relation, sql) %}{{ get_create_table_as_sql(false, relation, sql) }}{% endmacro %}

{% macro get_replace_view_sql(relation, sql) %}{{ adapter.dispatch('get_replace_view_sql', 'dbt')(relation, sql) }}{% endmacro %}
{% macro default__get_replace_view_sql(relation, sql) %}{{ get_create_view_as_sql(relation, sql) }}{% endmacro %}

{% macro create_or_replace_view() %}{{ return(dbt.materialization_view_default()) }}{% endmacro %}

{% macro get_assert_columns_equivalent(sql) %}{{ adapter.dispatch('get_assert_columns_equivalent', 'dbt')(sql) }}{% endmacro %}
{% macro default__get_assert_columns_equivalent(sql) %}{% do assert_columns_equivalent(sql) %}{% endmacro %}

{% macro get_table_columns_and_constraints() %}{{ adapter.dispatch('get_table_columns_and_constraints', 'dbt')() }}{% endmacro %}
{% macro default__get_table_columns_and_constraints() %}{{ table_columns_and_constraints() }}{% endmacro %}
{% macro table_columns_and_constraints() -%}
  {%- set parts = adapter.render_raw_columns_constraints(model.columns) + adapter.render_raw_model_constraints(model.constraints or []) -%}
(
  {{ parts | join(',\n  ') }}
)
{%- endmacro %}

{% macro get_column_names() %}{{ adapter.dispatch('get_column_names', 'dbt')() }}{% endmacro %}
{% macro default__get_column_names() -%}
  {% for column in model.columns.values() %}{{ adapter.quote(column.name) if column.quote else column.name }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro get_select_subquery(sql) %}{{ adapter.dispatch('get_select_subquery', 'dbt')(sql) }}{% endmacro %}
{% macro default__get_select_subquery(sql) -%}
select {{ get_column_names() }} from (
{{ sql }}
) as model_subq
{%- endmacro %}

{% macro can_clone_table() %}{{ return(adapter.dispatch('can_clone_table', 'dbt')()) }}{% endmacro %}
{% macro default__can_clone_table() %}{{ return(false) }}{% endmacro %}

{% macro create_or_replace_clone(this_relation, defer_relation) %}{{ adapter.dispatch('create_or_replace_clone', 'dbt')(this_relation, defer_relation) }}{% endmacro %}
{% macro default__create_or_replace_clone(this_relation, defer_relation) -%}
  create or replace table {{ this_relation.render() }} clone {{ defer_relation.render() }}
{%- endmacro %}

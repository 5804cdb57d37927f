{% macro duckdb__create_table_as(temporary, relation, compiled_code, language='sql') %}{{ dbt.default__create_table_as(temporary, relation, compiled_code) }}{% endmacro %}
{% macro duckdb__create_view_as(relation, sql) %}{{ dbt.default__create_view_as(relation, sql) }}{% endmacro %}

{% macro duckdb__apply_grants(relation, grant_config, should_revoke=true) %}
  {% if grant_config %}{% do adapter.warn_once('DuckDB has no grants, so the grants config is not applied') %}{% endif %}
{% endmacro %}

{% macro duckdb__get_create_index_sql(relation, index_dict) -%}
  {%- set columns = dbt.as_list(index_dict.columns) | join(', ') -%}
  create {{ 'unique ' if index_dict.unique }}index {{ adapter.quote(local_md5(relation ~ columns ~ index_dict.unique ~ invocation_id)) }} on {{ relation }} ({{ columns }})
{%- endmacro %}

{# Predicates know the table by its own name beside a single key, and by an alias beside a list. #}
{% macro duckdb__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set alias = 'DBT_INTERNAL_DEST' if 'dbt_internal_dest' in incremental_predicates | lower else none if unique_key is string else 'DBT_INCREMENTAL_TARGET' -%}
  {{ dbt.default__get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates, alias) }}
{%- endmacro %}

{# The source is a relation, or any text that can follow FROM. #}
{% macro duckdb__get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none) -%}
  {%- set given = get_columns_in_query('select * from ' ~ source) if source is string else adapter.get_columns_in_relation(source) | map(attribute='name') -%}
  {%- set given = given | map('lower') | list -%}
  {%- set columns, clauses = [], config.get('merge_clauses') or {} -%}
  {%- for column in dest_columns if column.name | lower in given %}{% do columns.append(column) %}{% endfor -%}
  {%- set update = {'action': 'update', 'condition': config.get('merge_update_condition'), 'update': {
    'include': config.get('merge_update_columns'), 'exclude': config.get('merge_exclude_columns'), 'set_expressions': config.get('merge_update_set_expressions')}} -%}
  {%- set insert = {'action': 'insert', 'condition': config.get('merge_insert_condition')} -%}
{{ dbt.merge_into(target, source, config.get('merge_on_using_columns') or unique_key, incremental_predicates) }}
{% for matched, listed in [('matched', clauses.when_matched or [update]), ('not matched', clauses.when_not_matched or [insert])] -%}
{% for clause in listed -%}
when {{ matched }}{{ ' by ' ~ clause.by if clause.by }}{{ ' and ' ~ dbt.all_conditions([], clause.condition) if clause.condition }} then {{ dbt.duckdb_merge_action(clause, columns) }}
{% endfor %}{% endfor -%}
{{ 'returning ' ~ dbt.as_list(config.get('merge_returning_columns')) | join(', ') if config.get('merge_returning_columns') }}
{%- endmacro %}

{% macro duckdb_merge_action(clause, columns) -%}
  {%- if clause.action in ('delete', 'do_nothing') -%}
    {{ clause.action | replace('_', ' ') }}
  {%- elif clause.action == 'error' -%}
    error {{ adapter.quote_text(clause.error_message or 'a row met a merge clause whose action is error') }}
  {%- elif clause.action not in ('insert', 'update') -%}
    {%- do exceptions.raise_compiler_error("merge_clauses: action '" ~ clause.action ~ "' must be insert, update, delete, do_nothing or error") -%}
  {%- elif clause.mode == 'by_position' -%}
    {{ clause.action }} by position
  {%- elif clause.action == 'insert' and clause.insert -%}
    insert ({{ clause.insert.columns | join(', ') }}) values ({{ clause.insert['values'] | join(', ') }})
  {%- elif clause.action == 'insert' -%}
    {%- set names = columns | map(attribute='quoted') | list -%}
    insert ({{ names | join(', ') }}) values (DBT_INTERNAL_SOURCE.{{ names | join(', DBT_INTERNAL_SOURCE.') }})
  {%- else -%}
    {%- set update, assigned = clause.get('update') or {}, {} -%}
    {%- for name in get_merge_update_columns(update.include, update.exclude, columns) if not clause.set_expressions -%}
      {%- do assigned.update({name.strip('"') | lower: name ~ ' = DBT_INTERNAL_SOURCE.' ~ name}) -%}
    {%- endfor -%}
    {%- for name, value in (clause.set_expressions or update.set_expressions or {}).items() -%}
      {%- do assigned.update({name.strip('"') | lower: name ~ ' = ' ~ value}) -%}
    {%- endfor -%}
    {{ 'update set ' ~ assigned.values() | join(', ') if assigned else 'do nothing' }}
  {%- endif -%}
{%- endmacro %}

{% macro duckdb__get_catalog_sql(database, schemas) -%}
select database_name, schema_name, table_name, r.kind, r.comment, null, c.column_name, c.data_type, c.comment, c.column_index
from (
  select database_name, schema_name, table_name, 'BASE TABLE' as kind, comment from duckdb_tables()
  union all
  select database_name, schema_name, view_name, 'VIEW', comment from duckdb_views()
) as r
join duckdb_columns() as c using (database_name, schema_name, table_name)
where {{ dbt._names_match('database_name', database) }}
  and lower(schema_name) in ({% for schema in schemas %}lower({{ adapter.quote_text(schema) }}){{ ', ' if not loop.last }}{% endfor %})
order by c.column_index
{%- endmacro %}

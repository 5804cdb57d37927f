{# What docs generate knows of some schemas of one database. #}
{% macro get_catalog(information_schema, schemas) %}{{ return(adapter.dispatch('get_catalog', 'dbt')(information_schema, schemas)) }}{% endmacro %}
{% macro default__get_catalog(information_schema, schemas) %}
  {{ return(run_query(dbt.get_catalog_sql(information_schema.database, schemas)).rename(dbt._catalog_fields())) }}
{% endmacro %}

{# The rows cover at least the relations. #}
{% macro get_catalog_relations(information_schema, relations) %}{{ return(adapter.dispatch('get_catalog_relations', 'dbt')(information_schema, relations)) }}{% endmacro %}
{% macro default__get_catalog_relations(information_schema, relations) %}
  {{ return(get_catalog(information_schema, relations | map(attribute='schema') | unique | list)) }}
{% endmacro %}

{% macro _catalog_fields() %}
  {{ return([
    'table_database', 'table_schema', 'table_name', 'table_type', 'table_comment', 'table_owner', 'column_name', 'column_type', 'column_comment', 'column_index'
  ]) }}
{% endmacro %}

{# The answer of a project's own get_catalog or get_catalog_relations, as rows of get_catalog_sql. #}
{% macro _own_catalog(relations) %}
  {% set rows = [] %}
  {% for found in get_catalog_relations(relations[0].information_schema(), relations).order_by('column_index') %}
    {% set row = [] %}
    {% for field in dbt._catalog_fields() %}{% do row.append(found.get(field)) %}{% endfor %}
    {% do rows.append(row) %}
  {% endfor %}
  {{ return(rows) }}
{% endmacro %}

{# A row for each column in some schemas of one database, in the order of the columns. #}
{% macro get_catalog_sql(database, schemas) %}{{ adapter.dispatch('get_catalog_sql', 'dbt')(database, schemas) }}{% endmacro %}
{% macro default__get_catalog_sql(database, schemas) -%}
select t.table_catalog, t.table_schema, t.table_name, t.table_type, t.comment, t.table_owner, c.column_name, c.data_type, c.comment, c.ordinal_position
from {{ adapter.quote(database) }}.information_schema.tables as t
join {{ adapter.quote(database) }}.information_schema.columns as c on c.table_schema = t.table_schema and c.table_name = t.table_name
where t.table_schema in ({% for schema in schemas %}{{ adapter.quote_text(schema) }}{{ ', ' if not loop.last }}{% endfor %})
order by c.ordinal_position
{%- endmacro %}

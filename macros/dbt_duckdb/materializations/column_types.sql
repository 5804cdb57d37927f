{# DuckDB alters no column of a table that has an index, so the indexes are made again around it. #}
{% macro duckdb__alter_column_type(relation, column_name, new_column_type) %}
  {% set indexes = dbt._indexes_of(relation.database or '', relation.schema or '', relation.identifier) %}
  {% for name, _, _ in indexes %}{% do adapter.execute('drop index ' ~ relation.without_identifier() ~ '.' ~ adapter.quote(name)) %}{% endfor %}
  {% do dbt.default__alter_column_type(relation, column_name, new_column_type) %}
  {% for name, is_unique, keys in indexes %}
    {% do adapter.execute('create %sindex %s on %s (%s)' % ('unique ' if is_unique else '', adapter.quote(name), relation, keys)) %}
  {% endfor %}
{% endmacro %}

{# Each index of a table: its name, whether it is unique, and its keys as SQL. #}
{% macro _indexes_of(database, schema, table) %}
  {% set listing %}
    select index_name, is_unique, array_to_string(expressions::varchar[], ', ') from system.main.duckdb_indexes()
    where {{ dbt._names_match('database_name', database) }} and {{ dbt._names_match('schema_name', schema) }} and {{ dbt._names_match('table_name', table) }}
  {% endset %}
  {{ return(run_query(listing)) }}
{% endmacro %}

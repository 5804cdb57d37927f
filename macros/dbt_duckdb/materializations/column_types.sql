{# DuckDB alters no column of a table that has an index, so the indexes are made again around it. #}
{% macro duckdb__alter_column_type(relation, column_name, new_column_type) %}
  {% set indexes = run_query(
    "select index_name, is_unique, array_to_string(expressions::varchar[], ', ') from duckdb_indexes() where lower(database_name) = lower(%s) and lower(schema_name) = lower(%s) and lower(table_name) = lower(%s)"
    % (adapter.quote_text(relation.database or ''), adapter.quote_text(relation.schema or ''), adapter.quote_text(relation.identifier))) %}
  {% for name, _, _ in indexes %}{% do adapter.execute('drop index ' ~ relation.without_identifier() ~ '.' ~ adapter.quote(name)) %}{% endfor %}
  {% do dbt.default__alter_column_type(relation, column_name, new_column_type) %}
  {% for name, is_unique, keys in indexes %}
    {% do adapter.execute('create %sindex %s on %s (%s)' % ('unique ' if is_unique else '', adapter.quote(name), relation, keys)) %}
  {% endfor %}
{% endmacro %}

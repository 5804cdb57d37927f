{# What a project's copy of dbt-duckdb's table or incremental materialization calls. purlin's own need none of it. #}

{# DuckDB cannot rename a table that has an index. #}
{% macro drop_indexes_on_relation(relation) %}
  {% for index in dbt._indexes_of(relation.database or target.database, relation.schema or target.schema, relation.identifier) %}
    {% do run_query('drop index ' ~ relation.incorporate(path={'identifier': index[0]}).quote(identifier=true).render()) %}
  {% endfor %}
{% endmacro %}

{% macro duckdb__dispatch_temporary_relation(target_relation, batch_id='') %}
  {{ return({'relation': make_temp_relation(target_relation), 'temporary': true}) }}
{% endmacro %}

{# These settings are DuckLake's, which purlin ignores. #}
{% macro duckdb__get_partitioned_by(relation, temporary) %}{{ return(none) }}{% endmacro %}
{% macro duckdb__get_sorted_by(relation, temporary) %}{{ return(none) }}{% endmacro %}

{# What keeps the checks of a large load cheap on DuckDB. #}

{# Below this many rows, the questions that find a quicker way take longer than they save. #}
{% macro duckdb_many_rows() %}{{ return(100000) }}{% endmacro %}

{# Where nearly every key is different, grouping is the slowest way to show it. Equal hashes only raise a doubt. #}
{% macro duckdb__keys_are_sound(relation, keys, keyless_too) %}
  {% set many, listed, present = dbt.duckdb_many_rows(), keys | join(', '), dbt.key_is_present(keys) %}
  {% if run_query('select count(*) from (select 1 from %s limit %d)' % (relation, many))[0][0] < many %}
    {{ return(dbt.default__keys_are_sound(relation, keys, keyless_too)) }}
  {% endif %}
  {% if keys | length == 1 and adapter.type_class(adapter.get_column_schema_from_query('select ' ~ listed ~ ' from ' ~ relation)[0].dtype) == 'integer' %}
    {% set low, high, count = run_query('select min(%s), max(%s), count(%s) from %s' % (listed, listed, '*' if keyless_too else listed, relation))[0] %}
    {# Integers that lie close together get a bit each. #}
    {% if low is not none and high - low < [64 * count, 10 ** 9] | min and -(10 ** 18) < low and high < 10 ** 18 %}
      {% set bits = 'bitstring_agg(cast(%s as bigint), %d, %d)' % (listed, low, high) %}
      {{ return(run_query('select bit_count(' ~ bits ~ ') from ' ~ relation)[0][0] == count) }}
    {% endif %}
  {% endif %}
  {# A row without a key gets the hash 0, which is taken to come before the first. #}
  {% set hashes = 'select if(%s, hash(%s), 0::ubigint) as key_hash from %s where %s order by 1' % (present, listed, relation, 'true' if keyless_too else present) %}
  {{ return(not run_query('select 1 from (' ~ hashes ~ ') qualify key_hash = lag(key_hash, 1, 0) over () limit 1').rows) }}
{% endmacro %}

{#
  Within a transaction, a query that only filters, joins and computes on DuckDB's own tables gives the same rows each time.
  Reading its keys once more then costs far less than a copy.
#}
{% macro duckdb__is_better_read_in_place(sql) %}
  {% set plan = run_query('select json_serialize_plan(' ~ adapter.quote_text(sql) ~ ', optimize := true)')[0][0] %}
  {% set steps = modules.re.findall('"type":"LOGICAL_(\\w+)"', plan) %}
  {% if not steps or steps | reject('in', ['GET', 'FILTER', 'PROJECTION', 'COMPARISON_JOIN', 'UNION']) | list
    or steps.count('GET') != plan.count('"path":["seq_scan"]') or '"sample_size"' in plan %}
    {{ return(false) }}
  {% endif %}
  {% set estimates = modules.re.findall('"Estimated Cardinality": "([1-9][0-9]*)"', run_query('explain (format json) ' ~ sql)[0][1]) %}
  {% if not estimates or estimates[-1] | int < dbt.duckdb_many_rows() %}{{ return(false) }}{% endif %}
  {% set volatile = run_query("select function_name from duckdb_functions() where stability = 'VOLATILE'").columns[0].values() %}
  {{ return(not modules.re.findall('"path":\\[[^\\]]*"(\\w+)"\\]', plan) | select('in', volatile) | list) }}
{% endmacro %}

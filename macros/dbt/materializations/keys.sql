{% macro as_list(value) %}{{ return([] if not value else [value] if value is string else value | list) }}{% endmacro %}

{% macro all_conditions(conditions, more=none) %}({{ (conditions + dbt.as_list(more)) | join(') and (') }}){% endmacro %}

{# "a, b" is two columns; any other text is one expression. #}
{% macro unique_key_parts(unique_key) %}
  {% if unique_key is string and ',' in unique_key and '(' not in unique_key and "'" not in unique_key %}
    {{ return(unique_key.split(',') | map('trim') | list) }}
  {% endif %}
  {{ return(dbt.as_list(unique_key)) }}
{% endmacro %}

{% macro key_is_present(keys, alias=none) -%}
  ({% for key in keys %}({{ alias ~ '.' if alias }}{{ key }}) is not null{{ ' or ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# NULL matches NULL within a key, but a key that is all NULL matches nothing. #}
{% macro keys_match(keys, left, right) -%}
  {%- if keys | length == 1 -%}
    {{ left }}.{{ keys[0] }} = {{ right }}.{{ keys[0] }}
  {%- else -%}
    {% for key in keys %}{{ left }}.{{ key }} is not distinct from {{ right }}.{{ key }} and {% endfor %}{{ dbt.key_is_present(keys, left) }}
  {%- endif -%}
{%- endmacro %}

{# The keys of new rows, under names of their own. Beside them, a key that is an expression reads only the stored row. #}
{% macro new_keys(source, keys, distinct=false) -%}
  (select {{ 'distinct ' if distinct }}{{ dbt.numbered_keys(keys) }} from {{ source }} where {{ dbt.key_is_present(keys) }}) as DBT_INTERNAL_SOURCE
{%- endmacro %}

{% macro is_a_new_key(keys) -%}
  {% for key in keys %}({{ key }}) is not distinct from DBT_INTERNAL_SOURCE.purlin_unique_key_{{ loop.index }}{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro numbered_keys(keys) -%}
  {% for key in keys %}{{ key }} as purlin_unique_key_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro numbered_key_names(keys, alias) %}
  {% set names = [] %}
  {% for _ in keys %}{% do names.append(alias ~ '.purlin_unique_key_' ~ loop.index) %}{% endfor %}
  {{ return(names) }}
{% endmacro %}

{% macro get_keys_sql(relation, unique_key) %}select {{ dbt.unique_key_parts(unique_key) | join(', ') }} from {{ relation }}{% endmacro %}

{# The condition's answer, with the hash of the row's key noted on the way. #}
{% macro tallied(tally, hash, condition='true') %}purlin_tally({{ tally }}, {{ hash }}, coalesce({{ condition }}, false)){% endmacro %}

{# A row with no key gives 0, which spoils a tally. The hash is inverted because that of the key 0 is 0. #}
{% macro key_hash(keys) %}if({{ dbt.key_is_present(keys) }}, ~hash({{ keys | join(', ') }}), 0::ubigint){% endmacro %}

{% macro get_tally_keys_sql(tally, relation, keys, keyless_too) -%}
select bool_and({{ dbt.tallied(tally, dbt.key_hash(keys)) }}) from {{ relation }}{{ '' if keyless_too else ' where ' ~ dbt.key_is_present(keys) }}
{%- endmacro %}

{% macro get_repeated_key_sql(relation, keys, keyless_too, having='count(*) > 1') -%}
select {{ keys | join(', ') }} from {{ relation }}
{{ '' if keyless_too else 'where ' ~ dbt.key_is_present(keys) }}
group by {{ keys | join(', ') }} having {{ having }} limit 1
{%- endmacro %}

{# With keyless_too, one row that has no key is enough. #}
{% macro get_unsound_key_sql(relation, keys, keyless_too) -%}
  {{ dbt.get_repeated_key_sql(relation, keys, keyless_too, 'count(*) > 1' ~ (' or count_if(not ' ~ dbt.key_is_present(keys) ~ ') > 0' if keyless_too else '')) }}
{%- endmacro %}

{% macro get_distinct_keyed_rows_sql(relation, keys, keyless_too=false) -%}
select distinct * from {{ relation }} where {{ dbt.key_is_present(keys) }}
union all
select {{ 'distinct ' if keyless_too }}* from {{ relation }} where not {{ dbt.key_is_present(keys) }}
{%- endmacro %}

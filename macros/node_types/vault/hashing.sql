{# Hash keys and hashdiffs. Vaults store the results for good, so no formula here may ever change.
   `hashing` is vault.hash of purlin.yml, and each of `columns` has `quoted` and `data_type`. #}

{% macro vault_hash(hashing, kind, columns) %}
  {% if hashing.convention == 'automate_dv' %}
    {{ return(vault_stored_hash(hashing, vault_automate_dv_hash(hashing, kind, columns))) }}
  {% elif hashing.convention == 'purlin' and kind == 'hashdiff' %}
    {{ return(vault_exact_hash(hashing, columns)) }}
  {% endif %}
  {{ return(vault_scalefree_hash(hashing, kind, columns)) }}
{% endmacro %}

{# Each value in double quotes, with its own doubled, so that no two rows give the same text. #}
{% macro vault_exact_hash(hashing, columns) %}
  {% set parts = [] %}
  {% for column in columns %}
    {% set text = vault_text(column.quoted, column.data_type) %}
    {% do parts.append(vault_in_quotes(vault_replaced(text, [['"', '""']]) if vault_is_free_text(column) else text)) %}
  {% endfor %}
  {{ return(vault_digest(hashing, vault_joined(parts))) }}
{% endmacro %}

{% macro vault_scalefree_rules(convention) %}
  {% set first = {'upper': ['hashdiff'], 'trim': ['hashkey', 'hashdiff'], 'replace': [['^^', '--']], 'delete': [10, 9, 11, 13]} %}
  {% set second = dict(first, upper=['hashkey'], replace=[
      ['"', 'dv4dbt-quote-replacement'], ['^^', 'dv4dbt-null-replacement'], ['||', 'dv4dbt-concat-replacement']]) %}
  {{ return({
      'datavault4coalesce': dict(first, upper=['hashkey', 'hashdiff'], delete=[10, 9, 13]),
      'datavault4dbt_1': first,
      'datavault4dbt_1_16': dict(first, trim=['hashkey']),
      'datavault4dbt_2': second,
      'purlin': second
  }[convention]) }}
{% endmacro %}

{% macro vault_scalefree_hash(hashing, kind, columns) %}
  {% set rules, parts, free = vault_scalefree_rules(hashing.convention), [], [] %}
  {% for column in columns %}
    {% set text = vault_text(column.quoted, column.data_type) if hashing.convention == 'purlin' else 'cast(' ~ column.quoted ~ ' as varchar)' %}
    {% if vault_is_free_text(column) %}
      {% do free.append(column) %}
      {% set text = vault_replaced('trim(' ~ text ~ ", ' ')" if kind in rules['trim'] else text, [['\\', '\\\\']] + rules['replace']) %}
    {% endif %}
    {% do parts.append(vault_in_quotes(text)) %}
  {% endfor %}
  {% set text = namespace(sql='upper(' ~ vault_joined(parts) ~ ')' if kind in rules['upper'] else vault_joined(parts)) %}
  {% for code in rules['delete'] if free %}{% set text.sql = 'replace(' ~ text.sql ~ ', chr(' ~ code ~ "), '')" %}{% endfor %}
  {{ return('coalesce(' ~ vault_digest(hashing, vault_unless_all_null(text.sql, parts)) ~ ', ' ~ vault_ghost_hashes(hashing)[0] ~ ')') }}
{% endmacro %}

{% macro vault_automate_dv_hash(hashing, kind, columns) %}
  {% set parts, by_name = [], {} %}
  {% for column in columns %}{% do by_name.update({column.quoted.strip('"') | upper: column}) %}{% endfor %}
  {% for column in (columns if kind == 'hashkey' else by_name | dictsort(true) | map('last')) %}
    {% do parts.append('coalesce(nullif(upper(trim(cast(' ~ column.quoted ~ " as varchar), ' ')), ''), '^^')") %}
  {% endfor %}
  {{ return(vault_digest(hashing, vault_unless_all_null(vault_joined(parts), parts) if kind == 'hashkey' else vault_joined(parts))) }}
{% endmacro %}

{# The hashdiff of a multi-active set: the digest of its members' hashdiffs, sorted and joined. NULL is no member. #}
{% macro vault_set_hash(hashing, member, partition) %}
  {% set hex = vault_text(member, 'binary') if hashing.convention == 'automate_dv' else member %}
  {{ return(vault_stored_hash(hashing, vault_digest(hashing, adapter.dispatch('vault_sorted_and_joined', 'dbt')(hex) ~ ' over (partition by ' ~ partition ~ ')'))) }}
{% endmacro %}
{% macro default__vault_sorted_and_joined(text) %}listagg({{ text }}, '||') within group (order by {{ text }}){% endmacro %}
{% macro duckdb__vault_sorted_and_joined(text) %}string_agg({{ text }}, '||' order by {{ text }}){% endmacro %}

{# The hashes of the unknown ghost and of the error ghost. #}
{% macro vault_ghost_hashes(hashing) %}
  {% set digits = {'md5': 32, 'sha1': 40, 'sha256': 64}[hashing.algorithm] %}
  {{ return([vault_stored_hash(hashing, adapter.quote_text('0' * digits)), vault_stored_hash(hashing, adapter.quote_text('f' * digits))]) }}
{% endmacro %}

{% macro vault_stored_hash(hashing, hex) %}
  {{ return(adapter.dispatch('vault_from_hex', 'dbt')(hex) if hashing.convention == 'automate_dv' else hex) }}
{% endmacro %}
{% macro default__vault_from_hex(hex) %}to_binary({{ hex }}, 'HEX'){% endmacro %}
{% macro duckdb__vault_from_hex(hex) %}unhex({{ hex }}){% endmacro %}

{% macro vault_digest(hashing, text) %}{{ return(adapter.dispatch('vault_digest', 'dbt')(hashing.algorithm, text)) }}{% endmacro %}
{% macro default__vault_digest(algorithm, text) %}{{ 'sha2(' ~ text ~ ', 256)' if algorithm == 'sha256' else algorithm ~ '(' ~ text ~ ')' }}{% endmacro %}
{% macro duckdb__vault_digest(algorithm, text) %}{{ algorithm }}({{ text }}){% endmacro %}

{# Whether a column's text may hold anything to trim, replace or delete. Sparing the others those steps changes no hash. #}
{% macro vault_is_free_text(column) %}
  {{ return(adapter.type_class(column.data_type) not in ('integer', 'decimal', 'float', 'boolean', 'date')) }}
{% endmacro %}

{% macro vault_replaced(text, pairs) %}
  {% if not pairs %}{{ return(text) }}{% endif %}
  {{ return(vault_replaced('replace(' ~ text ~ ', ' ~ adapter.quote_text(pairs[0][0]) ~ ', ' ~ adapter.quote_text(pairs[0][1]) ~ ')', pairs[1:])) }}
{% endmacro %}

{% macro vault_in_quotes(text) %}coalesce('"' || {{ text }} || '"', '^^'){% endmacro %}

{# One call for all parts: a chain of || would nest as deep as the table is wide. #}
{% macro vault_joined(parts) %}{{ return(parts[0] if parts | length == 1 else "concat_ws('||', " ~ parts | join(', ') ~ ')') }}{% endmacro %}

{% macro vault_unless_all_null(text, parts) %}nullif({{ text }}, '{{ (['^^'] * parts | length) | join('||') }}'){% endmacro %}

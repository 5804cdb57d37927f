{# Reading a history as of a time, for the end-dated views, reference_table, pit and bridge. #}

{# The rows of a history with purlin_next, the load date of their key's next version. With `sets`, a version may have several rows. #}
{% macro vault_spans(rows, keys, load_date, sets=false) -%}
{%- set following = 'lead(' ~ load_date ~ ') over (partition by ' ~ keys | join(', ') ~ ' order by ' ~ load_date ~ ')' -%}
{%- if sets -%}
select *, max(nullif(purlin_following, {{ load_date }})) over (partition by {{ keys | join(', ') }}, {{ load_date }}) as purlin_next
from (select *, {{ following }} as purlin_following from {{ rows }}) as followed
{%- else -%}
select *, {{ following }} as purlin_next from {{ rows }}
{%- endif %}
{%- endmacro %}

{# The condition that a row of vault_spans is its key's version at a moment. #}
{% macro vault_span_holds(span, load_date, moment) -%}
{{ span }}.{{ load_date }} <= {{ moment }} and ({{ span }}.purlin_next is null or {{ moment }} < {{ span }}.purlin_next)
{%- endmacro %}

{# The condition that two aliases agree in some columns, which may have other names on the right. #}
{% macro vault_match(left, right, columns, nullable=false, right_columns=none) %}
  {% set terms = [] %}
  {% for ours, theirs in zip(columns, right_columns or columns) %}
    {% do terms.append(left ~ '.' ~ ours ~ (' is not distinct from ' if nullable else ' = ') ~ right ~ '.' ~ theirs) %}
  {% endfor %}
  {{ return(terms | join(' and ')) }}
{% endmacro %}

{# As vault_ghost_date, for a query that need not have a record source. Then the load date alone tells. #}
{% macro vault_ghost_date_in(query, load_date) %}
  {{ return(vault_ghost_date(load_date, vault_own_column(query, vault_terms().rsrc) or "'SYSTEM'")) }}
{% endmacro %}

{# A table of the vault without its ghosts, as a subquery of some of its columns and its load date. #}
{% macro vault_without_ghosts(query, columns, at) -%}
{%- set load_date = vault_time_column(query, purlin.settings.vault.columns.ldts, at) -%}
(select {% for column in columns %}{{ column }}, {% endfor %}{{ load_date }} as {{ vault_terms().ldts }} from {{ query }} where {{ vault_ghost_date_in(query, load_date) }} is null)
{%- endmacro %}

{% macro vault_snapshots(node) -%}
{%- set moment = vault_time_column(node.snapshots, purlin.settings.vault.columns.sdts, 'snapshots') -%}
(select distinct {{ moment }} as moment from {{ node.snapshots }})
{%- endmacro %}

{# The file of the table behind a query: through an end-dated view, that of its satellite. It is empty if there is none. #}
{% macro vault_declaration(query) %}
  {% set declared = query.node or {} %}
  {% if declared and 'high_water_mark' not in declared and ('hashkey' in declared or 'reference_keys' in declared) and purlin.is_query(declared.from) %}
    {{ return(vault_declaration(declared.from) or declared) }}
  {% endif %}
  {{ return(declared) }}
{% endmacro %}

{# The comments of a satellite's technical columns, for a view of it. Those that its file describes are inherited instead. #}
{% macro vault_passed_comments(query) %}
  {% set declared = vault_declaration(query) %}
  {% set described = (declared.get('columns') or []) | selectattr('description') | map(attribute='name') | map('lower') | list %}
  {% set comments = [] %}
  {% for comment in vault_table_comments(declared) if comment.name | lower not in described %}{% do comments.append(comment) %}{% endfor %}
  {{ return(comments) }}
{% endmacro %}

{# The names of the key of what a query reads: those given, or those that its file declares, or else the fallback. #}
{% macro vault_key_names(query, given=none, fallback=none) %}
  {% set declared = vault_declaration(query) %}
  {{ return(dbt.as_list(given or declared.get('hashkey') or declared.get('reference_keys') or fallback or [])) }}
{% endmacro %}

{% macro vault_check_key(query, given, option, at='from') %}
  {% if not vault_key_names(query, given) %}
    {% do purlin.reject(at, "'" ~ option ~ "' is needed, since '" ~ at.split('.')[-1] ~ "' is not a table of the vault that declares its key", "name the key under '" ~ option ~ "'") %}
  {% endif %}
{% endmacro %}

{# A satellite must have as many key columns as its parent, and if it is a node, be one that keeps history. #}
{% macro vault_check_satellites(node, keys) %}
  {% for satellite in node.satellites %}
    {% set declared, at = vault_declaration(satellite), 'satellites.' ~ loop.index0 %}
    {% if 'business_keys' in declared or 'foreign_hashkeys' in declared or 'hashkeys' in declared %}
      {% do purlin.reject(at, satellite.parent.name ~ ' is a ' ~ declared.type ~ ', not a satellite', 'list only satellites here') %}
    {% elif keys and vault_key_names(satellite, fallback=keys) | length != keys | length %}
      {% do purlin.reject(at, satellite.parent.name ~ ' has another key than ' ~ keys | join(', '), "list only the satellites of 'from'") %}
    {% endif %}
  {% endfor %}
{% endmacro %}

{% macro vault_quoted(query, names, at) %}
  {% set quoted = [] %}
  {% for name in names %}{% do quoted.append(query.column(name, at).quoted) %}{% endfor %}
  {{ return(quoted) }}
{% endmacro %}

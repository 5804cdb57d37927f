{# What a stage is made of. #}

{% macro vault_check_stage(node) %}
  {% set taken = [vault_terms().ldts | lower, vault_terms().rsrc | lower] %}
  {% for hash in vault_declared_hashes(node) %}
    {% if purlin.name(hash.name) | lower in taken %}
      {% do purlin.reject(hash.at, "the stage already has a column '" ~ hash.name ~ "'", 'give the hash another name') %}
    {% endif %}
    {% do taken.append(purlin.name(hash.name) | lower) %}
  {% endfor %}
{% endmacro %}

{# A stage's hashes, as {name, kind, inputs, at}. #}
{% macro vault_declared_hashes(stage) %}
  {% set hashes = [] %}
  {% for kind in ['hashkey', 'hashdiff'] %}
    {% for name, inputs in (stage.get(kind ~ 's') or {}).items() %}
      {% do hashes.append({'name': name, 'kind': kind, 'inputs': inputs, 'at': kind ~ 's.' ~ name}) %}
    {% endfor %}
  {% endfor %}
  {{ return(hashes) }}
{% endmacro %}

{# A query's own column of a name, or none. #}
{% macro vault_own_column(query, name) %}
  {% for column in query.columns if column.quoted | lower == name | lower %}{{ return(column.quoted) }}{% endfor %}
  {{ return(none) }}
{% endmacro %}

{# The start of the run as SQL, if that is the stage's load date. #}
{% macro vault_run_start(node) %}
  {% if node.ldts is not none or vault_own_column(node.from, vault_terms().ldts) %}{{ return(none) }}{% endif %}
  {{ return(vault_moment(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f'))) }}
{% endmacro %}

{# An expression in brackets, which a comment at its end must not swallow. #}
{% macro vault_enclosed(sql) %}({{ sql }}{{ '\n' if '--' in sql or '//' in sql }}){% endmacro %}

{% macro vault_stage_load_date(node) %}
  {% if vault_run_start(node) %}{{ return(vault_run_start(node)) }}{% endif %}
  {% set written = vault_enclosed(node.ldts or vault_own_column(node.from, vault_terms().ldts)) %}
  {% set type = purlin.subquery('select ' ~ written ~ ' as load_date\nfrom ' ~ node.from).columns[0].data_type %}
  {% if adapter.type_class(type) not in ('timestamp', 'timestamp_tz', 'date', 'text') %}
    {% do purlin.reject('ldts', 'the load date has the type ' ~ type, "make 'ldts' a timestamp or a date") %}
  {% endif %}
  {{ return(vault_timestamp(written, adapter.type_class(type))) }}
{% endmacro %}

{% macro vault_stage_record_source(node) %}
  {% set parent = node.from.parent %}
  {% set name = model.name if parent is none else parent.source_name ~ '.' ~ parent.name if parent.resource_type == 'source' else parent.name %}
  {{ return('cast(' ~ vault_enclosed(node.rsrc or vault_own_column(node.from, vault_terms().rsrc) or adapter.quote_text(name)) ~ ' as varchar)') }}
{% endmacro %}

{# The columns that some names mean in a stage, which may be its load date or its record source. #}
{% macro vault_stage_inputs(node, names, at) %}
  {% set terms, columns = vault_terms(), [] %}
  {% for name in names %}
    {% set type = {terms.ldts | lower: 'timestamp', terms.rsrc | lower: 'varchar'}.get(purlin.name(name) | lower) %}
    {% do columns.append({'quoted': purlin.name(name), 'data_type': type} if type else node.from.column(name, at)) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# The hashes that a stage over another stage, or over a table of the vault, passes on. #}
{% macro vault_passed_hashes(node) %}
  {% set declared = vault_declaration(node.from) %}
  {% set hashes = vault_declared_hashes(declared) + vault_layout(declared) | selectattr('at', 'in', ['hashkey', 'foreign_hashkeys', 'hashdiff']) | list %}
  {{ return(hashes | map(attribute='name') | map('trim', '"') | map('lower') | list) }}
{% endmacro %}

{# The rows of a stage's source. Those of the vault lose their ghosts, which would be hashed as if they were real. #}
{% macro vault_stage_source(node) %}
  {% set load_date = vault_own_column(node.from, vault_terms().ldts) if vault_passed_hashes(node) else none %}
  {{ return(node.from ~ ('\nwhere ' ~ vault_ghost_date_in(node.from, load_date) ~ ' is null' if load_date else '')) }}
{% endmacro %}

{# The stage's columns, without its hashes, as {name, value, type, ghosts}. `type` is set where the file gives one. #}
{% macro vault_stage_columns(node) %}
  {% set terms, hashes, columns = vault_terms(), vault_passed_hashes(node), [] %}
  {% for column in node.from.columns if column.quoted | lower not in (terms.ldts | lower, terms.rsrc | lower) %}
    {% set type = vault_declared_type(node, column.quoted) %}
    {% set ghosts = vault_ghost_hashes(purlin.settings.vault.hash) if column.name | lower in hashes else vault_ghost_values(type or column.data_type) %}
    {% do columns.append({'name': column.quoted, 'value': column.quoted, 'type': type, 'ghosts': ghosts}) %}
  {% endfor %}
  {% do columns.append({'name': terms.ldts, 'value': vault_stage_load_date(node), 'ghosts': [terms.first, terms.last]}) %}
  {% do columns.append({'name': terms.rsrc, 'value': vault_stage_record_source(node), 'ghosts': ["'SYSTEM'", "'ERROR'"]}) %}
  {{ return(columns) }}
{% endmacro %}

{# The stage's hashes, as {name, value, of_set}. One that is of a set has the hash of one member as its value. #}
{% macro vault_stage_hashes(node) %}
  {% set hashes = [] %}
  {% for hash in vault_declared_hashes(node) %}
    {% if vault_own_column(node.from, purlin.name(hash.name)) %}
      {% do purlin.reject(hash.at, "the source already has a column '" ~ hash.name ~ "'", 'give the hash another name') %}
    {% endif %}
    {% set of_set = hash.kind == 'hashdiff' and node.multi_active is not none %}
    {% set members = vault_stage_inputs(node, node.multi_active.keys, 'multi_active.keys') if of_set else [] %}
    {% set value = vault_hash(purlin.settings.vault.hash, hash.kind, members + vault_stage_inputs(node, hash.inputs, hash.at)) %}
    {% do hashes.append({'name': purlin.name(hash.name), 'value': value, 'of_set': of_set}) %}
  {% endfor %}
  {{ return(hashes) }}
{% endmacro %}

{# Rows with the hashdiffs of their members replaced by those of their sets, in which a repeated member counts once. #}
{% macro vault_stage_sets(node, rows, columns, hashes) -%}
{%- set key = purlin.name(node.multi_active.hashkey) %}
{%- set key = key if key | lower in hashes | map(attribute='name') | map('lower') else node.from.column(node.multi_active.hashkey, 'multi_active.hashkey').quoted %}
{%- set one_set = key ~ ', ' ~ vault_terms().ldts -%}
select {{ columns | map(attribute='name') | join(', ') }}
    {%- for hash in hashes %},
    {{ vault_set_hash(purlin.settings.vault.hash, 'purlin_member_' ~ loop.index, one_set) ~ ' as ' if hash.of_set }}{{ hash.name }}
    {%- endfor %}
from (
select *
    {%- for hash in hashes %}{% if hash.of_set %},
    case when row_number() over (partition by {{ one_set }}, {{ hash.name }} order by {{ key }}) = 1 then {{ hash.name }} end as purlin_member_{{ loop.index }}
    {%- endif %}{% endfor %}
from (
{{ rows }}
) as hashed
) as members
{%- endmacro %}

{% macro vault_stage_comments(node) %}
  {% set comments = vault_stamp_comments() %}
  {% for hash in vault_declared_hashes(node) %}
    {% do comments.append({'name': hash.name, 'description': ('Hash key of ' if hash.kind == 'hashkey' else 'Hashdiff of ') ~ hash.inputs | join(', ') ~ '.'}) %}
  {% endfor %}
  {{ return(comments) }}
{% endmacro %}

{% macro vault_stamp_comments(not_null=false) %}
  {% set names = purlin.settings.vault.columns %}
  {{ return([
      {'name': names.ldts, 'description': 'Load date: when the row arrived.', 'not_null': not_null},
      {'name': names.rsrc, 'description': 'Record source: where the row came from.', 'not_null': not_null}
  ]) }}
{% endmacro %}

{# What the loaded types are made of. They differ only in which of these keys they have, and in their way of loading. #}

{# The table's columns in order, as {name, at}. `at` is the key of the file that names one, or its role. #}
{% macro vault_layout(node) %}
  {% set names, layout, seen = purlin.settings.vault.columns, [], [] %}
  {% set stamps = {'ldts': names.ldts, 'rsrc': names.rsrc} %}
  {% for at in ['hashkey', 'business_keys', 'foreign_hashkeys', 'dependent_keys', 'reference_keys', 'hashdiff', 'ldts', 'rsrc', 'multi_active_keys', 'payload'] %}
    {% for name in dbt.as_list(stamps.get(at) or node.get(at) or []) if purlin.name(name) | lower not in seen %}
      {% do seen.append(purlin.name(name) | lower) %}
      {% do layout.append({'name': name, 'at': at}) %}
    {% endfor %}
  {% endfor %}
  {{ return(layout) }}
{% endmacro %}

{# What a table with hashes must keep for as long as it has rows. #}
{% macro vault_hash_settings() %}
  {{ return({'hash convention': purlin.settings.vault.hash.convention, 'hash algorithm': purlin.settings.vault.hash.algorithm}) }}
{% endmacro %}

{# The comment of a hash states those settings, so that the table knows them where no ledger does. #}
{% macro vault_table_comments(node) %}
  {% set comments, stated = vault_stamp_comments(not_null=true), [] %}
  {% for key, value in vault_hash_settings().items() %}{% do stated.append(' (' ~ key ~ ': ' ~ value ~ ')') %}{% endfor %}
  {% set meanings = {
      'hashkey': 'Hash key: the hash of the business keys.',
      'foreign_hashkeys': 'Hash key of a hub that the link connects.',
      'hashdiff': 'Hashdiff: the hash of the payload, by which a change is told.'
  } %}
  {% for column in vault_layout(node) if column.at in meanings %}
    {% do comments.append({'name': column.name, 'description': meanings[column.at] ~ stated | join, 'not_null': column.at != 'hashdiff'}) %}
  {% endfor %}
  {{ return(comments) }}
{% endmacro %}

{# The entries of `from`, as {query, rename, at}. `rename` gives the source's name for a column, by its lower-case name. #}
{% macro vault_sources(node) %}
  {% set sources = [] %}
  {% for entry in ([node.from] if purlin.is_query(node.from) else node.from) %}
    {% set rename = {} %}
    {% for theirs, ours in ({} if purlin.is_query(entry) else entry.rename).items() %}{% do rename.update({ours | lower: theirs}) %}{% endfor %}
    {% do sources.append({'query': entry if purlin.is_query(entry) else entry.from, 'rename': rename, 'at': 'from.' ~ loop.index0}) %}
  {% endfor %}
  {{ return(sources) }}
{% endmacro %}

{# The declaration of a hash, if the query is a stage that makes one of that name. #}
{% macro vault_hash_of(query, name) %}
  {% for hash in vault_declared_hashes(query.node or {}) if hash.name | lower == name | lower %}{{ return(hash) }}{% endfor %}
  {{ return(none) }}
{% endmacro %}

{# The columns that decide a column's value: for a hash, those that the stage hashes, so that reading them hashes nothing. #}
{% macro vault_deciding_columns(node, query, name, at) %}
  {% set hash = vault_hash_of(query, name) %}
  {% set sets = query.node.multi_active if hash and hash.kind == 'hashdiff' else none %}
  {% set names = hash.inputs + (sets.keys if sets else []) if hash else [] %}
  {% set derived = (node.derived or {}) | map('lower') | list %}
  {% if not hash or query.node.create_sql or (names + [name]) | map('lower') | select('in', derived) | list %}
    {{ return([query.column(name, at)]) }}
  {% endif %}
  {% set columns = vault_deciding_columns(node, query, sets.hashkey, at) if sets else [] %}
  {% for input in names %}{% do columns.append(query.column(input, 'from')) %}{% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# The layout with each column's name in SQL, and for each source its value and the columns that decide that. #}
{% macro vault_bound_layout(node) %}
  {% set layout, sources = vault_layout(node), vault_sources(node) %}
  {% for column in layout %}
    {% set found, deciding, kinds = [], [], {} %}
    {% for source in sources %}
      {% set theirs = source.rename.get(column.name | lower) %}
      {% set at = source.at if theirs or column.at in ('ldts', 'rsrc') else column.at %}
      {% do found.append(source.query.column(theirs or column.name, at)) %}
      {% do deciding.append(vault_deciding_columns(node, source.query, theirs or column.name, at) if found[-1].data_type != 'unknown' else []) %}
      {% do kinds.update({unpivot_kind(found[-1]): true}) %}
    {% endfor %}
    {% set keeps_name = column.at not in ('ldts', 'rsrc') and column.name | lower not in sources[0].rename %}
    {% do column.update({'quoted': found[0].quoted if keeps_name else purlin.name(column.name), 'deciding': deciding, 'found': found, 'mixed': kinds | length > 1}) %}
  {% endfor %}
  {{ return(layout) }}
{% endmacro %}

{# A column's value in one source. Where it is stored as text, or text is stored as something else, the ghosts need other values. #}
{% macro vault_value(node, column, index, ghost_date) %}
  {% set found, terms = column.found[index], vault_terms() %}
  {% set type = vault_declared_type(node, column.quoted) or ('varchar' if column.mixed else none) %}
  {% set as_text = 'cast(' ~ found.quoted ~ ' as varchar)' %}
  {% if not type or column.at in ('hashkey', 'foreign_hashkeys', 'hashdiff', 'rsrc') or 'text' not in (adapter.type_class(type), adapter.type_class(found.data_type)) %}
    {{ return(as_text if column.mixed else found.quoted) }}
  {% endif %}
  {% set unknown, error = vault_ghost_values(type) %}
  {{ return('case ' ~ ghost_date ~ ' when ' ~ terms.first ~ ' then cast(' ~ unknown ~ ' as varchar) when ' ~ terms.last ~ ' then cast(' ~ error ~ ' as varchar) else ' ~ as_text ~ ' end') }}
{% endmacro %}

{# The entries of order_by, as {column, name, last_first}: its name in a load, and the ORDER BY term that puts the winner first. #}
{% macro vault_tie_breakers(node) %}
  {% set breakers = [] %}
  {% for entry in node.get('order_by') or [] %}
    {% set name, direction, nulls = modules.re.fullmatch('(?is)(.*?)(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?', entry | trim).groups('') %}
    {% do breakers.append({
        'column': node.from.column(name, 'order_by'),
        'name': 'purlin_order_' ~ loop.index,
        'last_first': 'purlin_order_' ~ loop.index ~ (' asc' if direction | lower == 'desc' else ' desc') ~ (' nulls last' if nulls | lower == 'first' else ' nulls first')
    }) %}
  {% endfor %}
  {{ return(breakers) }}
{% endmacro %}

{# The rows that the sources offer the table. `flag` names a last column that is true. For a load they also have
   purlin_source, the columns of order_by, and a checksum of all that decides the row. #}
{% macro vault_offered_rows(node, ghosts=true, flag=none, for_load=false) -%}
{%- set layout, breakers = vault_bound_layout(node), vault_tie_breakers(node) %}
{%- for source in vault_sources(node) %}
  {%- set index, selected, conditions = loop.index0, [], [] %}
  {%- set stamp, origin = layout | selectattr('at', 'in', ['ldts', 'rsrc']) | map(attribute='found') | map(attribute=index) | list %}
  {%- set load_date = vault_timestamp(stamp.quoted, adapter.type_class(stamp.data_type)) %}
  {%- set ghost_date = vault_ghost_date(load_date, origin.quoted) %}
  {#- The record source comes first, where DuckDB hashes a constant one only once. #}
  {%- set deciding = [origin] %}
  {%- for column in layout %}
    {%- set value = load_date if column.at == 'ldts' else vault_value(node, column, index, ghost_date) %}
    {%- do selected.append(value if value == column.quoted else value ~ ' as ' ~ column.quoted) %}
    {%- do deciding.extend(column.deciding[index] if column.at not in ('ldts', 'rsrc') else []) %}
    {%- if column.at in ('hashkey', 'foreign_hashkeys') and purlin.settings.vault.hash.convention == 'automate_dv' %}
      {%- do conditions.append(column.found[index].quoted ~ ' is not null') %}
    {%- endif %}
  {%- endfor %}
  {%- do selected.extend(['true as ' ~ flag] if flag else []) %}
  {%- do conditions.extend([] if ghosts else [ghost_date ~ ' is null']) %}
  {%- if for_load %}
    {%- for breaker in breakers %}
      {%- do selected.append(breaker.column.quoted ~ ' as ' ~ breaker.name) %}
      {%- do deciding.append(breaker.column) %}
    {%- endfor %}
    {%- do selected.extend([index ~ ' as purlin_source', vault_row_checksum(deciding, index) ~ ' as purlin_checksum']) %}
  {%- endif %}
  {%- if not loop.first %}
union all
{% endif -%}
select
    {{ selected | join(',\n    ') }}
from {{ source.query }}
  {%- if conditions %}
where {{ conditions | join(' and ') }}
  {%- endif %}
{%- endfor %}
{%- endmacro %}

{% macro vault_key_origin(node) %}
  {% set hash = vault_hash_of(node.from, node.hashkey) if purlin.is_query(node.from) and 'hashkey' in node else none %}
  {{ return('select ' ~ vault_quoted(node.from, hash.inputs, 'from') | join(', ') ~ ' from ' ~ node.from if hash else none) }}
{% endmacro %}

{# The arguments of the ways of loading first_row and changes, which load_dates.sql describes. #}
{% macro vault_load_with(node, ghosts=true, flag=none) %}
  {% set terms, hashing, named, formulas = vault_terms(), purlin.settings.vault.hash, {}, {} %}
  {% for column in vault_bound_layout(node) %}
    {% do named.setdefault(column.at, []).append(column.quoted) %}
    {% set inputs = [] %}
    {% for input in column.deciding | sum(start=[]) %}{% do inputs.append(input.quoted ~ ' ' ~ input.data_type) %}{% endfor %}
    {% do formulas.update({column.quoted: inputs | join(', ')}) %}
  {% endfor %}
  {% for source in vault_sources(node) if source.query.node and 'hashkeys' in source.query.node %}
    {% do formulas.update({terms.rsrc: formulas[terms.rsrc] ~ ', ' ~ (source.query.node.rsrc or source.query.parent.name ~ ' ' ~ source.query.node.from)}) %}
  {% endfor %}
  {% set breakers = vault_tie_breakers(node) %}
  {% set fixed = {'beginning of time': purlin.settings.vault.beginning_of_time, 'end of time': purlin.settings.vault.end_of_time} %}
  {% do fixed.update(vault_hash_settings() if named.hashkey or named.hashdiff else {}) %}
  {{ return({
      'rows': vault_offered_rows(node, ghosts, flag, for_load=true),
      'extra_columns': ['purlin_source', 'purlin_checksum'] + breakers | map(attribute='name') | list,
      'key': named.hashkey or named.reference_keys,
      'key_origin': vault_key_origin(node),
      'natural_key': not named.hashkey,
      'load_date': terms.ldts,
      'record_source': terms.rsrc,
      'ghost_dates': [terms.first, terms.last],
      'ghost_date': vault_ghost_date(terms.ldts, terms.rsrc),
      'hashdiff': flag or (named.hashdiff or [none])[0],
      'full_deliveries': flag is not none,
      'members': named.multi_active_keys or [],
      'payload': named.payload or [],
      'winner_first': [terms.rsrc] if flag else breakers | map(attribute='last_first') | list,
      'refuses_ties': 'order_by' in node,
      'formulas': formulas,
      'hashing': {'convention': hashing.convention, 'algorithm': hashing.algorithm},
      'fixed': fixed,
      'high_water_mark': node.high_water_mark,
      'single_batch': node.get('single_batch', false),
      'late_rows': node.get('late_rows', 'fail')
  }) }}
{% endmacro %}

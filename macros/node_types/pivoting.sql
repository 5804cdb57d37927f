{# What pivot is made of. It does not use PIVOT, whose names and rules differ between warehouses. #}

{# The column name that a value gives, or '' if it has no letter or digit. #}
{% macro pivot_name(value) %}
  {% if value is none %}{{ return('_null') }}{% endif %}
  {% set name = modules.re.sub('[\\W_]+', '_', value | string | lower).strip('_') %}
  {{ return('_' ~ name if name[:1].isdigit() else name) }}
{% endmacro %}

{# The source columns that rows are grouped by. #}
{% macro pivot_groups(node) %}
  {% set used = [node.from.column(node.pivot_column, 'pivot_column').name] %}
  {% for entry in node.values %}{% do used.append(node.from.column(entry.column, 'values.' ~ loop.index0).name) %}{% endfor %}
  {% for name in node.exclude %}{% do used.append(node.from.column(name, 'exclude').name) %}{% endfor %}
  {{ return(node.from.columns | rejectattr('name', 'in', used) | list) }}
{% endmacro %}

{# The columns that do not depend on the data: the groups, and the cells if all the values are listed. #}
{% macro pivot_steady_columns(node) %}
  {% set groups, columns = pivot_groups(node), [] %}
  {% for column in groups %}{% do columns.append({'name': column.quoted}) %}{% endfor %}
  {% for entry in node.values %}
    {% set given = node.in if entry.in is none else entry.in %}
    {% if given is none or purlin.is_query(given) %}{{ return(columns) }}{% endif %}
  {% endfor %}
  {% for cell in pivot_cells(node, groups) %}{% do columns.append({'name': cell.name}) %}{% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# The values of an entry of `values`, as [value, name or none]. It stops soon after max_columns. #}
{% macro pivot_values(node, index) %}
  {% set own = node.values[index].in is not none %}
  {% set given = node.values[index].in if own else node.in %}
  {% if given is not none and not purlin.is_query(given) %}
    {{ return(given.items() | list if given is mapping else zip(given, [none] * given | length) | list) }}
  {% endif %}
  {% set source = node.from if given is none else given %}
  {% if given is not none and source.columns | length != 1 %}
    {% do purlin.reject('values.' ~ index ~ '.in' if own else 'in', "the query under 'in' gives " ~ source.columns | length ~ ' columns', 'select only the values') %}
  {% endif %}
  {% set column = node.from.column(node.pivot_column, 'pivot_column') if given is none else source.columns[0] %}
  {% set found = [] %}
  {% for row in purlin.query('select distinct ' ~ column.quoted ~ '\nfrom ' ~ source ~ '\norder by 1 nulls last\nlimit ' ~ (node.max_columns + 1)) %}
    {% do found.append([row[0], none]) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# A value of a column as SQL. It is only ever text in quotes, cast to a type that does not round it to another value. #}
{% macro pivot_literal(column, value) %}
  {% if value is none %}{{ return('null') }}{% endif %}
  {% set text, type, class = adapter.quote_text(value), column.data_type, adapter.type_class(column.data_type) %}
  {% set fraction = (value | string).partition('.')[2].rstrip('0') %}
  {% if class in ('integer', 'decimal') and fraction.isdecimal() and fraction | length > node_decimal_scale(type) %}
    {% set type = 'decimal(38, ' ~ fraction | length ~ ')' %}
  {% elif class == 'date' and ':' in text %}
    {% set type = 'datetime' %}
  {% endif %}
  {{ return(text if class == 'text' else 'cast(' ~ text ~ ' as ' ~ type ~ ')') }}
{% endmacro %}

{% macro pivot_label(value) %}{{ return('NULL' if value is none else "'" ~ value ~ "'") }}{% endmacro %}

{# The output columns, as {name, entry, literal}. Values that give no name, or one that is taken, are rejected. #}
{% macro pivot_cells(node, groups) %}
  {% set pivot_column = node.from.column(node.pivot_column, 'pivot_column') %}
  {% set type = pivot_column.data_type | lower %}
  {# Values of these types do not survive the trip through text. #}
  {% if adapter.type_class(type) in ('binary', 'other') and not type.startswith(('enum', 'uuid', 'unknown')) %}
    {% do purlin.reject('pivot_column', 'values of the type ' ~ type ~ ' cannot name columns', "cast the column to text with 'derived'") %}
  {% endif %}
  {% set cells, owners, found = [], {}, {} %}
  {% for column in groups %}{% do owners.update({column.quoted | lower: 'a source column'}) %}{% endfor %}
  {% for entry in node.values %}
    {% set index, list_key = loop.index0, 'shared' if entry.in is none else loop.index0 %}
    {% if list_key not in found %}{% do found.update({list_key: pivot_values(node, index)}) %}{% endif %}
    {% set at = 'values.' ~ index ~ '.in' if entry.in is not none else 'pivot_column' if node.in is none else 'in' %}
    {% if cells | length + found[list_key] | length > node.max_columns %}
      {% do purlin.reject(at, 'the pivot would have more than ' ~ node.max_columns ~ ' columns of values', "list fewer values under 'in', or raise max_columns") %}
      {{ return([]) }}
    {% endif %}
    {% for value, chosen in found[list_key] %}
      {% set stem = chosen or pivot_name(value) %}
      {% set name = stem if node.values | length == 1 else stem.strip('"') ~ '_' ~ (entry.name or entry.column).strip('"') %}
      {% set key, label = purlin.name(name) | lower, 'the value ' ~ pivot_label(value) %}
      {% set remedy = "name the columns with a mapping under 'in', or change the values with 'derived'" %}
      {% if not stem %}
        {% do purlin.reject(at, label ~ ' has no letter or digit to name a column after', remedy, value) %}
      {% elif key in owners %}
        {% do purlin.reject(at, owners[key] ~ ' and ' ~ label ~ " both give the column '" ~ name ~ "'", remedy, value) %}
      {% endif %}
      {% do owners.setdefault(key, label) %}
      {% do cells.append({'name': purlin.name(name), 'entry': index, 'literal': pivot_literal(pivot_column, value)}) %}
    {% endfor %}
  {% endfor %}
  {{ return(cells) }}
{% endmacro %}

{# The pivot's SELECT. A cell's entry is an index into measures, each an aggregate and a column. fallback may be none. #}
{% macro pivot_rows(source, groups, key, measures, cells, fallback) %}
  {{ return(adapter.dispatch('pivot_rows', 'dbt')(source, groups, key, measures, cells, fallback)) }}
{% endmacro %}

{% macro default__pivot_rows(source, groups, key, measures, cells, fallback) %}
  {% set values = [] %}
  {% for cell in cells %}
    {% set measure = measures[cell.entry] %}
    {% do values.append(measure.aggregate ~ '(case when ' ~ pivot_condition(key, cell) ~ ' then source_rows.' ~ measure.column ~ ' end)') %}
  {% endfor %}
  {{ return(pivot_select(source, groups, cells, values, fallback) ~ pivot_group_by(groups | length)) }}
{% endmacro %}

{# A condition for each cell is fastest for a few. For many, each group's cells are aggregated once and looked up. #}
{% macro duckdb__pivot_rows(source, groups, key, measures, cells, fallback) %}
  {% set values = [] %}
  {% if cells | length <= 20 %}
    {% for cell in cells %}
      {% set measure = measures[cell.entry] %}
      {% do values.append(measure.aggregate ~ '(source_rows.' ~ measure.column ~ ') filter (where ' ~ pivot_condition(key, cell) ~ ')') %}
    {% endfor %}
    {{ return(pivot_select(source, groups, cells, values, fallback) ~ pivot_group_by(groups | length)) }}
  {% endif %}
  {% for cell in cells %}
    {% set value = 'purlin_cells_' ~ cell.entry ~ '[list_position(purlin_keys, ' ~ cell.literal ~ ')]' %}
    {% do values.append('coalesce(' ~ value ~ ', 0)' if measures[cell.entry].aggregate == 'count' else value) %}
  {% endfor %}
  {% set gathered -%}
(
    select {{ (groups + ['list(purlin_key) as purlin_keys']) | join(', ') }}
        {%- for measure in measures %}, list(purlin_cell_{{ loop.index0 }}) as purlin_cells_{{ loop.index0 }}{% endfor %}
    from (
        select {{ (groups + [key ~ ' as purlin_key']) | join(', ') }}
            {%- for measure in measures %}, {{ measure.aggregate }}({{ measure.column }}) as purlin_cell_{{ loop.index0 }}{% endfor %}
        from {{ source }}
        group by all
    )
    group by all
)
  {%- endset %}
  {{ return(pivot_select(gathered, groups, cells, values, fallback)) }}
{% endmacro %}

{% macro pivot_condition(key, cell) %}{{ return('source_rows.' ~ key ~ (' is null' if cell.literal == 'null' else ' = ' ~ cell.literal)) }}{% endmacro %}

{% macro pivot_group_by(count) %}{{ return('\ngroup by ' ~ range(1, count + 1) | join(', ') if count else '') }}{% endmacro %}

{% macro pivot_select(source, groups, cells, values, fallback) %}
  {% set selected = groups[:] %}
  {% for cell, value in zip(cells, values) %}
    {% do selected.append((value if fallback is none else 'coalesce(' ~ value ~ ', ' ~ fallback ~ ')') ~ ' as ' ~ cell.name) %}
  {% endfor %}
  {{ return('select\n    ' ~ selected | join(',\n    ') ~ '\nfrom ' ~ source ~ ' as source_rows') }}
{% endmacro %}

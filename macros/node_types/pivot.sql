{%- set key = node.from.column(node.pivot_column, 'pivot_column') %}
{%- set groups, measures = pivot_groups(node), [] %}
{%- for entry in node.values %}
  {%- do measures.append({'aggregate': entry.aggregate, 'column': node.from.column(entry.column, 'values.' ~ loop.index0).quoted}) %}
{%- endfor %}
{%- set cells = pivot_cells(node, groups) %}
{%- if not groups and not cells %}
  {%- do purlin.needs_data('pivot_column', 'it has no values and nothing to group by, and so no columns', "load its source, or list the values under 'in'") %}
{%- endif -%}

{{ pivot_rows(node.from, groups | map(attribute='quoted') | list, key.quoted, measures, cells, node.default_on_null) }}

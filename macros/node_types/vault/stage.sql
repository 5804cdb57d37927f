{%- set columns, hashes = vault_stage_columns(node), vault_stage_hashes(node) %}
{%- set hashed -%}
select
    {%- for column in columns %}
    {{ 'cast(' ~ column.name ~ ' as ' ~ column.type ~ ') as ' if column.get('type') }}{{ column.name }}{{ ',' if hashes or not loop.last }}
    {%- endfor %}
    {%- for hash in hashes %}
    {{ hash.value }} as {{ hash.name }}{{ ',' if not loop.last }}
    {%- endfor %}
from (
select
    {%- for column in columns %}
    {{ column.value ~ ' as ' if column.value != column.name }}{{ column.name }}{{ ',' if not loop.last }}
    {%- endfor %}
from {{ vault_stage_source(node) }}
) as stamped
{%- endset -%}

{{ hashed if node.multi_active is none else vault_stage_sets(node, hashed, columns, hashes) }}
{%- for ghost_hash in vault_ghost_hashes(purlin.settings.vault.hash) if node.ghost_records %}
union all
select {{ (columns | map(attribute='ghosts') | map(attribute=loop.index0) | list + [ghost_hash] * hashes | length) | join(', ') }}
{%- endfor %}

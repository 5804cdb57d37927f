{# The mistakes in a loaded type's file that can be told from the project alone. #}

{% macro vault_check_table(node) %}
  {% if node.create_as == 'view' %}
    {% do purlin.reject('create_as', 'a ' ~ node.type ~ ' keeps rows, so it cannot be a view', 'use table or transient_table') %}
  {% endif %}
  {% if node.truncate_before %}
    {% do purlin.reject('truncate_before', 'a ' ~ node.type ~ ' only ever gains rows, so it cannot be truncated', 'remove truncate_before') %}
  {% endif %}
  {% set layout = vault_layout(node) %}
  {% for role in ['ldts', 'rsrc'] if role not in layout | map(attribute='at') %}
    {% set name = purlin.settings.vault.columns[role] %}
    {% do purlin.reject('', "'" ~ name ~ "' cannot be a key", 'copy it to another column under derived in the stage', name) %}
  {% endfor %}
  {# A record-tracking satellite may be given its hub's `from`, which also renames the business keys. #}
  {% set known = layout | map(attribute='name') | list %}
  {% for source in vault_sources(node) if 'hashkey' in node and 'business_keys' not in node %}
    {% do known.extend((vault_hash_of(source.query, source.rename.get(node.hashkey | lower, node.hashkey)) or {}).get('inputs', [])) %}
  {% endfor %}
  {% for source in vault_sources(node) %}
    {% for name in source.rename if name not in known | map('lower') %}
      {% do purlin.reject(source.at, "the table has no column '" ~ name ~ "'", "'rename' goes from the source's name to the table's", name) %}
    {% endfor %}
    {% for column in layout %}
      {% set hash = vault_hash_of(source.query, source.rename.get(column.name | lower, column.name)) %}
      {% if hash and hash.kind == 'hashdiff' and column.at in ('hashkey', 'foreign_hashkeys') %}
        {% do purlin.reject(column.at, "'" ~ hash.name ~ "' is a hashdiff, not a hash key", "name one of the stage's hashkeys", column.name) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% if node.get('hashdiff') %}{% do vault_check_hashdiff(node) %}{% endif %}
{% endmacro %}

{# A change of a payload column must change the hashdiff, unless the column is part of the key. #}
{% macro vault_check_hashdiff(node) %}
  {% set hashdiff = vault_hash_of(node.from, node.hashdiff) %}
  {% if hashdiff is none %}{{ return(none) }}{% endif %}
  {% set keys = (node.get('reference_keys') or [node.hashkey]) + node.get('multi_active_keys', []) %}
  {% set stamps = [purlin.settings.vault.columns.ldts, purlin.settings.vault.columns.rsrc] %}
  {% set covered = (hashdiff.inputs + keys + stamps + (node.derived or {}) | list + [node.hashdiff]) | map('trim', '"') | map('lower') | list %}
  {% for key in keys %}{% do covered.extend((vault_hash_of(node.from, key) or {}).get('inputs', []) | map('trim', '"') | map('lower')) %}{% endfor %}
  {% for name in node.payload %}
    {% set needed = (vault_hash_of(node.from, name) or {}).get('inputs', [name]) %}
    {% if needed | map('trim', '"') | map('lower') | reject('in', covered) | list %}
      {% do purlin.reject('payload', "the hashdiff '" ~ node.hashdiff ~ "' leaves out the payload column '" ~ name ~ "', so its changes would be lost",
          "it covers " ~ hashdiff.inputs | join(', ') ~ ": correct the name, or add it to '" ~ hashdiff.at ~ "' in " ~ node.from.parent.original_file_path, name) %}
    {% endif %}
  {% endfor %}
{% endmacro %}

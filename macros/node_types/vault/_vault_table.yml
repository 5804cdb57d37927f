description: What the loaded Data Vault types share. Their tables only ever gain rows.
extends: _vault
truncate_before: false
load: first_row
load_with: "{{ vault_load_with(node) }}"
columns: "{{ vault_table_comments(node) }}"
validate: "{% do vault_check_table(node) %}"
options:
  high_water_mark:
    type: boolean
    default: true
    description: Whether to skip the batches that have been loaded and have not changed since. The result is the same either way.

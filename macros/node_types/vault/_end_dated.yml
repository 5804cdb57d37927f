description: A view of a satellite with the end date of each row.
extends: _vault
create_as: view
passes_through: true
columns:
  - "{{ vault_passed_comments(node.from) }}"
  - name: "{{ purlin.settings.vault.columns.ledts }}"
    description: "Load end date: the last microsecond before the key's next row, or the end of time."
  - name: "{{ purlin.settings.vault.columns.is_current }}"
    description: Whether this is its key's newest row.

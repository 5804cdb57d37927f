description: A loaded Data Vault type with a payload, in which a key has one row for a load date.
extends: _vault_table
options:
  payload: {type: list, items: string, required: true, description: The descriptive columns.}
  order_by:
    type: list
    items: string
    description: Columns of the stage that decide between differing rows of one key and load date. The last wins. An entry may end in `desc`, and in `nulls first`.

description: Descriptive columns that never change, with one row for each key.
extends: _satellite
guide: |
  The columns are the hash key, `ldts`, `rsrc` and the payload. A key's earliest row is kept for good. Rows of one key and load date
  that differ fail the node, unless `order_by` decides.
options:
  hashkey: {type: string, required: true, description: The hash key of its hub or link.}
  single_batch:
    type: boolean
    default: false
    description: Says that the source holds one load date, which saves sorting it. A source with two fails the node.
example:
  files:
    seeds/payments.csv: |
      payment_id,account,amount,memo,loaded_at
      1,A,10,rent,2025-01-01
      1,A,12,rent again,2025-01-02
      2,B,7,books,2025-01-02
    nodes/stg_payment.yml: |
      type: stage
      from: ref('payments')
      ldts: loaded_at
      hashkeys: {hk_payment: payment_id, hk_account: account}
    nodes/payment_ns.yml: |
      type: non_historized_satellite
      from: ref('stg_payment')
      hashkey: hk_payment
      payload: memo
  query: select memo, ldts from payment_ns where rsrc = 'payments' order by ldts
  result: |
    memo | ldts
    rent | 2025-01-01 00:00:00
    books | 2025-01-02 00:00:00

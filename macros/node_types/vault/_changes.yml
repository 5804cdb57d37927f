description: A loaded Data Vault type that stores each change of a key.
extends: _satellite
load: changes
options:
  hashdiff: {type: string, required: true, description: The stage's hashdiff over the payload.}
  late_rows:
    type: string
    choices: [fail, insert]
    default: fail
    description: What to do with a late change when the batches after it are no longer in the source.

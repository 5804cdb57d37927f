description: What all Data Vault types share.
settings:
  vault:
    type: mapping
    default: {}
    description: The conventions of the project's Data Vault. Choose them before the first load.
    options:
      hash:
        type: mapping
        default: {}
        description: How hash keys and hashdiffs are computed. A table refuses a load under other settings than it was built with.
        options:
          convention:
            type: string
            default: purlin
            choices: [purlin, datavault4coalesce, datavault4dbt_1, datavault4dbt_1_16, datavault4dbt_2, automate_dv]
            description: The text that is hashed. The others continue a vault that was built by the package of that name.
          algorithm: {type: string, default: md5, choices: [md5, sha1, sha256], description: The digest.}
      columns:
        type: mapping
        default: {}
        description: The names of the technical columns.
        options:
          ldts: {type: string, default: ldts, description: When a row arrived.}
          rsrc: {type: string, default: rsrc, description: Where a row came from.}
          ledts: {type: string, default: ledts, description: The last moment at which a row was the newest.}
          sdts: {type: string, default: sdts, description: The moment of a snapshot.}
          is_current: {type: string, default: is_current, description: Whether a row is its key's newest.}
          is_active: {type: string, default: is_active, description: Whether a key appeared or disappeared.}
      beginning_of_time: {type: timestamp, default: '0001-01-01 00:00:01', description: The load date of the unknown ghost.}
      end_of_time: {type: timestamp, default: '8888-12-31 23:59:59', description: "The load date of the error ghost, and the end date of current rows."}

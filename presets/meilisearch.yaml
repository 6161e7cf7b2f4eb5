apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: meilisearch
spec:
  systems:
    - name: meilisearch
      title: Meilisearch
      summary: >-
        Meilisearch opens only a database of its own minor, and from 1.13.2 on only one of its own patch, unless it is told to
        upgrade it. It cannot go back.
      sources:
        - https://github.com/meilisearch/meilisearch/blob/main/crates/meilisearch/src/lib.rs
        - https://github.com/meilisearch/meilisearch/blob/main/crates/meilisearch/src/option.rs
        - https://github.com/meilisearch/meilisearch/pull/6486
        - https://github.com/meilisearch/meilisearch-kubernetes/tree/main/charts/meilisearch
      checked: "2026-12-31"
      newest: "1.53"
      images:
        - repositories: [getmeili/meilisearch, getmeili/meilisearch-enterprise]
      charts:
        - names: [meilisearch]
          repositories: [meilisearch]
          tags: [image.tag]
          # The chart has no volume by default.
          when: [{path: persistence.enabled, equals: ["true"]}]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {
            "0.1.48": "1.0", "0.1.51": "1.1", "0.1.52": "1.2", "0.2.3": "1.3", "0.2.7": "1.4", "0.3.0": "1.5", "0.4.0": "1.6",
            "0.5.0": "1.7", "0.7.0": "1.8", "0.8.0": "1.9", "0.10.0": "1.10", "0.10.2": "1.11", "0.11.0": "1.12",
            "0.12.0": "1.13", "0.12.1": "1.14", "0.14.0": "1.15", "0.15.0": "1.16", "0.16.0": "1.17", "0.17.0": "1.18",
            "0.18.0": "1.29", "0.19.0": "1.30", "0.20.0": "1.31", "0.21.0": "1.32", "0.22.0": "1.33", "0.24.0": "1.34",
            "0.25.0": "1.35", "0.26.0": "1.37", "0.27.0": "1.38", "0.28.0": "1.39", "0.29.0": "1.40", "0.30.0": "1.41",
            "0.31.0": "1.42", "0.33.0": "1.47", "0.34.0": "1.48"}
          known: ">=0.1.48, <=0.34.0"
      upgrades:
        - {from: "<1.12", maxMinors: 0, strength: Enforced, way: "create a dump, and import it into an empty volume"}
        - from: ">=1.12"
          maxMinors: 0
          strength: Enforced
          way: &switch set MEILI_UPGRADE_DB=true (before 1.51, MEILI_EXPERIMENTAL_DUMPLESS_UPGRADE=true), or import a dump
        - {from: ">=1.13", to: ">=1.13.2", never: true, strength: Enforced, way: *switch}
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: &restore "restore a snapshot of the older version, or empty the volume"}
        - {to: ">=1.13", never: true, strength: Enforced, way: *restore}
      data:
        isOftenCache: true
        cacheIn: [meilisearch]
        paths: [/meili_data/data.ms]
        variables: [MEILI_DB_PATH]
      servers: [meilisearch]
      clients: [meilitool, curl]
      exemptions:
        - reason: it is told to upgrade its database as it starts
          moves: Up
          from: ">=1.12"
          to: ">=1.51"
          sets: [upgrade-db, MEILI_UPGRADE_DB true]
        - reason: it is told to upgrade its database as it starts
          moves: Up
          from: ">=1.12"
          to: "<1.51"
          sets: [experimental-dumpless-upgrade, MEILI_EXPERIMENTAL_DUMPLESS_UPGRADE true]
        - reason: it has an upgrade switch, but one that may not work for this step
          moves: Up
          isUnsure: true
          sets: [upgrade-db, experimental-dumpless-upgrade]
        - reason: meilitool upgrades the database first
          moves: Up
          isUnsure: true
          mentions: [offline-upgrade]
        - reason: it imports a dump or a snapshot, which works only if the old database is gone
          isUnsure: true
          sets: [import-dump, MEILI_IMPORT_DUMP, import-snapshot, MEILI_IMPORT_SNAPSHOT]
        - reason: a script looks at the database's version, and may replace it
          isUnsure: true
          mentions: [data.ms/VERSION]
        - reason: the upgrade switch gets its value from elsewhere, or may not work for this step
          moves: Up
          isUnsure: true
          sets: [MEILI_UPGRADE_DB, MEILI_EXPERIMENTAL_DUMPLESS_UPGRADE]
          unlessSets: &off [MEILI_UPGRADE_DB false, MEILI_EXPERIMENTAL_DUMPLESS_UPGRADE false]
        # The chart passes its variables in a ConfigMap.
        - reason: the upgrade switch may be among variables that are kept elsewhere
          moves: Up
          isUnsure: true
          mentions: [configMapRef, secretRef]
          unlessSets: *off
        - reason: the upgrade switch may be in its configuration file
          moves: Up
          isUnsure: true
          sets: [config-file-path, MEILI_CONFIG_FILE_PATH]
          unlessSets: *off
        - reason: the upgrade switch may be in the config.toml that it finds by default
          moves: Up
          isUnsure: true
          mentions: [config.toml]
          unlessSets: *off
      limits:
        - With variables from a ConfigMap, a Secret or an env_file, or a configuration file, an upgrade only warns.
        - A chart's version gives only the minor, so a chart that brings another patch passes.

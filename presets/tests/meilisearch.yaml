apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: meilisearch
spec:
  presets: [meilisearch]
  cases:
    - name: the next minor
      image: {from: "getmeili/meilisearch:v1.48", to: "getmeili/meilisearch:v1.49"}
      expect: {errors: [version-skip], matched: true}
    - name: a minor before there was a switch
      image: {from: "getmeili/meilisearch:v1.10.3", to: "getmeili/meilisearch:v1.11.0"}
      expect: {errors: [version-skip], says: [create a dump], matched: true}
    - name: a patch while patches were alike
      image: {from: "getmeili/meilisearch:v1.12.0", to: "getmeili/meilisearch:v1.12.8"}
      expect: {matched: true}
    - name: a patch back while patches were alike
      image: {from: "getmeili/meilisearch:v1.12.8", to: "getmeili/meilisearch:v1.12.0"}
      expect: {matched: true}
    - name: the last patch that needs no switch
      image: {from: "getmeili/meilisearch:v1.13.0", to: "getmeili/meilisearch:v1.13.1"}
      expect: {matched: true}
    - name: a patch
      image: {from: "getmeili/meilisearch:v1.48.2", to: "getmeili/meilisearch:v1.48.3"}
      expect: {errors: [version-skip], matched: true}
    - name: a floating tag is pinned
      image: {from: "getmeili/meilisearch:v1.48", to: "getmeili/meilisearch:v1.48.3"}
      expect: {matched: true}
    - name: a patch back
      image: {from: "getmeili/meilisearch:v1.48.3", to: "getmeili/meilisearch:v1.48.2"}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: a minor back
      image: {from: "getmeili/meilisearch-enterprise:v1.49.0", to: "getmeili/meilisearch-enterprise:v1.48.3"}
      expect: {errors: [version-downgrade], matched: true}
    - name: data on a claim
      old: &set
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers:
                - &main {name: main, image: "getmeili/meilisearch:v1.48.3", volumeMounts: [{name: data, mountPath: /meili_data}]}
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.49.0"
      expect: {errors: [version-skip], matched: true}
    - name: the flag
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.51.0"
                  args: [/bin/meilisearch, --upgrade-db]
      expect: {matched: true}
    - name: the variable
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.51.0"
                  env: [{name: MEILI_UPGRADE_DB, value: "true"}]
      expect: {matched: true}
    - name: the earlier flag
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.50.0"
                  args: [/bin/meilisearch, --experimental-dumpless-upgrade]
      expect: {matched: true}
    - name: the switch is off
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.51.0"
                  env: [{name: MEILI_UPGRADE_DB, value: "false"}]
      expect: {errors: [version-skip], matched: true}
    - name: the switch does not go back
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.47.0"
                  env: [{name: MEILI_EXPERIMENTAL_DUMPLESS_UPGRADE, value: "true"}]
      expect: {errors: [version-downgrade], matched: true}
    - name: the switch comes from a ConfigMap
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.51.0"
                  env: [{name: MEILI_UPGRADE_DB, valueFrom: {configMapKeyRef: {name: a, key: b}}}]
      expect: {warnings: [version-skip], matched: true}
    - name: variables that are not seen
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.49.0"
                  envFrom: [{configMapRef: {name: a}}]
      expect: {warnings: [version-skip], matched: true}
    - name: a dump is imported
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.49.0"
                  args: [/bin/meilisearch, --import-dump, /meili_data/dumps/a.dump]
      expect: {warnings: [version-skip], matched: true}
    - name: a new directory
      old: *set
      patch:
        spec:
          template:
            spec:
              containers:
                - <<: *main
                  image: "getmeili/meilisearch:v1.49.0"
                  env: [{name: MEILI_DB_PATH, value: /meili_data/v1.49}]
      expect: {matched: true}
    - name: a chart with a volume
      chart:
        name: meilisearch
        repository: "https://meilisearch.github.io/meilisearch-kubernetes"
        from: "0.33.0"
        to: "0.34.0"
        values: {persistence: {enabled: true}}
      expect: {errors: [version-skip], matched: true}
    - name: a chart of the same minor
      chart:
        name: meilisearch
        repository: "https://meilisearch.github.io/meilisearch-kubernetes"
        from: "0.22.0"
        to: "0.23.0"
        values: {persistence: {enabled: true}}
      expect: {matched: true}
    - name: a chart has no volume by default
      chart:
        name: meilisearch
        repository: "https://meilisearch.github.io/meilisearch-kubernetes"
        from: "0.33.0"
        to: "0.34.0"
      expect: {matched: false}
    - name: a chart with the switch
      chart:
        name: meilisearch
        repository: "https://meilisearch.github.io/meilisearch-kubernetes"
        from: "0.33.0"
        to: "0.34.0"
        values: {persistence: {enabled: true}, environment: {MEILI_EXPERIMENTAL_DUMPLESS_UPGRADE: true}}
      expect: {matched: true}
    - name: a tag in the values wins
      chart:
        name: meilisearch
        repository: "https://meilisearch.github.io/meilisearch-kubernetes"
        from: "0.33.0"
        to: "0.34.0"
        values: {persistence: {enabled: true}, image: {tag: v1.47.0}}
      expect: {matched: true}

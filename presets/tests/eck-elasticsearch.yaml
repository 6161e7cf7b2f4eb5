apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: eck-elasticsearch
spec:
  presets: [eck-elasticsearch]
  cases:
    - name: 8 from 7.17
      old: &elasticsearch
        apiVersion: elasticsearch.k8s.elastic.co/v1
        kind: Elasticsearch
        metadata: {name: a}
        spec: {version: 7.17.9}
      patch: {spec: {version: 8.19.0}}
      expect: {matched: true}
    - name: 8 from before 7.17
      old:
        <<: *elasticsearch
        spec: {version: 7.16.3}
      patch: {spec: {version: 8.0.0}}
      expect: {errors: [version-skip], matched: true}
    - name: 9 from before 8.18
      old:
        <<: *elasticsearch
        spec: {version: 8.17.0}
      patch: {spec: {version: 9.0.0}}
      expect: {errors: [version-skip], matched: true}
    - name: a patch back
      old:
        <<: *elasticsearch
        spec: {version: 8.19.1}
      patch: {spec: {version: 8.19.0}}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: a major mid-rollout
      old:
        <<: *elasticsearch
        spec: {version: 8.18.0}
        status: {version: 8.17.0}
      patch: {spec: {version: 9.0.0}}
      expect: {errors: [upgrade-unfinished], matched: true}
    - name: down mid-rollout, to a minor that never ran
      old: &rolling
        <<: *elasticsearch
        spec: {version: 9.0.2}
        status: {version: 8.18.0}
      patch: {spec: {version: 8.19.0}}
      expect: {errors: [version-downgrade], matched: true}
    - name: down mid-rollout, to a later patch of what runs
      old: *rolling
      patch: {spec: {version: 8.18.1}}
      expect: {errors: [version-downgrade], matched: true}
    - name: down mid-rollout, to an earlier patch of the new version
      old: *rolling
      patch: {spec: {version: 9.0.1}}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: up mid-rollout
      old: *rolling
      patch: {spec: {version: 9.0.3}}
      expect: {matched: true}
    - name: taking back a typo
      old:
        <<: *elasticsearch
        spec: {version: 8.71.0}
        status: {version: 8.17.0}
      patch: {spec: {version: 8.17.0}}
      expect: {warnings: [version-rollback], matched: true}
    - name: many minors
      old:
        <<: *elasticsearch
        spec: {version: 8.1.3}
      patch: {spec: {version: 8.19.2}}
      expect: {matched: true}
    - name: 7 from 6.8
      old:
        <<: *elasticsearch
        spec: {version: 6.8.23}
      patch: {spec: {version: 7.17.9}}
      expect: {matched: true}
    - name: 7 from before 6.8
      old:
        <<: *elasticsearch
        spec: {version: 6.7.2}
      patch: {spec: {version: 7.17.9}}
      expect: {errors: [version-skip], says: ["via 6.8"], matched: true}
    - name: the route to 8
      old:
        <<: *elasticsearch
        spec: {version: 7.10.2}
      patch: {spec: {version: 8.15.0}}
      expect: {errors: [version-skip], says: ["via 7.17"], matched: true}
    - name: 9.0 from 8.18
      old:
        <<: *elasticsearch
        spec: {version: 8.18.2}
      patch: {spec: {version: 9.0.3}}
      expect: {matched: true}
    - name: 9.1 from 8.18
      old:
        <<: *elasticsearch
        spec: {version: 8.18.2}
      patch: {spec: {version: 9.1.3}}
      expect: {errors: [version-skip], says: ["via 8.19"], matched: true}
    - name: 9.1 from 8.19
      old:
        <<: *elasticsearch
        spec: {version: 8.19.2}
      patch: {spec: {version: 9.1.3}}
      expect: {matched: true}
    - name: 9.1 from 9.0
      old:
        <<: *elasticsearch
        spec: {version: 9.0.3}
      patch: {spec: {version: 9.1.3}}
      expect: {matched: true}
    - name: a later 9 from 8.19
      old:
        <<: *elasticsearch
        spec: {version: 8.19.2}
      patch: {spec: {version: 9.5.2}}
      expect: {matched: true}
    - name: 9.0 from 8.19
      old:
        <<: *elasticsearch
        spec: {version: 8.19.2}
      patch: {spec: {version: 9.0.3}}
      expect: {errors: [version-skip], matched: true}
    - name: a minor back
      old:
        <<: *elasticsearch
        spec: {version: 8.19.2}
      patch: {spec: {version: 8.18.2}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back with the annotation
      old:
        <<: *elasticsearch
        spec: {version: 7.5.2}
      patch:
        metadata: {annotations: {eck.k8s.elastic.co/disable-downgrade-validation: "true"}}
        spec: {version: 7.5.1}
      expect: {matched: true}
    - name: a minor back with the annotation
      old:
        <<: *elasticsearch
        spec: {version: 8.71.0}
      patch:
        metadata: {annotations: {eck.k8s.elastic.co/disable-downgrade-validation: "true"}}
        spec: {version: 8.17.0}
      expect: {matched: true}
    - name: a patch back with the annotation off
      old:
        <<: *elasticsearch
        spec: {version: 7.5.2}
      patch:
        metadata: {annotations: {eck.k8s.elastic.co/disable-downgrade-validation: "false"}}
        spec: {version: 7.5.1}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: the annotation excuses no skip
      old:
        <<: *elasticsearch
        spec: {version: 7.10.2}
      patch:
        metadata: {annotations: {eck.k8s.elastic.co/disable-downgrade-validation: "true"}}
        spec: {version: 8.15.0}
      expect: {errors: [version-skip], matched: true}
    - name: the chart's default skips 8.18
      chart: {name: eck-elasticsearch, repository: "https://helm.elastic.co", from: "0.14.0", to: "0.15.0"}
      expect: {errors: [version-skip], says: ["8.18"], matched: true}
    - name: the values hold the version
      chart:
        name: eck-elasticsearch
        repository: "https://helm.elastic.co"
        from: "0.14.0"
        to: "0.15.0"
        values: {version: 8.17.0}
      expect: {matched: true}
    - name: the stack's default goes back
      chart: {name: eck-stack, repository: "https://helm.elastic.co", from: "0.17.0", to: "0.16.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: the stack goes back with the annotation
      chart:
        name: eck-stack
        repository: "https://helm.elastic.co"
        from: "0.17.0"
        to: "0.16.0"
        values: {eck-elasticsearch: {annotations: {eck.k8s.elastic.co/disable-downgrade-validation: "true"}}}
      expect: {matched: true}
    - name: a stack with no Elasticsearch
      chart:
        name: eck-stack
        repository: "https://helm.elastic.co"
        from: "0.17.0"
        to: "0.16.0"
        values: {eck-elasticsearch: {enabled: false}}
      expect: {matched: false}
    - name: a patch back in the stack's values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: eck-stack, version: 0.14.0}}
          values: {eck-elasticsearch: {version: 8.17.2}}
      patch: {spec: {values: {eck-elasticsearch: {version: 8.17.1}}}}
      expect: {errors: [version-patch-downgrade], matched: true}

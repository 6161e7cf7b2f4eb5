apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: vault
spec:
  presets: [vault]
  cases:
    - name: many minors and a major
      image: {from: "hashicorp/vault:1.15.6", to: "hashicorp/vault:2.0.4"}
      expect: {matched: true}
    - name: the major after 1.21
      image: {from: "hashicorp/vault:1.21.2", to: "hashicorp/vault:2.0.2"}
      expect: {matched: true}
    - name: from the official image
      image: {from: "vault:1.13.3", to: "hashicorp/vault:1.14.0"}
      expect: {matched: true}
    - name: a minor back
      image: {from: "hashicorp/vault:1.20.4", to: "hashicorp/vault:1.19.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a major back in the enterprise image
      image: {from: "hashicorp/vault-enterprise:2.0.4-ent", to: "hashicorp/vault-enterprise:1.21.2-ent"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "hashicorp/vault:2.0.4", to: "hashicorp/vault:2.0.3"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: the injector
      image: {from: "hashicorp/vault-k8s:1.7.0", to: "hashicorp/vault-k8s:1.4.0"}
      expect: {matched: false}
    - name: many minors, by chart
      chart: {name: vault, repository: "https://helm.releases.hashicorp.com", from: "0.26.0", to: "0.34.1"}
      expect: {matched: true}
    - name: an earlier chart of the same series
      chart: {name: vault, repository: "https://helm.releases.hashicorp.com", from: "0.31.0", to: "0.30.1"}
      expect: {matched: true}
    - name: a minor back in a patch of the chart
      chart: {name: vault, repository: "https://helm.releases.hashicorp.com", from: "0.30.1", to: "0.30.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a tag in the values holds the version still
      chart:
        name: vault
        repository: "https://helm.releases.hashicorp.com"
        from: "0.34.1"
        to: "0.30.0"
        values: {server: {image: {tag: 1.21.2}}}
      expect: {matched: true}
    - name: a minor back in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: vault, version: "0.31.0", sourceRef: {kind: HelmRepository, name: hashicorp}}}
          values: {server: {image: {tag: "1.20.4"}}}
      patch: {spec: {values: {server: {image: {tag: "1.19.0"}}}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a development server
      chart:
        name: vault
        repository: "https://helm.releases.hashicorp.com"
        from: "0.34.1"
        to: "0.30.0"
        values: {server: {dev: {enabled: true}}}
      expect: {matched: false}
    - name: the injector alone
      chart:
        name: vault
        repository: "https://helm.releases.hashicorp.com"
        from: "0.34.1"
        to: "0.30.0"
        values: {global: {externalVaultAddr: "https://vault.example.com"}}
      expect: {matched: false}
    - name: a minor back in Bitnami's chart
      chart: {name: vault, repository: "https://charts.bitnami.com/bitnami", from: "1.7.17", to: "1.7.16"}
      expect: {errors: [version-downgrade], matched: true}
    - name: Bitnami's chart with no server
      chart:
        name: vault
        repository: "https://charts.bitnami.com/bitnami"
        from: "1.7.17"
        to: "1.7.16"
        values: {server: {enabled: false}}
      expect: {matched: false}

apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: consul
spec:
  presets: [consul]
  cases:
    - name: two releases
      image: {from: "hashicorp/consul:1.20.6", to: "hashicorp/consul:1.22.0"}
      expect: {matched: true}
    - name: the major after 1.22
      image: {from: "hashicorp/consul:1.22.7", to: "hashicorp/consul:2.0.3"}
      expect: {matched: true}
    - name: 2.0 from 1.21
      image: {from: "hashicorp/consul-enterprise:1.21.7-ent", to: "hashicorp/consul-enterprise:2.0.3-ent"}
      expect: {matched: true}
    - name: the guided way to 1.6
      image: {from: "consul:1.2.4", to: "consul:1.6.10"}
      expect: {matched: true}
    - name: two releases from an LTS
      image: {from: "hashicorp/consul:1.15.4", to: "hashicorp/consul:1.17.3"}
      expect: {matched: true}
    - name: from an LTS to the next
      image: {from: "hashicorp/consul-enterprise:1.18.12-ent", to: "hashicorp/consul-enterprise:1.21.2-ent"}
      expect: {warnings: [version-skip], matched: true}
    - name: three releases
      image: {from: "hashicorp/consul:1.12.9", to: "hashicorp/consul:1.15.4"}
      expect: {errors: [version-skip], matched: true}
    - name: four releases from an LTS
      image: {from: "hashicorp/consul:1.15.4", to: "hashicorp/consul:1.19.2"}
      expect: {errors: [version-skip], matched: true}
    - name: 2.0 from 1.20
      image: {from: "hashicorp/consul:1.20.6", to: "hashicorp/consul:2.0.3"}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in Bitnami's image
      image: {from: "bitnami/consul:1.16.1-debian-11-r0", to: "bitnami/consul:1.20.1-debian-12-r0"}
      expect: {errors: [version-skip], says: ["via 1.18"], matched: true}
    - name: a release back
      image: {from: "hashicorp/consul:1.22.0", to: "hashicorp/consul:1.21.5"}
      expect: {matched: true}
    - name: the control plane
      image: {from: "hashicorp/consul-k8s-control-plane:1.1.0", to: "hashicorp/consul-k8s-control-plane:1.9.0"}
      expect: {matched: false}
    - name: three minors of the chart are two releases
      chart: {name: consul, repository: "https://helm.releases.hashicorp.com", from: "1.6.10", to: "1.9.11"}
      expect: {matched: true}
    - name: the next major, by chart
      chart: {name: consul, repository: "https://helm.releases.hashicorp.com", from: "1.8.16", to: "2.0.3"}
      expect: {matched: true}
    - name: a skip, by chart
      chart: {name: consul, repository: "https://helm.releases.hashicorp.com", from: "1.2.9", to: "1.6.10"}
      expect: {errors: [version-skip], says: ["via 1.18"], matched: true}
    - name: a chart with no servers
      chart:
        name: consul
        repository: "https://helm.releases.hashicorp.com"
        from: "1.2.9"
        to: "1.6.10"
        values: {server: {enabled: false}}
      expect: {matched: false}
    - name: a skip in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: consul, version: "1.2.9", sourceRef: {kind: HelmRepository, name: hashicorp}}}
          values: {global: {image: "hashicorp/consul:1.16.1"}}
      patch: {spec: {values: {global: {image: "hashicorp/consul:1.20.6"}}}}
      expect: {errors: [version-skip], says: ["via 1.18"], matched: true}
    - name: two releases in Bitnami's chart
      chart: {name: consul, repository: "https://charts.bitnami.com/bitnami", from: "11.3.2", to: "11.4.16"}
      expect: {matched: true}
    - name: a skip in Bitnami's chart
      chart: {name: consul, repository: "https://charts.bitnami.com/bitnami", from: "10.12.4", to: "11.3.17"}
      expect: {errors: [version-skip], matched: true}

apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: harbor
spec:
  presets: [harbor]
  cases:
    - name: two minors
      image: {from: "goharbor/harbor-core:v2.11.2", to: "goharbor/harbor-core:v2.13.1"}
      expect: {matched: true}
    - name: three minors to 2.14
      image: {from: "goharbor/harbor-core:v2.11.2", to: "goharbor/harbor-core:v2.14.0"}
      expect: {matched: true}
    - name: three minors to 2.15
      image: {from: "goharbor/harbor-core:v2.12.4", to: "goharbor/harbor-core:v2.15.1"}
      expect: {matched: true}
    - name: 2.4 takes 1.10
      image: {from: "goharbor/harbor-core:v1.10.17", to: "goharbor/harbor-core:v2.4.3"}
      expect: {matched: true}
    - name: 2.0 takes 1.9
      image: {from: "goharbor/harbor-core:v1.9.4", to: "goharbor/harbor-core:v2.0.6"}
      expect: {matched: true}
    - name: three minors to 2.13
      image: {from: "goharbor/harbor-core:v2.10.3", to: "goharbor/harbor-core:v2.13.1"}
      expect: {errors: [version-skip], matched: true}
    - name: four minors to 2.15
      image: {from: "goharbor/harbor-core:v2.11.2", to: "goharbor/harbor-core:v2.15.1"}
      expect: {errors: [version-skip], matched: true}
    - name: four minors to 2.14
      image: {from: "goharbor/harbor-core:v2.10.3", to: "goharbor/harbor-core:v2.14.0"}
      expect: {errors: [version-skip], matched: true}
    - name: 2.1 from 1.9
      image: {from: "goharbor/harbor-core:v1.9.4", to: "goharbor/harbor-core:v2.1.6"}
      expect: {errors: [version-skip], matched: true}
    - name: 2.5 from 1.10
      image: {from: "goharbor/harbor-core:v1.10.17", to: "goharbor/harbor-core:v2.5.6"}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in Bitnami's image
      image: {from: "bitnami/harbor-core:2.9.1-debian-11-r0", to: "bitnami/harbor-core:2.13.2-debian-12-r3"}
      expect: {errors: [version-skip], says: ["via 2.11"], matched: true}
    - name: a minor back
      image: {from: "goharbor/harbor-core:v2.14.0", to: "goharbor/harbor-core:v2.13.1"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "goharbor/harbor-core:v2.15.1", to: "goharbor/harbor-core:v2.15.0"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: the scanner
      image: {from: "goharbor/trivy-adapter-photon:v2.14.0", to: "goharbor/trivy-adapter-photon:v2.10.0"}
      expect: {matched: false}
    - name: three minors to 2.14, by chart
      chart: {name: harbor, repository: "https://helm.goharbor.io", from: "1.15.2", to: "1.18.4"}
      expect: {matched: true}
    - name: a skip, by chart
      chart: {name: harbor, repository: "https://helm.goharbor.io", from: "1.13.5", to: "1.17.4"}
      expect: {errors: [version-skip], says: ["via 2.11"], matched: true}
    - name: a minor back, by chart
      chart: {name: harbor, repository: "https://helm.goharbor.io", from: "1.18.0", to: "1.17.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a skip in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: harbor, version: "1.15.2", sourceRef: {kind: HelmRepository, name: harbor}}}
          values: {core: {image: {tag: "v2.11.2"}}}
      patch: {spec: {values: {core: {image: {tag: "v2.15.1"}}}}}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in Bitnami's chart
      chart: {name: harbor, repository: "https://charts.bitnami.com/bitnami", from: "19.0.0", to: "27.0.0"}
      expect: {errors: [version-skip], matched: true}
    - name: two minors in Bitnami's chart, from a Harbor
      chart: {name: harbor, repository: "oci://harbor.example.com/hub/bitnamicharts", from: "21.4.3", to: "27.0.0"}
      expect: {matched: true}
    - name: a minor back in Bitnami's chart, from a Harbor
      chart: {name: harbor, repository: "oci://harbor.example.com/hub/bitnamicharts", from: "24.5.1", to: "24.5.0"}
      expect: {errors: [version-downgrade], matched: true}

apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cloudnative-pg-operator
spec:
  presets: [cloudnative-pg-operator, cloudnative-pg]
  cases:
    - name: 1.24 to 1.25
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.22.1", to: "0.23.0"}
      expect: {matched: true}
    - name: 1.25 to 1.26, over two minors of the chart
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.23.2", to: "0.25.0"}
      expect: {matched: true}
    - name: 1.26 to 1.27, over two minors of the chart
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.24.0", to: "0.26.0"}
      expect: {matched: true}
    - name: 1.27 to 1.28
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.26.1", to: "0.27.0"}
      expect: {matched: true}
    - name: 1.28 to 1.29
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.27.1", to: "0.28.0"}
      expect: {matched: true}
    - name: 1.29 to 1.30
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.28.1", to: "0.29.0"}
      expect: {matched: true}
    - name: a skip from 1.24 to 1.26
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.22.1", to: "0.24.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a skip from 1.26 to 1.28
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.25.0", to: "0.27.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a skip from 1.28 to 1.30
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.27.1", to: "0.29.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a way back
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.29.0", to: "0.28.1"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: cloudnative-pg
        repository: "https://cloudnative-pg.github.io/charts"
        from: "0.22.1"
        to: "0.29.0"
        values: {image: {tag: 1.24.1}}
      expect: {matched: true}
    - name: the next minor, by image
      image: {from: "ghcr.io/cloudnative-pg/cloudnative-pg:1.28.1", to: "ghcr.io/cloudnative-pg/cloudnative-pg:1.29.0-ubi9"}
      expect: {matched: true}
    - name: a skip, by image
      image: {from: "ghcr.io/cloudnative-pg/cloudnative-pg:1.25.1", to: "ghcr.io/cloudnative-pg/cloudnative-pg:1.28.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a cluster's chart
      chart: {name: cluster, repository: "https://cloudnative-pg.github.io/charts", from: "0.1.0", to: "0.5.0"}
      expect: {matched: false}
    - name: PostgreSQL may skip majors
      image: {from: "ghcr.io/cloudnative-pg/postgresql:15.8", to: "ghcr.io/cloudnative-pg/postgresql:18.6"}
      expect: {matched: true}
    - name: the first charts
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.13.1", to: "0.14.0"}
      expect: {matched: true}
    - name: 1.23 to 1.24
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.21.6", to: "0.22.0"}
      expect: {matched: true}
    - name: a skip from 1.21 to 1.23
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.19.1", to: "0.21.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a Kubernetes that is tested but not supported
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.28.1", to: "0.29.0"}
      controlPlane: v1.30.4
      expect: {matched: true}
    - name: a cluster that is too old
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.28.1", to: "0.29.0"}
      controlPlane: v1.29.9
      expect: {warnings: [version-misfit], says: ["1.30"], matched: true}
    - name: back to an operator that is older than the cluster
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.27.0", to: "0.26.1"}
      controlPlane: v1.35.1
      expect: {warnings: [version-misfit], says: ["1.33"], matched: true}
    - name: the next minor still supports the cluster's PostgreSQL
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.26.1", to: "0.27.0"}
      context:
        - &cluster
          apiVersion: postgresql.cnpg.io/v1
          kind: Cluster
          metadata: {name: a}
          spec: {imageName: "ghcr.io/cloudnative-pg/postgresql:14.19"}
      expect: {matched: true}
    - name: the next minor drops the cluster's PostgreSQL
      chart: {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", from: "0.26.1", to: "0.27.0"}
      context: [{<<: *cluster, spec: {imageName: "ghcr.io/cloudnative-pg/postgresql:13.22"}}]
      expect: {warnings: [version-misfit], says: ["14"], matched: true}
    - name: PostgreSQL moves before the operator
      old: *cluster
      patch: {spec: {imageName: "ghcr.io/cloudnative-pg/postgresql:18.1"}}
      context:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: cnpg-controller-manager}
          spec: {template: {spec: {containers: [{name: main, image: "ghcr.io/cloudnative-pg/cloudnative-pg:1.26.1"}]}}}
      expect: {warnings: [version-misfit], says: ["17"], matched: true}
    - name: a skip in Bitnami's chart
      chart: {name: cloudnative-pg, repository: "oci://registry-1.docker.io/bitnamicharts", from: "0.1.13", to: "1.0.12"}
      expect: {warnings: [version-skip], says: ["via 1.26"], matched: true}
    - name: TrueCharts' numbers say nothing of the operator
      chart: {name: cloudnative-pg, repository: "oci://oci.trueforge.org/truecharts", from: "6.8.2", to: "6.8.5"}
      expect: {says: [was not checked], matched: true}

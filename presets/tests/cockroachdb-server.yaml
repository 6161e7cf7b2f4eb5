apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: cockroachdb-server
spec:
  presets: [cockroachdb-server]
  cases:
    - name: a patch
      image: {from: "cockroachdb/cockroach:v24.1.5", to: "cockroachdb/cockroach:v24.1.9"}
      expect: {matched: true}
    - name: a patch back
      image: {from: "cockroachdb/cockroach:v24.1.9", to: "cockroachdb/cockroach:v24.1.5"}
      expect: {matched: true}
    - name: a release candidate ends
      image: {from: "cockroachdb/cockroach:v25.2.0-rc.1", to: "cockroachdb/cockroach:v25.2.0"}
      expect: {matched: true}
    - name: a FIPS build
      image: {from: "cockroachdb/cockroach:v24.1.5", to: "cockroachdb/cockroach:v24.1.5-fips"}
      expect: {matched: true}
    - name: from 19.2 to 20.1
      image: {from: "cockroachdb/cockroach:v19.2.12", to: "cockroachdb/cockroach:v20.1.3"}
      expect: {matched: true}
    - name: from 20.1 to 20.2
      image: {from: "cockroachdb/cockroach:v20.1.3", to: "cockroachdb/cockroach:v20.2.7"}
      expect: {matched: true}
    - name: from 19.2 to 20.2
      image: {from: "cockroachdb/cockroach:v19.2.12", to: "cockroachdb/cockroach:v20.2.3"}
      expect: {errors: [version-skip], says: ["via 20.1"], matched: true}
    - name: from 22.1 to 22.2
      image: {from: "cockroachdb/cockroach:v22.1.1", to: "cockroachdb/cockroach:v22.2.14"}
      expect: {matched: true}
    - name: from 22.2 to 23.1
      image: {from: "cockroachdb/cockroach:v22.2.19", to: "cockroachdb/cockroach:v23.1.30"}
      expect: {matched: true}
    - name: from 23.1 to 24.1
      image: {from: "cockroachdb/cockroach:v23.1.30", to: "cockroachdb/cockroach:v24.1.0"}
      expect: {errors: [version-skip], says: ["via 23.2"], matched: true}
    - name: from 23.2 to 24.1
      image: {from: "cockroachdb/cockroach:v23.2.31", to: "cockroachdb/cockroach:v24.1.0"}
      expect: {matched: true}
    - name: from 23.2 to 24.2
      image: {from: "cockroachdb/cockroach:v23.2.31", to: "cockroachdb/cockroach:v24.2.0"}
      expect: {errors: [version-skip], says: ["via 24.1"], matched: true}
    - name: from 24.1 to 24.2
      image: {from: "cockroachdb/cockroach:v24.1.5", to: "cockroachdb/cockroach:v24.2.0"}
      expect: {matched: true}
    - name: from 24.1 to 24.3
      image: {from: "cockroachdb/cockroach:v24.1.5", to: "cockroachdb/cockroach:v24.3.0"}
      expect: {matched: true}
    - name: from 24.2 to 25.1
      image: {from: "cockroachdb/cockroach:v24.2.10", to: "cockroachdb/cockroach:v25.1.0"}
      expect: {errors: [version-skip], says: ["via 24.3"], matched: true}
    - name: from 24.3 to 25.2
      image: {from: "cockroachdb/cockroach:v24.3.5", to: "cockroachdb/cockroach:v25.2.0"}
      expect: {matched: true}
    - name: from 24.3 to 25.3
      image: {from: "cockroachdb/cockroach:v24.3.5", to: "cockroachdb/cockroach:v25.3.0"}
      expect: {errors: [version-skip], says: ["via 25.2"], matched: true}
    - name: from 25.1 to 25.3
      image: {from: "cockroachdb/cockroach:v25.1.3", to: "cockroachdb/cockroach:v25.3.0"}
      expect: {errors: [version-skip], says: ["via 25.2"], matched: true}
    - name: from 25.2 to 25.4
      image: {from: "cockroachdb/cockroach:v25.2.3", to: "cockroachdb/cockroach:v25.4.1"}
      expect: {matched: true}
    - name: from 25.4 to 26.2
      image: {from: "cockroachdb/cockroach:v25.4.1", to: "cockroachdb/cockroach:v26.2.5"}
      expect: {matched: true}
    - name: from 23.2 to 26.2
      image: {from: "cockroachdb/cockroach:v23.2.31", to: "cockroachdb/cockroach:v26.2.5"}
      expect: {errors: [version-skip], says: ["via 24.1"], matched: true}
    - name: from 24.1 to 23.2
      image: {from: "cockroachdb/cockroach:v24.1.5", to: "cockroachdb/cockroach:v23.2.31"}
      expect: {warnings: [version-rollback], matched: true}
    - name: from 24.3 to 24.1
      image: {from: "cockroachdb/cockroach:v24.3.5", to: "cockroachdb/cockroach:v24.1.5"}
      expect: {warnings: [version-rollback], matched: true}
    - name: from 25.2 to 24.3
      image: {from: "cockroachdb/cockroach:v25.2.3", to: "cockroachdb/cockroach:v24.3.5"}
      expect: {warnings: [version-rollback], matched: true}
    - name: from 25.2 to 24.2
      image: {from: "cockroachdb/cockroach:v25.2.3", to: "cockroachdb/cockroach:v24.2.10"}
      expect: {errors: [version-downgrade], matched: true}
    - name: from 25.3 to 25.1
      image: {from: "cockroachdb/cockroach:v25.3.0", to: "cockroachdb/cockroach:v25.1.3"}
      expect: {errors: [version-downgrade], matched: true}
    - name: from 26.4 to 27.1
      image: {from: "cockroachdb/cockroach:v26.4.0", to: "cockroachdb/cockroach:v27.1.0"}
      expect: {warnings: [version-assumed], matched: true}
    - name: a registry with a port
      image: {from: "cockroachdb/cockroach:v24.1.5", to: "registry.example.com:5000/cockroachdb/cockroach:v24.3.0"}
      expect: {matched: true}
    - name: the operator's image
      image: {from: "cockroachdb/cockroach-operator:v2.10.0", to: "cockroachdb/cockroach-operator:v2.18.3"}
      expect: {matched: false}
    - name: charts 8 and 9 share a series
      chart: {name: cockroachdb, repository: "https://charts.cockroachdb.com/", from: "8.1.0", to: "9.1.0"}
      expect: {matched: true}
    - name: chart 10 from 8
      chart: {name: cockroachdb, repository: "https://charts.cockroachdb.com/", from: "8.1.0", to: "10.0.9"}
      expect: {matched: true}
    - name: a chart skips an innovation release
      chart: {name: cockroachdb, repository: "https://charts.cockroachdb.com/", from: "13.0.0", to: "15.0.0"}
      expect: {matched: true}
    - name: a chart skips a regular release
      chart: {name: cockroachdb, repository: "https://charts.cockroachdb.com/", from: "14.0.0", to: "16.0.0"}
      expect: {errors: [version-skip], says: ["via 24.3"], matched: true}
    - name: a chart back
      chart: {name: cockroachdb, repository: "https://charts.cockroachdb.com/", from: "21.0.1", to: "20.0.0"}
      expect: {warnings: [version-rollback], matched: true}
    - name: a tag in the values wins
      chart:
        name: cockroachdb
        repository: "https://charts.cockroachdb.com/"
        from: "14.0.0"
        to: "16.0.0"
        values: {image: {tag: v24.2.10}}
      expect: {matched: true}
    - name: the operator's database chart takes a step
      chart: {name: cockroachdb-chart, repository: "https://charts.cockroachdb.com/v2", from: "26.1.3", to: "26.2.4"}
      expect: {matched: true}
    - name: the operator's database chart goes back
      chart: {name: cockroachdb-chart, repository: "https://charts.cockroachdb.com/v2", from: "26.2.4", to: "26.1.3"}
      expect: {warnings: [version-rollback], matched: true}
    - name: data on a claim
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers:
                - name: db
                  image: "cockroachdb/cockroach:v23.1.30"
                  volumeMounts: [{name: data, mountPath: /cockroach/cockroach-data}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec:
              containers:
                - name: db
                  image: "cockroachdb/cockroach:v24.1.0"
                  volumeMounts: [{name: data, mountPath: /cockroach/cockroach-data}]
      expect: {errors: [version-skip], matched: true}

apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: temporal
spec:
  presets: [temporal]
  cases:
    - name: the next minor
      image: {from: "temporalio/server:1.28.1", to: "temporalio/server:1.29.1"}
      expect: {matched: true, says: [upgrade the schema]}
    - name: a skip
      image: {from: "temporalio/server:1.27.2", to: "temporalio/server:1.29.1"}
      expect: {errors: [version-skip], says: ["via 1.28"], matched: true}
    - name: a skip, with a tag of four numbers
      image: {from: "temporalio/auto-setup:1.24.2.0", to: "temporalio/auto-setup:1.26.2.0"}
      expect: {errors: [version-skip], matched: true}
    - name: a patch back
      image: {from: "temporalio/server:1.29.1", to: "temporalio/server:1.29.0"}
      expect: {matched: true}
    - name: a minor back
      image: {from: "temporalio/server:1.29.1", to: "temporalio/server:1.28.1"}
      expect: {matched: true}
    - name: two minors back
      image: {from: "temporalio/server:1.29.1", to: "temporalio/server:1.27.2"}
      expect: {warnings: [version-rollback], matched: true}
    - name: the web UI
      image: {from: "temporalio/ui:2.30.0", to: "temporalio/ui:2.52.0"}
      expect: {matched: false}
    - name: the tools
      image: {from: "temporalio/admin-tools:1.27.2", to: "temporalio/admin-tools:1.31.2"}
      expect: {matched: false}
    - name: many charts and one minor
      chart:
        name: temporal
        repository: "https://go.temporal.io/helm-charts"
        from: "0.56.0"
        to: "0.67.0"
      expect: {matched: true}
    - name: the chart's next major
      chart:
        name: temporal
        repository: "https://go.temporal.io/helm-charts"
        from: "0.73.1"
        to: "1.1.1"
      expect: {matched: true}
    - name: a skip, by chart
      chart:
        name: temporal
        repository: "https://go.temporal.io/helm-charts"
        from: "0.73.1"
        to: "1.2.0"
      expect: {errors: [version-skip], matched: true}
    - name: a chart whose appVersion is ahead of its tag
      chart:
        name: temporal
        repository: "https://go.temporal.io/helm-charts"
        from: "0.37.0"
        to: "0.40.0"
      expect: {errors: [version-skip], matched: true}
    - name: a tag in the values wins
      chart:
        name: temporal
        repository: "https://go.temporal.io/helm-charts"
        from: "0.56.0"
        to: "1.2.0"
        values: {server: {image: {tag: 1.27.2}}}
      expect: {matched: true}
    - name: a release candidate that holds the next minor
      chart: {name: temporal, repository: "https://go.temporal.io/helm-charts", from: "0.67.0", to: "1.0.0-rc.1"}
      expect: {matched: true}
    - name: a skip from that release candidate
      chart: {name: temporal, repository: "https://go.temporal.io/helm-charts", from: "1.0.0-rc.2", to: "1.2.0"}
      expect: {errors: [version-skip], matched: true}

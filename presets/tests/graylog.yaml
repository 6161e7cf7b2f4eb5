apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: graylog
spec:
  presets: [graylog]
  cases:
    - name: the next minor
      image: {from: "graylog/graylog:6.1.4", to: "graylog/graylog:6.2.1"}
      expect: {matched: true}
    - name: the next major
      image: {from: "graylog/graylog:6.3", to: "graylog/graylog:7.0"}
      expect: {matched: true}
    - name: the next major after 5.2
      image: {from: "graylog/graylog-enterprise:5.2.12-1", to: "graylog/graylog-enterprise:6.0.7-1"}
      expect: {matched: true}
    - name: a Java variant
      image: {from: "graylog/graylog:4.2.13-jre11", to: "graylog/graylog:4.3.15-jre11"}
      expect: {matched: true}
    - name: minors are skipped
      image: {from: "graylog/graylog:6.1", to: "graylog/graylog:7.0"}
      expect: {warnings: [version-skip], says: ["via 6.2"], matched: true}
    - name: a major back
      image: {from: "graylog/graylog:7.0", to: "graylog/graylog:6.3"}
      expect: {warnings: [version-rollback], matched: true}
    - name: a patch back
      image: {from: "graylog/graylog:6.3.2", to: "graylog/graylog:6.3.1"}
      expect: {matched: true}
    - name: the forwarder
      image: {from: "graylog/graylog-forwarder:5.0", to: "graylog/graylog-forwarder:7.0"}
      expect: {matched: false}
    - name: a skip in a chart's tag
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec: {chart: {spec: {chart: graylog, version: 3.0.5}}, values: {graylog: {image: {tag: 6.1.0}}}}
      patch: {spec: {values: {graylog: {image: {tag: 6.3.0}}}}}
      expect: {warnings: [version-skip], matched: true}

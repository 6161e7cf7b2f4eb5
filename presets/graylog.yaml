apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: graylog
spec:
  systems:
    - name: graylog
      title: Graylog
      summary: Graylog advises taking every minor in turn, so that its migrations run. A skip or a way back warns.
      sources:
        - https://github.com/Graylog2/documentation/blob/master/pages/upgrade.rst
      checked: "2026-12-29"
      releases: [
        "2.4", "2.5", "3.0", "3.1", "3.2", "3.3", "4.0", "4.1", "4.2", "4.3", "5.0", "5.1", "5.2", "6.0", "6.1", "6.2", "6.3",
        "7.0", "7.1", "7.2"]
      images:
        - repositories: [graylog/graylog, graylog/graylog-enterprise]
      charts:
        - names: [graylog]
          tags: [graylog.image.tag, version]
          hasOwnNumbers: true
      upgrades:
        - {maxSteps: 1, strength: Recommended}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: restore a backup of MongoDB}
      limits:
        - Nothing is denied, since the rule comes from an earlier edition of Graylog's manual.
        - Whether MongoDB, OpenSearch and the Data Node fit the new version is not checked.
        - A chart is compared only by a tag in its values.

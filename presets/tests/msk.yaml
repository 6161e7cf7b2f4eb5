apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: msk
spec:
  presets: [msk]
  cases:
    - name: a later minor
      terraform:
        code: &code1 |
          resource "aws_msk_cluster" "a" {
            kafka_version = "$VERSION"
          }
        from: "3.6.0"
        to: "3.7.x"
      expect: {matched: true}
    - name: an earlier minor
      terraform: {code: *code1, from: "3.6.0", to: "3.5.1"}
      expect: {errors: [version-replaces], matched: true}
    - name: an earlier minor with no patch
      terraform: {code: *code1, from: "3.9.x.kraft", to: "3.7.x.kraft"}
      expect: {errors: [version-replaces], matched: true}
    - name: an earlier patch
      terraform: {code: *code1, from: "2.8.2.tiered", to: "2.8.1"}
      expect: {errors: [version-replaces], matched: true}
    - name: from ZooKeeper to KRaft
      terraform: {code: *code1, from: "3.6.0", to: "3.7.x.kraft"}
      expect: {warnings: [version-unsupported], says: [ZooKeeper to kraft], matched: true}

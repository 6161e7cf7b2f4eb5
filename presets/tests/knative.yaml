apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: knative
spec:
  presets: [knative]
  cases:
    - name: the next minor
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.22"}
      patch: {spec: {version: "1.23"}}
      expect: {matched: true}
    - name: the next minor, with a patch
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.22"}
        status: {version: "1.22.1"}
      patch: {spec: {version: "1.23.0"}}
      expect: {matched: true}
    - name: a skip
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.20"}
      patch: {spec: {version: "1.22"}}
      expect: {errors: [version-skip], says: ["via 1.21"], matched: true}
    - name: 1.0 follows 0.26
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "0.26.0"}
      patch: {spec: {version: "1.0.0"}}
      expect: {matched: true}
    - name: one minor back
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.22"}
      patch: {spec: {version: "1.21"}}
      expect: {matched: true}
    - name: two minors back
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.22"}
      patch: {spec: {version: "1.20"}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a second step before the first has run
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.21"}
        status: {version: "1.20.1"}
      patch: {spec: {version: "1.22"}}
      expect: {errors: [upgrade-unfinished], matched: true}
    - name: the first step after a refused skip
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.23"}
        status: {version: "1.20.1"}
      patch: {spec: {version: "1.21"}}
      expect: {matched: true}
    - name: latest is not compared
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.20"}
      patch: {spec: {version: "latest"}}
      expect: {warnings: [version-unreadable], matched: true}
    - name: the next minor of Eventing
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeEventing
        metadata: {name: a}
        spec: {version: "1.22.0"}
      patch: {spec: {version: "1.23.0"}}
      expect: {matched: true}
    - name: a skip of Eventing
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeEventing
        metadata: {name: a}
        spec: {version: "1.20.0"}
      patch: {spec: {version: "1.22.0"}}
      expect: {errors: [version-skip], says: ["via 1.21"], matched: true}
    - name: two minors back of Eventing
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeEventing
        metadata: {name: a}
        spec: {version: "1.22.0"}
      patch: {spec: {version: "1.20.0"}}
      expect: {errors: [version-downgrade], matched: true}
    - name: 1.0 from before 0.26
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "0.24.0"}
      patch: {spec: {version: "1.0.0"}}
      expect: {errors: [version-skip], matched: true}
    - name: from 1.0 back to 0.26
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.0.0"}
      patch: {spec: {version: "0.26.0"}}
      expect: {matched: true}
    - name: from 1.0 back past 0.26
      old:
        apiVersion: operator.knative.dev/v1beta1
        kind: KnativeServing
        metadata: {name: a}
        spec: {version: "1.0.0"}
      patch: {spec: {version: "0.25.0"}}
      expect: {errors: [version-downgrade], matched: true}

apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: knative
spec:
  systems:
    - name: knative
      title: Knative
      summary: The Knative operator moves Serving and Eventing one minor at a time, up or down.
      sources:
        - https://github.com/knative/operator/blob/main/pkg/reconciler/common/releases.go
        - https://knative.dev/docs/install/upgrade/
      checked: "2026-12-29"
      limits:
        - Without spec.version the operator installs its own version, and that move is not checked.
        - An installation from the released YAML files is not judged.
      newest: "1.24"
      resources:
        - resource: {group: operator.knative.dev, kind: KnativeServing, plural: knativeservings, scope: Namespaced}
          version: spec.version
          running: status.version
        - resource: {group: operator.knative.dev, kind: KnativeEventing, plural: knativeeventings, scope: Namespaced}
          version: spec.version
          running: status.version
      projects: [knative/serving, knative/eventing]
      upgrades:
        - {maxMinors: 1, strength: Enforced}
        - {needs: ">=0.26", to: ">=1.0", strength: Enforced}
      downgrades:
        - {maxMinors: 1, strength: Enforced, way: go back one minor at a time}
        - {never: true, from: ">=1.0", to: "<0.26", strength: Enforced, way: go back to 0.26 first}

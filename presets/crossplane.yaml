apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: crossplane
spec:
  systems:
    - name: crossplane
      title: Crossplane
      summary: Crossplane moves one minor at a time, and enters 2.0 only from 1.20.
      sources:
        - https://github.com/crossplane/docs/blob/master/content/master/guides/upgrade-to-crossplane-v2.md
      checked: "2026-12-29"
      limits:
        - The advice to take the latest patch of each minor is not checked.
        - The use of features that 2.0 removes is not seen.
        - Downgrades are not checked.
        - Providers, functions and configurations are numbered apart and are not judged.
      releases:
        ["0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7", "0.8", "0.9", "0.10", "0.11", "0.12", "0.13", "0.14", "1.0", "1.1",
         "1.2", "1.3", "1.4", "1.5", "1.6", "1.7", "1.8", "1.9", "1.10", "1.11", "1.12", "1.13", "1.14", "1.15", "1.16", "1.17",
         "1.18", "1.19", "1.20", "2.0", "2.1", "2.2", "2.3", "2.4", "2.5"]
      images:
        - repositories: [crossplane/crossplane]
      charts:
        - names: [crossplane]
          repositories: [bitnami, giantswarm]
          hasOwnNumbers: true
        - names: [crossplane]
          tags: [image.tag]
      upgrades:
        - {maxMinors: 1, strength: Documented}
        - {needs: ">=1.20", to: ">=2.0", strength: Documented}

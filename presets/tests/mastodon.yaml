apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: mastodon
spec:
  presets: [mastodon]
  cases:
    - name: the next minor
      image: {from: "ghcr.io/mastodon/mastodon:v4.3.13", to: "ghcr.io/mastodon/mastodon:v4.4.5"}
      expect: {matched: true}
    - name: many minors from 4.2
      image: {from: "ghcr.io/mastodon/mastodon:v4.2.20", to: "ghcr.io/mastodon/mastodon:v4.6.0"}
      expect: {matched: true}
    - name: to 4.2 from the older image
      image: {from: "tootsuite/mastodon:v3.5.3", to: "ghcr.io/mastodon/mastodon:v4.2.20"}
      expect: {matched: true}
    - name: past 4.2
      image: {from: "ghcr.io/mastodon/mastodon:v4.1", to: "ghcr.io/mastodon/mastodon:v4.4"}
      expect: {warnings: [version-skip], matched: true}
    - name: a minor back
      image: {from: "ghcr.io/mastodon/mastodon:v4.4.5", to: "ghcr.io/mastodon/mastodon:v4.3.13"}
      expect: {warnings: [version-rollback], matched: true}
    - name: a patch back
      image: {from: "ghcr.io/mastodon/mastodon:v4.4.5", to: "ghcr.io/mastodon/mastodon:v4.4.4"}
      expect: {matched: true}
    - name: the streaming server
      image: {from: "ghcr.io/mastodon/mastodon-streaming:v4.4.5", to: "ghcr.io/mastodon/mastodon-streaming:v4.3.13"}
      expect: {matched: false}
    - name: over 4.2 in Bitnami's chart
      chart: {name: mastodon, repository: "https://charts.bitnami.com/bitnami", from: "1.0.3", to: "9.0.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: over 4.2 in a chart's tag
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec: {chart: {spec: {chart: mastodon, version: 6.0.0}}, values: {image: {tag: v4.1.20}}}
      patch: {spec: {values: {image: {tag: v4.3.0}}}}
      expect: {warnings: [version-skip], matched: true}

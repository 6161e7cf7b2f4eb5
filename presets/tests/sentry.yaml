apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: sentry
spec:
  presets: [sentry]
  cases:
    - name: from a stop to the next
      image: {from: "getsentry/sentry:24.8.0", to: "getsentry/sentry:25.5.1"}
      expect: {matched: true}
    - name: between two stops
      image: {from: "getsentry/sentry:24.9.0", to: "getsentry/sentry:25.4.0"}
      expect: {matched: true}
    - name: to the new registry
      image: {from: "getsentry/sentry:25.5.1", to: "ghcr.io/getsentry/sentry:26.5.0"}
      expect: {matched: true}
    - name: on from any patch of 26.5
      image: {from: "ghcr.io/getsentry/sentry:26.5.0", to: "ghcr.io/getsentry/sentry:26.7.0"}
      expect: {matched: true}
    - name: 21.5 is a stop only from 9.x
      image: {from: "getsentry/sentry:20.12.1", to: "getsentry/sentry:21.6.3"}
      expect: {matched: true}
    - name: from the official image
      image: {from: "sentry:9.1.2", to: "getsentry/sentry:21.5.0"}
      expect: {matched: true}
    - name: a stop is skipped
      image: {from: "getsentry/sentry:24.1.0", to: "getsentry/sentry:25.5.1"}
      expect: {errors: [version-skip], says: ["via 24.8"], matched: true}
    - name: a stop is left a patch too early
      image: {from: "getsentry/sentry:25.5.0", to: "getsentry/sentry:25.6.2"}
      expect: {errors: [version-skip], matched: true}
    - name: 21.5 is skipped from 9.x
      image: {from: "getsentry/sentry:9.1.2", to: "getsentry/sentry:21.6.3"}
      expect: {errors: [version-skip], says: ["via 21.5"], matched: true}
    - name: two stops are skipped
      image: {from: "ghcr.io/getsentry/sentry:25.8.0", to: "ghcr.io/getsentry/sentry:26.8.0"}
      expect: {errors: [version-skip], says: ["via 26.5"], matched: true}
    - name: an unconfirmed stop is skipped
      image: {from: "ghcr.io/getsentry/sentry:26.5.1", to: "ghcr.io/getsentry/sentry:26.8.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: a month back
      image: {from: "getsentry/sentry:25.4.0", to: "getsentry/sentry:25.3.0"}
      expect: {warnings: [version-rollback], matched: true}
    - name: a commit hash
      image: {from: "getsentry/sentry:21.3.0", to: "getsentry/sentry:7345c40"}
      expect: {warnings: [version-unreadable], matched: true}
    - name: the command line tool
      image: {from: "getsentry/sentry-cli:1.77.0", to: "getsentry/sentry-cli:2.40.0"}
      expect: {matched: false}
    - name: chart numbers that look like a skip
      chart: {name: sentry, repository: "https://sentry-kubernetes.github.io/charts", from: "23.1.0", to: "25.20.0"}
      expect: {matched: true}
    - name: back, by chart
      chart: {name: sentry, repository: "https://sentry-kubernetes.github.io/charts", from: "25.20.0", to: "25.19.0"}
      expect: {warnings: [version-rollback], matched: true}
    - name: a skip in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: sentry, version: "26.0.0", sourceRef: {kind: HelmRepository, name: sentry}}}
          values: {images: {sentry: {tag: "24.9.0"}}}
      patch: {spec: {values: {images: {sentry: {tag: "25.8.0"}}}}}
      expect: {errors: [version-skip], says: ["via 25.5"], matched: true}
    - name: an old chart passes a hard stop
      chart: {name: sentry, repository: "https://sentry-kubernetes.github.io/charts", from: "17.12.0", to: "20.10.0"}
      expect: {errors: [version-skip], matched: true}
    - name: an old chart goes to the next hard stop
      chart: {name: sentry, repository: "https://sentry-kubernetes.github.io/charts", from: "20.1.0", to: "20.10.0"}
      expect: {matched: true}
    - name: an old chart leaves a hard stop
      chart: {name: sentry, repository: "https://sentry-kubernetes.github.io/charts", from: "20.0.0", to: "20.1.0"}
      expect: {matched: true}
    - name: a release that upstream advises against
      image: {from: "getsentry/sentry:23.6.2", to: "getsentry/sentry:23.7.0"}
      expect: {warnings: [version-skip], matched: true}

apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: sentry
spec:
  systems:
    - name: sentry
      title: Sentry
      summary: Self-hosted Sentry has hard stops, after which it drops the migrations that lead up to them.
      sources:
        - https://develop.sentry.dev/self-hosted/releases/
        - https://github.com/getsentry/sentry-docs/pull/11146
        - https://github.com/getsentry/sentry/pull/92034
        - https://github.com/getsentry/sentry-docs/pull/17988
        - https://github.com/getsentry/self-hosted/issues/3329
      checked: "2026-12-29"
      releases: [
        "9.0", "9.1", "10.0", "20.6", "20.7", "20.8", "20.9", "20.10", "20.11", "20.12", "21.1", "21.2", "21.3", "21.4", "21.5",
        "21.6", "21.7", "21.8", "21.9", "21.10", "21.11", "21.12", "22.1", "22.2", "22.3", "22.4", "22.5", "22.6", "22.7",
        "22.8", "22.9", "22.10", "22.11", "22.12", "23.1", "23.2", "23.3", "23.4", "23.5", "23.6", "23.7", "23.8", "23.9",
        "23.10", "23.11", "23.12", "24.1", "24.2", "24.3", "24.4", "24.5", "24.6", "24.7", "24.8", "24.9", "24.10", "24.11",
        "24.12", "25.1", "25.2", "25.3", "25.4", "25.5", "25.6", "25.7", "25.8", "25.9", "25.10", "25.11", "25.12", "26.1",
        "26.2", "26.3", "26.4", "26.5", "26.6", "26.7", "26.8"]
      images:
        # Many tags are commit hashes, which may start with digits.
        - repositories: [getsentry/sentry, sentry]
          pattern: '^(\d+\.\d+(?:\.\d+)?)(?:-|$)'
      charts:
        - names: [sentry]
          repositories: [sentry]
          tags: [images.sentry.tag]
          versions: {
            "5.1.0": "20.8", "5.6.0": "20.9", "7.0.0": "20.10", "8.1.0": "20.12", "9.0.0": "21.1", "9.1.0": "21.2",
            "10.1.0": "21.3", "11.1.0": "21.4", "11.3.0": "21.5", "11.4.0": "21.6", "11.5.0": "21.7", "11.6.0": "21.8",
            "14.0.0": "22.3", "14.1.0": "22.5", "14.1.2": "22.6", "15.1.0": "22.7", "15.2.0": "22.8", "15.3.0": "22.9",
            "17.0.0": "22.10", "17.9.0": "22.11", "17.12.0": "23.3", "19.0.0": "23.5", "19.3.0": "23.6", "20.1.0": "23.7",
            "20.5.0": "23.8", "20.6.0": "23.9", "20.7.0": "23.10", "20.10.0": "23.11", "21.2.0": "24.1", "21.6.0": "24.2",
            "22.5.0": "24.4", "23.1.0": "24.5", "25.6.0": "24.7", "25.20.0": "24.8"}
          known: ">=5.1.0, <25.20.1"
      upgrades:
        - {to: ">=10.0", needs: ">=9.1.2", strength: Documented}
        - {from: "<10.0", stops: ["21.5"], strength: Documented}
        - {to: ">=21.7", needs: ">=21.6.3", strength: Documented}
        - {to: ">=23.7", needs: ">=23.6.2", strength: Documented}
        - {to: ">=23.12", needs: ">=23.11", strength: Documented}
        - {to: ">=24.9", needs: ">=24.8", strength: Documented}
        - {to: ">=25.6", needs: ">=25.5.1", strength: Enforced}
        - {to: ">=26.6", needs: ">=26.5", strength: Documented}
        - {to: ">=26.8", needs: ">=26.7", strength: Unconfirmed}
        - {to: "23.7.0", never: true, strength: Recommended, way: "take 23.7.1 or later, since the migrations of 23.7.0 may fail"}
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: restore a backup of PostgreSQL and ClickHouse}
      limits:
        - >-
          The community chart's numbers only look like Sentry's, and after 25.20.0 it is known only to hold 24.8 or
          later.
        - Any patch of 26.5 counts as that stop, and passing 26.7 only warns.
        - Of the releases that upstream advises against, only 23.7.0 is known.
        - Snuba, Relay and Symbolicator are not read.

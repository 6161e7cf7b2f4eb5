apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: mastodon
spec:
  systems:
    - name: mastodon
      title: Mastodon
      summary: Mastodon may skip versions if it is stopped for the migrations. Without downtime, 4.3 and later need 4.2 first.
      sources:
        - https://github.com/mastodon/mastodon/pull/33089
        - https://github.com/bitnami/charts/tree/main/bitnami/mastodon
      checked: "2026-12-29"
      newest: "4.7"
      images:
        - repositories: [mastodon/mastodon, tootsuite/mastodon]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/mastodon, bitnamilegacy/mastodon]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [mastodon]
          repositories: [bitnami]
          tags: [image.tag]
          versions: {"0.1.0": "4.0", "1.0.3": "4.1", "2.1.7": "4.2", "9.0.0": "4.3", "13.0.8": "4.4"}
          known: ">=0.1.0, <14.0.2"
        - names: [mastodon]
          tags: [image.tag]
          hasOwnNumbers: true
      upgrades:
        - to: ">=4.3"
          needs: ">=4.2"
          strength: Recommended
          way: go through 4.2, or stop every service and migrate without SKIP_POST_DEPLOYMENT_MIGRATIONS
      downgrades:
        - {maxMinors: 0, strength: Unconfirmed, way: restore a database backup}
      limits:
        - Nothing is denied, since a manifest does not show how the migrations are run.
        - The steps in the release notes of skipped versions are not checked.
        - Charts other than Bitnami's are compared only by a tag in their values.

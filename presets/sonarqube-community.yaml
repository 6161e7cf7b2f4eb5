apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: sonarqube-community
spec:
  systems:
    - name: sonarqube-community
      title: SonarQube Community Build
      summary: >-
        The free edition of SonarQube stops at 7.9, 8.9, 9.9 and 24.12, and by all signs at each December after that. It refuses
        a database that a later version has migrated.
      sources:
        - https://docs.sonarsource.com/sonarqube-server/server-update-and-maintenance/update/determine-path
        - https://github.com/SonarSource/sonarqube
        - https://github.com/SonarSource/helm-chart-sonarqube
        - https://github.com/bitnami/charts/tree/main/bitnami/sonarqube
      checked: "2026-12-29"
      releases: [
        "6.7", "7.0", "7.1", "7.2", "7.3", "7.4", "7.5", "7.6", "7.7", "7.8", "7.9", "8.0", "8.1", "8.2", "8.3", "8.4", "8.5",
        "8.6", "8.7", "8.8", "8.9", "9.0", "9.1", "9.2", "9.3", "9.4", "9.5", "9.6", "9.7", "9.8", "9.9", "10.0", "10.1",
        "10.2", "10.3", "10.4", "10.5", "10.6", "10.7", "24.12", "25.1", "25.2", "25.3", "25.4", "25.5", "25.6", "25.7", "25.8",
        "25.9", "25.10", "25.11", "25.12", "26.1", "26.2", "26.3", "26.4", "26.5", "26.6", "26.7", "26.8", "26.9", "26.10",
        "26.11"]
      images:
        - repositories: [sonarqube]
          pattern: '^(\d{1,2}\.\d+(?:\.\d+)?)(?:\.\d+)?(?:-community|$)'
        - repositories: [bitnami/sonarqube, bitnamilegacy/sonarqube]
          pattern: '^(\d{1,2}\.\d+\.\d+)(?:-debian|$)'
      charts:
        - names: [sonarqube]
          repositories: [bitnami]
          tags: [image.tag]
          versions: {
            "0.1.0": "9.1", "0.1.2": "9.2", "0.2.5": "9.3", "1.0.13": "9.4", "1.4.6": "9.5", "1.5.4": "9.6",
            "1.6.4": "9.7", "2.0.4": "9.8", "2.0.10": "9.9", "3.0.0": "10.0", "3.2.5": "10.1", "3.3.1": "10.2",
            "4.1.5": "10.3", "4.5.1": "10.4", "5.2.3": "10.5", "5.2.8": "10.6", "5.2.15": "10.7", "7.0.0": "24.12",
            "8.0.0": "25.1", "8.0.3": "25.2", "8.0.6": "25.3", "8.1.1": "25.4", "8.1.4": "25.5", "8.1.7": "25.6",
            "8.1.10": "25.7", "8.1.13": "25.8"}
          known: ">=0.1.0, <8.1.19"
        - names: [sonarqube]
          repositories: [sonar]
          when: [{path: community.enabled, equals: ["true"]}]
          unless: [{path: edition, equals: [developer, enterprise]}]
          tags: [image.tag, community.buildNumber]
          versions: {
            "10.8.0": "24.12", "2025.1.0": "25.1", "2025.3.0": "25.5", "2025.4.0": "25.7", "2025.4.2": "25.8",
            "2025.5.0": "25.9", "2025.6.0": "25.12", "2026.1.0": "26.1", "2026.2.0": "26.3", "2026.3.0": "26.5",
            "2026.4.0": "26.7"}
          known: ">=10.8.0, <2026.4.1"
        # Before 10.8 this edition was the default.
        - names: [sonarqube]
          repositories: [sonar]
          tags: [image.tag]
          unless:
            - {path: edition, equals: [developer, enterprise]}
            - {path: image.tag, contains: [developer, enterprise, datacenter]}
          # The chart began to count anew in 2021, so the numbers below 8.0.0 are those from then on.
          versions: {
            "1.0.1": "8.9", "1.1.1": "9.0", "1.1.6": "9.1", "1.2.0": "9.2", "2.0.0": "9.3", "3.0.0": "9.4", "4.0.0": "9.5",
            "5.0.0": "9.6", "6.0.0": "9.7", "7.0.0": "9.8",
            "8.0.0": "9.9", "10.0.0": "10.0", "10.1.0": "10.1", "10.2.0": "10.2", "10.3.0": "10.3", "10.4.0": "10.4",
            "10.5.0": "10.5", "10.6.0": "10.6", "10.7.0": "10.7"}
          known: ">=1.0.1, <8.1.0 || >=10.0.0, <10.8.0"
      aliases: [sonarqube]
      upgrades:
        - {from: "<9.9", stops: ["7.9", "8.9", "9.9"], strength: Documented}
        - {to: ">=25.2", needs: ">=24.12", strength: Enforced}
        - {stopMinors: [12], from: ">=24.12", strength: Unconfirmed}
        - {to: "25.1", needs: ">=24.12", strength: Unconfirmed}
      downgrades:
        - {maxMinors: 0, strength: Enforced, way: restore a database backup}
      limits:
        - The commercial editions belong to sonarqube, and a move between the two is not judged.
        - Passing 25.12 or a later December only warns, since that stop is known from users' logs alone.
        - From 10.8 on, the chart is compared only where its values set community.enabled.
        - Whether the database was migrated at each stop, which is done by hand at /setup, is not checked.

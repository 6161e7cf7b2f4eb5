apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: sonarqube-community
spec:
  presets: [sonarqube-community]
  cases:
    - name: within a year
      image: {from: "sonarqube:26.1.0.118079-community", to: "sonarqube:26.8.0.126808-community"}
      expect: {matched: true}
    - name: on from December
      image: {from: "sonarqube:25.12.0.117093-community", to: "sonarqube:26.7.0.124771-community"}
      expect: {matched: true}
    - name: from December to December
      image: {from: "sonarqube:24.12.0.100206-community", to: "sonarqube:25.12.0.117093-community"}
      expect: {matched: true}
    - name: into the new numbering
      image: {from: "sonarqube:9.9.8-community", to: "sonarqube:24.12.0.100206-community"}
      expect: {matched: true}
    - name: 24.12 is skipped
      image: {from: "sonarqube:10.7.0-community", to: "sonarqube:25.5.0.107428-community"}
      expect: {errors: [version-skip], says: ["via 24.12"], matched: true}
    - name: 9.9 is skipped
      image: {from: "sonarqube:8.9.10-community", to: "sonarqube:10.7.0-community"}
      expect: {errors: [version-skip], says: ["via 9.9"], matched: true}
    - name: 25.12 is skipped
      image: {from: "sonarqube:25.6.0.109173-community", to: "sonarqube:26.7.0.124771-community"}
      expect: {warnings: [version-skip], says: ["via 25.12"], matched: true}
    - name: a month back
      image: {from: "sonarqube:26.8.0.126808-community", to: "sonarqube:26.7.0.124771-community"}
      expect: {errors: [version-downgrade], matched: true}
    - name: on from December, by chart
      chart:
        name: sonarqube
        repository: "https://SonarSource.github.io/helm-chart-sonarqube"
        from: "2025.6.1"
        to: "2026.4.0"
        values: {community: {enabled: true}}
      expect: {matched: true}
    - name: 25.12 is skipped, by chart
      chart:
        name: sonarqube
        repository: "https://SonarSource.github.io/helm-chart-sonarqube"
        from: "2025.4.3"
        to: "2026.2.1"
        values: {community: {enabled: true}}
      expect: {warnings: [version-skip], says: ["via 25.12"], matched: true}
    - name: a build number holds the version still
      chart:
        name: sonarqube
        repository: "https://SonarSource.github.io/helm-chart-sonarqube"
        from: "2026.4.0"
        to: "2026.1.4"
        values: {community: {enabled: true, buildNumber: 26.7.0.124771}}
      expect: {matched: true}
    - name: an earlier build number
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: sonarqube, version: "2026.4.0", sourceRef: {kind: HelmRepository, name: sonarqube}}}
          values: {community: {enabled: true, buildNumber: "26.8.0.126808"}}
      patch: {spec: {values: {community: {buildNumber: "26.7.0.124771"}}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: the chart of a commercial edition
      chart:
        name: sonarqube
        repository: "https://SonarSource.github.io/helm-chart-sonarqube"
        from: "10.8.1"
        to: "2026.1.4"
        values: {edition: developer, community: {enabled: true}}
      expect: {matched: false}
    - name: to 24.12 in Bitnami's chart
      chart: {name: sonarqube, repository: "https://charts.bitnami.com/bitnami", from: "5.2.15", to: "7.0.0"}
      expect: {matched: true}
    - name: over 24.12 in Bitnami's chart
      chart: {name: sonarqube, repository: "https://charts.bitnami.com/bitnami", from: "5.2.15", to: "8.1.13"}
      expect: {errors: [version-skip], says: ["via 24.12"], matched: true}
    - name: a minor back in Bitnami's image
      image: {from: "bitnami/sonarqube:25.8.0-debian-12-r2", to: "bitnami/sonarqube:25.7.0-debian-12-r0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: an old chart goes a minor back
      chart:
        name: sonarqube
        repository: "https://SonarSource.github.io/helm-chart-sonarqube"
        from: "10.7.0+3598"
        to: "10.6.1+3163"
      expect: {errors: [version-downgrade], matched: true}
    - name: an old chart goes over 24.12
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec: {chart: {spec: {chart: sonarqube, version: 10.7.0, sourceRef: {kind: HelmRepository, name: sonarqube}}}}
      patch: {spec: {chart: {spec: {version: 2025.3.0}}, values: {community: {enabled: true}}}}
      expect: {errors: [version-skip], says: ["via 24.12"], matched: true}
    - name: 24.12 is a stop on the way to 26.11
      image: {from: "sonarqube:10.7.0-community", to: "sonarqube:26.11.0.134175-community"}
      expect: {errors: [version-skip], says: ["24.12"], matched: true}

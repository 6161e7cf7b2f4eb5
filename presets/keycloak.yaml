apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: keycloak
spec:
  systems:
    - name: keycloak
      title: Keycloak
      summary: Keycloak may skip any number of versions. Going back to an earlier minor takes a backup of the database.
      sources:
        - https://github.com/keycloak/keycloak/blob/main/docs/documentation/upgrading/topics/prep_migration.adoc
        - https://github.com/codecentric/helm-charts/tree/master/charts
      checked: "2026-12-29"
      newest: "26.8"
      images:
        - repositories: [keycloak/keycloak, jboss/keycloak]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/keycloak, bitnamilegacy/keycloak]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [keycloak]
          repositories: [bitnami]
          tags: [image.tag]
          versions: {
            "0.1.0": "11.0", "2.0.0": "12.0", "3.0.0": "13.0", "4.0.0": "14.0", "5.0.0": "15.0", "5.2.4": "15.1",
            "6.0.0": "16.1", "8.0.0": "17.0", "9.0.0": "18.0", "10.0.0": "19.0", "12.3.0": "20.0", "14.0.0": "21.0",
            "14.4.2": "21.1", "16.0.0": "22.0", "18.0.0": "23.0", "21.0.0": "24.0", "22.0.0": "25.0", "24.0.0": "26.0",
            "24.4.4": "26.1", "24.5.6": "26.2", "24.7.5": "26.3"}
          known: ">=0.1.0, <25.2.1"
        - names: [keycloak]
          repositories: [codecentric]
          tags: [image.tag]
          versions: {
            "4.10.2": "5.0", "5.0.0": "6.0", "6.0.0": "7.0", "6.1.0": "8.0", "7.3.0": "9.0", "8.0.0": "10.0", "9.0.0": "11.0",
            "10.0.0": "12.0", "12.0.0": "13.0", "13.0.0": "14.0", "15.0.0": "15.0", "16.0.6": "15.1", "16.1.0": "16.1",
            "17.0.3": "17.0"}
          known: ">=4.10.2, <18.11.0"
        - names: [keycloakx]
          tags: [image.tag]
          versions: {
            "1.0.0": "17.0", "1.3.2": "18.0", "1.6.0": "19.0", "1.7.0": "20.0", "2.2.1": "21.1", "2.2.2": "22.0",
            "2.3.0": "25.0", "6.0.0": "26.0", "7.1.0": "26.2", "7.1.1": "26.3", "7.1.4": "26.4", "7.1.6": "26.5",
            "7.2.0": "26.6"}
          known: ">=1.0.0, <7.1.12 || >=7.2.0, <7.2.4"
      resources:
        - resource: {group: k8s.keycloak.org, kind: Keycloak, plural: keycloaks, scope: Namespaced}
          when: [{path: spec.image, contains: ["keycloak/keycloak:"]}]
          image: spec.image
      downgrades:
        - {maxMinors: 0, strength: Documented, way: restore a database backup}
        - {never: true, strength: Recommended, way: keep a database backup at hand}
      exemptions:
        - reason: in development mode the database is by default lost with the pod
          moves: Down
          sets: [start-dev]
          unlessSets: [KC_DB_URL, KC_DB_URL_HOST, db-url, db-url-host]
      limits:
        - An image of your own is not read, since its tag need not be Keycloak's version.
        - A Keycloak resource with no image follows its operator, whose version is not read.
        - A server in development mode may go back, unless its own settings name the URL or host of a database.

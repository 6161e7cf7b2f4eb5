apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: keycloak
spec:
  presets: [keycloak]
  cases:
    - name: four majors
      image: {from: "quay.io/keycloak/keycloak:22.0", to: "quay.io/keycloak/keycloak:26.7"}
      expect: {matched: true}
    - name: a later patch
      image: {from: "quay.io/keycloak/keycloak:26.7.0", to: "quay.io/keycloak/keycloak:26.7.1"}
      expect: {matched: true}
    - name: from the WildFly image
      image: {from: "jboss/keycloak:16.1.1", to: "quay.io/keycloak/keycloak:19.0.3-legacy"}
      expect: {matched: true}
    - name: a rebuild
      image: {from: "quay.io/keycloak/keycloak:26.7.1-0", to: "quay.io/keycloak/keycloak:26.7.1-1"}
      expect: {matched: true}
    - name: a major back
      image: {from: "quay.io/keycloak/keycloak:26.3", to: "quay.io/keycloak/keycloak:25.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a minor back
      image: {from: "keycloak/keycloak:26.7.1", to: "keycloak/keycloak:26.6.2"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "quay.io/keycloak/keycloak:26.7.1", to: "quay.io/keycloak/keycloak:26.7.0"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: a major back in Bitnami's image
      image: {from: "bitnamilegacy/keycloak:26.3.3-debian-12-r0", to: "bitnamilegacy/keycloak:25.0.6-debian-12-r0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: the configuration tool
      image: {from: "bitnami/keycloak-config-cli:6.4.0", to: "bitnami/keycloak-config-cli:5.12.0"}
      expect: {matched: false}
    - name: many majors, by chart
      chart: {name: keycloak, repository: "https://charts.bitnami.com/bitnami", from: "16.0.0", to: "25.2.0"}
      expect: {matched: true}
    - name: an earlier chart of the same series
      chart: {name: keycloak, repository: "https://charts.bitnami.com/bitnami", from: "25.2.0", to: "24.7.5"}
      expect: {matched: true}
    - name: a major back, by chart
      chart: {name: keycloak, repository: "https://charts.bitnami.com/bitnami", from: "24.0.0", to: "23.0.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a major back in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: keycloak, version: "25.2.0", sourceRef: {kind: HelmRepository, name: bitnami}}}
          values: {image: {tag: "26.3.3-debian-12-r0"}}
      patch: {spec: {values: {image: {tag: "25.0.6-debian-12-r0"}}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: back in development mode
      chart:
        name: keycloak
        repository: "https://charts.bitnami.com/bitnami"
        from: "24.0.0"
        to: "23.0.0"
        values: {args: [start-dev]}
      expect: {matched: true}
    - name: many majors in a resource
      old:
        apiVersion: k8s.keycloak.org/v2alpha1
        kind: Keycloak
        metadata: {name: a}
        spec: {image: "quay.io/keycloak/keycloak:22.0.5"}
      patch: {spec: {image: "quay.io/keycloak/keycloak:26.7.1"}}
      expect: {matched: true}
    - name: a major back in a resource
      old:
        apiVersion: k8s.keycloak.org/v2alpha1
        kind: Keycloak
        metadata: {name: a}
        spec: {image: "quay.io/keycloak/keycloak:26.3.3"}
      patch: {spec: {image: "quay.io/keycloak/keycloak:25.0.6"}}
      expect: {errors: [version-downgrade], matched: true}
    - name: an image of one's own in a resource
      old:
        apiVersion: k8s.keycloak.org/v2alpha1
        kind: Keycloak
        metadata: {name: a}
        spec: {image: "registry.example.com/sso/keycloak:2.0.0"}
      patch: {spec: {image: "registry.example.com/sso/keycloak:1.4.0"}}
      expect: {matched: false}
    - name: a name that only holds start-dev
      chart:
        name: keycloak
        repository: "https://charts.bitnami.com/bitnami"
        from: "24.0.0"
        to: "23.0.0"
        values: {ingress: {hostname: quickstart-dev.example.com}}
      expect: {errors: [version-downgrade], matched: true}
    - name: a container in development mode goes back
      old:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec: {template: {spec: {containers: [{name: main, image: "quay.io/keycloak/keycloak:26.1.0", args: [start-dev]}]}}}
      patch:
        spec: {template: {spec: {containers: [{name: main, image: "quay.io/keycloak/keycloak:26.0.8", args: [start-dev]}]}}}
      expect: {matched: true}
    - name: development mode with a database of its own
      old:
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec: {template: {spec: {containers: [{name: main, image: "quay.io/keycloak/keycloak:26.1.0", args: &args [start-dev, --db-url-host=db]}]}}}
      patch:
        spec: {template: {spec: {containers: [{name: main, image: "quay.io/keycloak/keycloak:26.0.8", args: *args}]}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: one of Bitnami's lone majors to another
      image: {from: "bitnami/keycloak:26", to: "bitnami/keycloak:24"}
      expect: {warnings: [version-unreadable], matched: true}
    - name: Bitnami's lone major on another base image
      image: {from: "bitnami/keycloak:26-debian-11", to: "bitnami/keycloak:26-debian-12"}
      expect: {matched: true}
    - name: a minor back from keycloakx 7.2
      chart: {name: keycloakx, repository: "https://codecentric.github.io/helm-charts", from: "7.2.3", to: "7.1.11"}
      expect: {errors: [version-downgrade], matched: true}

apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: consul
spec:
  systems:
    - name: consul
      title: Consul
      summary: >-
        Consul moves at most two releases at a time, such as 1.12 to 1.14. Consul Enterprise may go three, from one LTS release
        to the next.
      sources:
        - https://developer.hashicorp.com/consul/docs/upgrade/instructions
        - https://developer.hashicorp.com/consul/docs/release-notes/consul/v1_18_x
        - https://github.com/hashicorp/consul-k8s
        - https://github.com/bitnami/charts/tree/main/bitnami/consul
      checked: "2026-12-29"
      releases: [
        "1.2", "1.3", "1.4", "1.5", "1.6", "1.7", "1.8", "1.9", "1.10", "1.11", "1.12", "1.13", "1.14", "1.15", "1.16", "1.17",
        "1.18", "1.19", "1.20", "1.21", "1.22", "2.0"]
      images:
        - repositories: [hashicorp/consul, hashicorp/consul-enterprise, consul]
        # A lone major stopped moving when Bitnami froze its images, so it is not read as the last release.
        - repositories: [bitnami/consul, bitnamilegacy/consul]
          pattern: '^(\d+\.\d+(?:\.\d+)?)'
      charts:
        - names: [consul]
          repositories: [bitnami]
          tags: [image.tag]
          unless: [{path: image.digest, startsWith: ["sha256:"]}]
          versions: {
            "2.0.3": "1.2", "2.1.1": "1.3", "2.4.3": "1.4", "4.2.5": "1.5", "5.3.3": "1.6", "6.1.3": "1.7",
            "7.1.2": "1.8", "9.0.2": "1.9", "9.2.14": "1.10", "10.1.7": "1.11", "10.3.10": "1.12", "10.7.14": "1.13",
            "10.9.4": "1.14", "10.9.13": "1.15", "10.12.4": "1.16", "10.14.1": "1.17", "10.21.1": "1.18",
            "11.3.2": "1.19", "11.3.17": "1.20", "11.4.16": "1.21"}
          known: ">=2.0.3, <11.4.34"
        - names: [consul]
          repositories: [hashicorp]
          unless:
            - {path: global.image, contains: [":"]}
            - {path: server.image, contains: [":"]}
            - {path: server.enabled, equals: ["false"]}
            - {path: externalServers.enabled, equals: ["true"]}
          versions: {
            "0.33.0": "1.10", "0.39.0": "1.11", "0.43.0": "1.12", "0.47.0": "1.13", "1.0.0": "1.14", "1.1.0": "1.15",
            "1.2.0": "1.16", "1.3.0": "1.17", "1.4.0": "1.18", "1.5.0": "1.19", "1.6.0": "1.20", "1.7.0": "1.21",
            "1.9.0": "1.22", "2.0.0": "2.0"}
          # 1.7.7 and 1.8.4 came with Consul 1.22, and later patches went back to 1.21.
          known: ">=0.33.0, <1.7.7 || >=1.7.8, <1.8.4 || >=1.8.6, <2.1.0"
      upgrades:
        # Upstream has a guide that leads from 1.2.4 straight to 1.6.
        - {from: ">=1.2, <1.15 || 1.16 || 1.17 || >=1.19", to: ">=1.7", maxSteps: 2, strength: Documented}
        - {from: "1.15 || 1.18", maxSteps: 3, strength: Documented}
        - {from: "1.15 || 1.18", maxSteps: 2, strength: Recommended, way: "take two steps, unless this is Consul Enterprise"}
      limits:
        - The editions are not told apart, so 1.15 to 1.18 and 1.18 to 1.21 warn for both.
        - Downgrades are not judged, since no rule for them was found.
        - The chart's own version is not compared where its values name an image.
        - Whether Envoy and consul-k8s fit the new version is not checked.

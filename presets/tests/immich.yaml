apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: immich
spec:
  presets: [immich]
  cases:
    - name: to the stop
      image: {from: "ghcr.io/immich-app/immich-server:v1.129.0", to: "ghcr.io/immich-app/immich-server:v1.132.3"}
      expect: {matched: true}
    - name: on from the stop
      image: {from: "ghcr.io/immich-app/immich-server:v1.135.3", to: "ghcr.io/immich-app/immich-server:v2.6.3"}
      expect: {matched: true}
    - name: on from the end of the range
      image: {from: "ghcr.io/immich-app/immich-server:v1.136.0", to: "ghcr.io/immich-app/immich-server:v1.137.3"}
      expect: {matched: true}
    - name: two majors
      image: {from: "ghcr.io/immich-app/immich-server:v1.140.1", to: "ghcr.io/immich-app/immich-server:v3.0.3"}
      expect: {matched: true}
    - name: a pin starts to float
      image: {from: "ghcr.io/immich-app/immich-server:v2.6.3", to: "ghcr.io/immich-app/immich-server:v2"}
      expect: {matched: true}
    - name: a floating tag to the next major
      image: {from: "ghcr.io/immich-app/immich-server:v2", to: "ghcr.io/immich-app/immich-server:v3"}
      expect: {matched: true}
    - name: the stop is skipped
      image: {from: "ghcr.io/immich-app/immich-server:v1.129.0", to: "ghcr.io/immich-app/immich-server:v2.0.1"}
      expect: {errors: [version-skip], says: ["1.132.3"], matched: true}
    - name: to the release that upstream warns of
      image: {from: "ghcr.io/immich-app/immich-server:v1.131.3", to: "ghcr.io/immich-app/immich-server:v1.136.0"}
      expect: {warnings: [version-skip], matched: true}
    - name: from before 1.107.2
      image: {from: "ghcr.io/immich-app/immich-server:v1.106.4", to: "ghcr.io/immich-app/immich-server:v1.135.3"}
      expect: {warnings: [version-skip], matched: true}
    - name: a minor back
      image: {from: "ghcr.io/immich-app/immich-server:v2.6.3", to: "ghcr.io/immich-app/immich-server:v2.5.6"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "ghcr.io/immich-app/immich-server:v2.6.3", to: "ghcr.io/immich-app/immich-server:v2.6.2"}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: a channel
      image: {from: "ghcr.io/immich-app/immich-server:v2.6.3", to: "ghcr.io/immich-app/immich-server:release"}
      expect: {warnings: [version-unreadable], matched: true}
    - name: the database
      image: {from: "ghcr.io/immich-app/postgres:16", to: "ghcr.io/immich-app/postgres:14"}
      expect: {matched: false}
    - name: an earlier chart
      chart: {name: immich, repository: "https://immich-app.github.io/immich-charts", from: "0.12.0", to: "0.11.1"}
      expect: {matched: true}
    - name: a later chart under the same tag
      chart:
        name: immich
        repository: "https://immich-app.github.io/immich-charts"
        from: "0.9.3"
        to: "0.12.0"
        values: {controllers: {main: {containers: {main: {image: {tag: v1.129.0}}}}}}
      expect: {matched: true}
    - name: a skip in the values of an older chart
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: immich, version: "0.9.3", sourceRef: {kind: HelmRepository, name: immich}}}
          values: {image: {tag: "v1.129.0"}}
      patch: {spec: {values: {image: {tag: "v1.137.3"}}}}
      expect: {errors: [version-skip], matched: true}
    - name: a minor back in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: immich, version: "0.12.0", sourceRef: {kind: HelmRepository, name: immich}}}
          values: {controllers: {main: {containers: {main: {image: {tag: "v2.6.3"}}}}}}
      patch: {spec: {values: {controllers: {main: {containers: {main: {image: {tag: "v2.5.6"}}}}}}}}
      expect: {errors: [version-downgrade], matched: true}
    - name: TrueCharts' chart is numbered apart
      chart: {name: immich, repository: "oci://oci.trueforge.org/truecharts", from: "14.6.2", to: "17.14.0"}
      expect: {says: [was not checked], matched: true}
    - name: 3.4 needs the start in 1.132 too
      image: {from: "ghcr.io/immich-app/immich-server:v1.131.3", to: "ghcr.io/immich-app/immich-server:v3.4.2"}
      expect: {errors: [version-skip], matched: true}

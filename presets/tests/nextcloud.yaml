apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: nextcloud
spec:
  presets: [nextcloud]
  cases:
    - name: the next major
      image: {from: "nextcloud:32.0.1", to: "nextcloud:33.0.8"}
      expect: {matched: true}
    - name: a later patch
      image: {from: "nextcloud:33.0.7-fpm", to: "nextcloud:33.0.8-fpm"}
      expect: {matched: true}
    - name: the next major, past a minor
      image: {from: "nextcloud:27.0.2-apache", to: "nextcloud:28.0.1-apache"}
      expect: {matched: true}
    - name: another variant
      image: {from: "nextcloud:34.0.3-apache", to: "nextcloud:34.0.3-fpm-alpine"}
      expect: {matched: true}
    - name: a floating tag to the next major
      image: {from: "nextcloud:18-fpm", to: "nextcloud:19.0.0-fpm"}
      expect: {matched: true}
    - name: a floating tag is pinned
      image: {from: "nextcloud:33-apache", to: "nextcloud:33.0.8-apache"}
      expect: {matched: true}
    - name: a pin starts to float
      image: {from: "nextcloud:33.0.8-apache", to: "nextcloud:33-apache"}
      expect: {matched: true}
    - name: a major newer than any known
      image: {from: "nextcloud:35.0.2", to: "nextcloud:36.0.0"}
      expect: {matched: true}
    - name: a major is skipped
      image: {from: "nextcloud:31.0.5", to: "nextcloud:33.0.0"}
      expect: {errors: [version-skip], says: ["via 32"], matched: true}
    - name: a major is skipped by floating tags
      image: {from: "docker.io/library/nextcloud:31-apache", to: "docker.io/library/nextcloud:33-apache"}
      expect: {errors: [version-skip], says: ["via 32"], matched: true}
    - name: a major back
      image: {from: "nextcloud:33.0.8", to: "nextcloud:32.0.6"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "nextcloud:33.0.8", to: "nextcloud:33.0.7"}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: a channel
      image: {from: "nextcloud:33.0.8", to: "nextcloud:stable"}
      expect: {warnings: [version-unreadable], matched: true}
    - name: the all-in-one image
      image: {from: "nextcloud/all-in-one:9.0.0", to: "nextcloud/all-in-one:11.0.0"}
      expect: {matched: false}
    - name: two chart majors are one of Nextcloud
      chart: {name: nextcloud, repository: "https://nextcloud.github.io/helm/", from: "4.6.7", to: "6.6.10"}
      expect: {matched: true}
    - name: the next major in a minor of the chart
      chart: {name: nextcloud, repository: "https://nextcloud.github.io/helm/", from: "9.1.4", to: "9.2.4"}
      expect: {matched: true}
    - name: an earlier chart of the same series
      chart: {name: nextcloud, repository: "https://nextcloud.github.io/helm/", from: "5.5.6", to: "4.6.7"}
      expect: {matched: true}
    - name: one chart major is two of Nextcloud
      chart: {name: nextcloud, repository: "https://nextcloud.github.io/helm/", from: "8.1.0", to: "9.2.0"}
      expect: {errors: [version-skip], says: ["via 33"], matched: true}
    - name: a major back in a patch of the chart
      chart: {name: nextcloud, repository: "https://nextcloud.github.io/helm/", from: "4.6.7", to: "4.6.6"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a tag in the values holds the version still
      chart:
        name: nextcloud
        repository: "https://nextcloud.github.io/helm/"
        from: "7.0.0"
        to: "9.2.0"
        values: {image: {tag: 31.0.9-apache}}
      expect: {matched: true}
    - name: a skip in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: nextcloud, version: "8.1.0", sourceRef: {kind: HelmRepository, name: nextcloud}}}
          values: {image: {tag: "31.0.9"}}
      patch: {spec: {values: {image: {tag: "33.0.0"}}}}
      expect: {errors: [version-skip], says: ["via 32"], matched: true}
    - name: another publisher's chart
      chart: {name: nextcloud, repository: "https://charts.truecharts.org", from: "7.0.0", to: "9.2.0"}
      expect: {matched: false}
    - name: a chart past the map holds at least its last series
      chart: {name: nextcloud, repository: "https://nextcloud.github.io/helm/", from: "7.0.0", to: "9.2.5"}
      expect: {errors: [version-skip], says: ["34.0 or later", "via 32"], matched: true}
    - name: the way to 36 leads through 35
      image: {from: "nextcloud:34.0.3", to: "nextcloud:36.0.0"}
      expect: {errors: [version-skip], says: ["via 35"], matched: true}

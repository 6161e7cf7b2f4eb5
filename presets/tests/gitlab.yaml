apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: gitlab
spec:
  presets: [gitlab]
  cases:
    - name: from a stop to the next, across a major
      image: {from: "gitlab/gitlab-ce:17.11.7-ce.0", to: "gitlab/gitlab-ce:18.2.8-ce.0"}
      expect: {matched: true}
    - name: from a stop to the next
      image: {from: "gitlab/gitlab-ce:18.5.5-ce.0", to: "gitlab/gitlab-ce:18.8.4-ce.0"}
      expect: {matched: true}
    - name: between two stops
      image: {from: "gitlab/gitlab-ce:18.3.6-ce.0", to: "gitlab/gitlab-ce:18.4.6-ce.0"}
      expect: {matched: true}
    - name: past a conditional stop
      image: {from: "gitlab/gitlab-ce:16.11.10-ce.0", to: "gitlab/gitlab-ce:17.3.7-ce.0"}
      expect: {matched: true}
    - name: 16.5 is no stop
      image: {from: "gitlab/gitlab-ce:16.3.9-ce.0", to: "gitlab/gitlab-ce:16.7.10-ce.0"}
      expect: {matched: true}
    - name: into the regular stops
      image: {from: "gitlab/gitlab-ce:17.3.7-ce.0", to: "gitlab/gitlab-ce:17.5.5-ce.0"}
      expect: {matched: true}
    - name: a stop newer than any known
      image: {from: "gitlab/gitlab-ce:19.5.0-ce.0", to: "gitlab/gitlab-ce:19.8.0-ce.0"}
      expect: {warnings: [version-assumed], matched: true}
    - name: another edition
      image: {from: "gitlab/gitlab-ce:18.8.4-ce.0", to: "gitlab/gitlab-ee:18.8.4-ee.0"}
      expect: {matched: true}
    - name: a stop is skipped
      image: {from: "gitlab/gitlab-ce:18.2.8-ce.0", to: "gitlab/gitlab-ce:18.8.4-ce.0"}
      expect: {errors: [version-skip], says: ["via 18.5"], matched: true}
    - name: the first regular stop is skipped
      image: {from: "gitlab/gitlab-ee:17.4.6-ee.0", to: "gitlab/gitlab-ee:17.6.5-ee.0"}
      expect: {errors: [version-skip], says: ["via 17.5"], matched: true}
    - name: an older stop is skipped
      image: {from: "gitlab/gitlab-ce:16.3.9-ce.0", to: "gitlab/gitlab-ce:16.11.10-ce.0"}
      expect: {errors: [version-skip], says: ["via 16.7"], matched: true}
    - name: a stop that is only documented is skipped
      image: {from: "gitlab/gitlab-ce:15.2.5-ce.0", to: "gitlab/gitlab-ce:15.11.13-ce.0"}
      expect: {errors: [version-skip], says: ["via 15.4"], matched: true}
    - name: a stop newer than any known is skipped
      image: {from: "gitlab/gitlab-ce:19.5.0-ce.0", to: "gitlab/gitlab-ce:19.9.0-ce.0"}
      expect: {errors: [version-skip], matched: true}
    - name: a skip in the chart's own image
      image:
        from: "registry.gitlab.com/gitlab-org/build/cng/gitlab-webservice-ee:v18.2.8"
        to: "registry.gitlab.com/gitlab-org/build/cng/gitlab-webservice-ee:v18.8.4"
      expect: {errors: [version-skip], says: ["via 18.5"], matched: true}
    - name: a minor back
      image: {from: "gitlab/gitlab-ce:18.8.4-ce.0", to: "gitlab/gitlab-ce:18.7.4-ce.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a patch back
      image: {from: "gitlab/gitlab-ce:18.8.4-ce.0", to: "gitlab/gitlab-ce:18.8.3-ce.0"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: the runner
      image: {from: "gitlab/gitlab-runner:v17.0.0", to: "gitlab/gitlab-runner:v18.8.0"}
      expect: {matched: false}
    - name: the next major, by chart
      chart: {name: gitlab, repository: "https://charts.gitlab.io", from: "8.11.8", to: "9.2.8"}
      expect: {matched: true}
    - name: chart 10 is GitLab 19
      chart: {name: gitlab, repository: "https://charts.gitlab.io", from: "9.11.7", to: "10.1.1"}
      expect: {matched: true}
    - name: a stop is skipped, by chart
      chart: {name: gitlab, repository: "https://charts.gitlab.io", from: "8.8.4", to: "9.0.0"}
      expect: {errors: [version-skip], says: ["via 17.11"], matched: true}
    - name: a minor back, by chart
      chart: {name: gitlab, repository: "https://charts.gitlab.io", from: "9.8.4", to: "9.7.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a skip in the values
      old:
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: a}
        spec:
          chart: {spec: {chart: gitlab, version: "9.5.5", sourceRef: {kind: HelmRepository, name: gitlab}}}
          values: {global: {gitlabVersion: "18.4.6"}}
      patch: {spec: {values: {global: {gitlabVersion: "18.6.6"}}}}
      expect: {errors: [version-skip], says: ["via 18.5"], matched: true}
    - name: the runner's chart
      chart: {name: gitlab-runner, repository: "https://charts.gitlab.io", from: "0.60.0", to: "0.80.0"}
      expect: {matched: false}
    - name: 19.5 is a stop on the way to 19.6
      image: {from: "gitlab/gitlab-ce:19.4.1-ce.0", to: "gitlab/gitlab-ce:19.6.1-ce.0"}
      expect: {errors: [version-skip], says: ["via 19.5"], matched: true}

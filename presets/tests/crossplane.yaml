apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: crossplane
spec:
  presets: [crossplane]
  cases:
    - name: the next minor
      chart: {name: crossplane, repository: "https://charts.crossplane.io/stable", from: "1.19.2", to: "1.20.1"}
      expect: {matched: true}
    - name: a skip
      chart: {name: crossplane, repository: "https://charts.crossplane.io/stable", from: "1.17.3", to: "1.20.1"}
      expect: {errors: [version-skip], says: ["via 1.18"], matched: true}
    - name: 2.0 from 1.20
      chart: {name: crossplane, repository: "https://charts.crossplane.io/stable", from: "1.20.1", to: "2.0.2"}
      expect: {matched: true}
    - name: 2.0 from 1.19
      chart: {name: crossplane, repository: "https://charts.crossplane.io/stable", from: "1.19.2", to: "2.0.2"}
      expect: {errors: [version-skip], says: ["via 1.20"], matched: true}
    - name: 2.1 from 1.20
      chart: {name: crossplane, repository: "https://charts.crossplane.io/stable", from: "1.20.1", to: "2.1.0"}
      expect: {errors: [version-skip], says: ["via 2.0"], matched: true}
    - name: the next minor of 2
      chart: {name: crossplane, repository: "https://charts.crossplane.io/stable", from: "2.2.0", to: "2.3.0"}
      expect: {matched: true}
    - name: a way back
      chart: {name: crossplane, repository: "https://charts.crossplane.io/stable", from: "2.1.0", to: "2.0.2"}
      expect: {matched: true}
    - name: a tag in the values holds the version
      chart:
        name: crossplane
        repository: "https://charts.crossplane.io/stable"
        from: "1.17.3"
        to: "1.20.1"
        values: {image: {tag: v1.17.3}}
      expect: {matched: true}
    - name: 2.0 from 1.20, by image
      image: {from: "xpkg.crossplane.io/crossplane/crossplane:v1.20.1", to: "xpkg.crossplane.io/crossplane/crossplane:v2.0.2"}
      expect: {matched: true}
    - name: a skip, by image
      image: {from: "xpkg.crossplane.io/crossplane/crossplane:v2.0.2", to: "xpkg.crossplane.io/crossplane/crossplane:v2.2.0"}
      expect: {errors: [version-skip], says: ["via 2.1"], matched: true}
    - name: a provider
      image:
        from: "xpkg.crossplane.io/crossplane-contrib/provider-aws-s3:v1.14.0"
        to: "xpkg.crossplane.io/crossplane-contrib/provider-aws-s3:v2.0.0"
      expect: {matched: false}
    - name: Giant Swarm's chart is numbered apart
      chart: {name: crossplane, repository: "oci://gsoci.azurecr.io/charts/giantswarm", from: "2.3.0", to: "2.5.2"}
      expect: {says: [was not checked], matched: true}
    - name: Bitnami's chart is numbered apart
      chart: {name: crossplane, repository: "oci://registry-1.docker.io/bitnamicharts", from: "0.1.0", to: "0.3.0"}
      expect: {says: [was not checked], matched: true}
    - name: the way to 2.5 leads through 2.4
      image: {from: "crossplane/crossplane:v2.3.4", to: "crossplane/crossplane:v2.5.0"}
      expect: {errors: [version-skip], says: ["via 2.4"], matched: true}

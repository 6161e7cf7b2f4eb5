apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: karpenter
spec:
  presets: [karpenter]
  cases:
    - name: many minors to 0.32
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "v0.27.6", to: "v0.32.9"}
      expect: {matched: true}
    - name: over 0.32
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "v0.31.4", to: "v0.34.13"}
      expect: {errors: [version-skip], says: ["via 0.32"], matched: true}
    - name: 0.37 from 0.32
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "v0.32.9", to: "0.37.7"}
      expect: {matched: true}
    - name: 1.0 from 0.32
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "v0.32.9", to: "1.0.8"}
      expect: {errors: [version-skip], matched: true}
    - name: 1.0 from 0.33
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "v0.33.12", to: "1.0.8"}
      expect: {matched: true}
    - name: 1.0 from 0.37
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "0.37.7", to: "1.0.8"}
      expect: {matched: true}
    - name: over 1.0
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "0.37.7", to: "1.1.0"}
      expect: {errors: [version-skip], says: ["via 1.0"], matched: true}
    - name: many minors from 1.0
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.0.8", to: "1.14.1"}
      expect: {matched: true}
    - name: many minors of 1
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.2.0", to: "1.8.0"}
      expect: {matched: true}
    - name: back within 1
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.8.0", to: "1.6.3"}
      expect: {matched: true}
    - name: from 1.0 back to the latest patch of 0.37
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.0.8", to: "0.37.7"}
      expect: {warnings: [version-rollback], matched: true}
    - name: from 1.0 back to the first patch with the webhooks
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.0.0", to: "v0.33.6"}
      expect: {warnings: [version-rollback], matched: true}
    - name: from 1.0 back to 0.37 without the webhooks
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.0.8", to: "0.37.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: from 1.0 back to 0.35 without the webhooks
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.0.8", to: "0.35.5"}
      expect: {errors: [version-downgrade], matched: true}
    - name: from 1.0 back to 0.32
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.0.8", to: "v0.32.9"}
      expect: {errors: [version-downgrade], matched: true}
    - name: from 1.1 back to 0.37
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.1.0", to: "0.37.7"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a tag in the values holds the version
      chart:
        name: karpenter
        repository: "oci://public.ecr.aws/karpenter"
        from: "0.37.7"
        to: "1.1.0"
        values: {controller: {image: {tag: 0.37.7}}}
      expect: {matched: true}
    - name: the CRDs to 1.0
      chart: {name: karpenter-crd, repository: "oci://public.ecr.aws/karpenter", from: "0.37.7", to: "1.0.8"}
      expect: {matched: true}
    - name: the CRDs over 1.0
      chart: {name: karpenter-crd, repository: "oci://public.ecr.aws/karpenter", from: "0.37.7", to: "1.1.0"}
      expect: {errors: [version-skip], says: ["via 1.0"], matched: true}
    - name: Azure's chart has numbers of its own
      chart: {name: karpenter, repository: "oci://mcr.microsoft.com/aks/karpenter", from: "0.7.5", to: "1.4.0"}
      expect: {matched: true}
    - name: 1.0 from 0.34, by image
      image: {from: "public.ecr.aws/karpenter/controller:v0.34.13", to: "public.ecr.aws/karpenter/controller:1.0.8"}
      expect: {matched: true}
    - name: over 1.0, by image
      image: {from: "public.ecr.aws/karpenter/controller:0.37.7", to: "public.ecr.aws/karpenter/controller:1.1.0"}
      expect: {errors: [version-skip], says: ["via 1.0"], matched: true}
    - name: a release that takes the cluster
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.6.3", to: "1.9.0"}
      controlPlane: v1.33.4
      expect: {matched: true}
    - name: too new for the cluster
      chart: {name: karpenter, repository: "oci://public.ecr.aws/karpenter", from: "1.4.0", to: "1.5.0"}
      controlPlane: v1.25.16
      expect: {warnings: [version-misfit], says: ["1.26"], matched: true}
    - name: back to a patch that is too old for the cluster
      image: {from: "public.ecr.aws/karpenter/controller:1.0.5", to: "public.ecr.aws/karpenter/controller:1.0.4"}
      controlPlane: v1.31.2
      expect: {warnings: [version-misfit], says: ["1.30"], matched: true}
    - name: Azure's chart is not held to the matrix
      chart:
        name: karpenter
        repository: "oci://mcr.microsoft.com/aks/karpenter"
        from: "1.4.0"
        to: "1.6.1"
        values: {controller: {env: [{name: ARM_SUBSCRIPTION_ID, value: example}]}}
      controlPlane: v1.25.16
      expect: {matched: true}
    - name: Azure's chart with no values
      chart: {name: karpenter, repository: "oci://mcr.microsoft.com/aks/karpenter", from: "1.4.0", to: "1.6.1"}
      controlPlane: v1.25.16
      expect: {matched: true}
    - name: a mirror of Azure's chart
      chart:
        name: karpenter
        repository: "oci://registry.example.com/charts"
        from: "1.4.0"
        to: "1.6.1"
        values: {controller: {env: [{name: AZURE_SUBSCRIPTION_ID, value: example}]}}
      controlPlane: v1.25.16
      expect: {matched: true}
    - name: Azure's image
      image: {from: "mcr.microsoft.com/aks/karpenter/controller:1.4.0", to: "mcr.microsoft.com/aks/karpenter/controller:1.6.1"}
      controlPlane: v1.25.16
      expect: {matched: true}
    - name: the chart for Oracle
      chart: {name: karpenter, repository: "https://zoom.github.io/karpenter-oci", from: "1.4.1", to: "1.0.0"}
      controlPlane: v1.32.5
      expect: {matched: true}
    - name: a mention of Azure's variable
      chart:
        name: karpenter
        repository: "oci://public.ecr.aws/karpenter"
        from: "1.4.0"
        to: "1.6.1"
        values: {podAnnotations: {note: no ARM_SUBSCRIPTION_ID}}
      controlPlane: v1.25.16
      expect: {warnings: [version-misfit], matched: true}
    - name: 1.0 is a stop on the way to 1.16
      image: {from: "public.ecr.aws/karpenter/controller:0.37.7", to: "public.ecr.aws/karpenter/controller:1.16.0"}
      expect: {errors: [version-skip], says: ["via 1.0"], matched: true}

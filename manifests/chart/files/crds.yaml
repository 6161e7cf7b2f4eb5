apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gatepolicies.skewgate.dev
spec:
  group: skewgate.dev
  names:
    kind: GatePolicy
    plural: gatepolicies
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Conflict
      type: string
      jsonPath: .status.conditions[?(@.type=="Conflict")].status
    - name: Mode
      type: string
      jsonPath: .spec.mode
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: "Settings of skewgate: modes, presets, exceptions, and rules of your own."
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          spec:
            type: object
            properties:
              presets:
                type: array
                items:
                  type: string
                description: Built-in systems to enforce, by name, or all. The others only warn.
              mode:
                type: string
                enum:
                - Enforce
                - Warn
                - Audit
                - "Off"
                description: The mode of every guard that has none of its own. By default Enforce.
              guards:
                type: object
                description: "Settings by guard: a built-in one, a preset, or a rule or system of this policy."
                additionalProperties:
                  type: object
                  properties:
                    mode:
                      type: string
                      enum:
                      - Enforce
                      - Warn
                      - Audit
                      - "Off"
                      description: |-
                        Enforce denies. Warn turns errors into warnings. Audit only logs and counts. Off does nothing.
                        Write "Off" in quotes, since YAML reads the bare word as false.
                    scope:
                      type: object
                      properties:
                        namespaces:
                          type: array
                          items:
                            type: string
                          description: Only these namespaces.
                        excludeNamespaces:
                          type: array
                          items:
                            type: string
                          description: Not these namespaces.
                        selector:
                          type: object
                          properties:
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                              description: Labels that an object has to have.
                            matchExpressions:
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    description: A label's key.
                                    type: string
                                  operator:
                                    description: In, NotIn, Exists or DoesNotExist.
                                    type: string
                                  values:
                                    description: For In and NotIn.
                                    type: array
                                    items:
                                      type: string
                                required:
                                - key
                                - operator
                                x-kubernetes-preserve-unknown-fields: true
                              description: Requirements, all of which have to hold.
                          description: Only objects with these labels, before or after the write.
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                      description: The objects that the guard looks at. By default, all.
                      x-kubernetes-preserve-unknown-fields: true
                    severities:
                      type: object
                      additionalProperties:
                        type: string
                        enum:
                        - note
                        - warning
                        - error
                        description: >-
                          An error denies the write, a warning is shown, and a note is shown only by the
                          CLI.
                      description: The severity of a finding code, for this guard.
                    forbidOverrides:
                      type: boolean
                      description: Makes this guard ignore the skewgate.dev/allow annotation.
                      nullable: true
                  x-kubernetes-preserve-unknown-fields: true
              parameters:
                type: object
                description: Parameters of the built-in guards.
                properties:
                  cluster-api:
                    type: object
                    description: For the guard of Cluster API.
                    properties:
                      etcdVariable:
                        type: string
                        description: The Cluster variable that holds etcd's image tag. By default etcdImageTag.
                        nullable: true
                      coreDnsVariable:
                        type: string
                        description: The Cluster variable that holds CoreDNS's image tag. By default coreDNSImageTag.
                        nullable: true
                      honourUnsafeAnnotation:
                        type: boolean
                        description: >-
                          Only warn about a Cluster that has Cluster API's disable-update-version-check
                          annotation.
                      controlPlanes:
                        type: array
                        items:
                          type: object
                          properties:
                            group:
                              description: Leave it out for the core group.
                              type: string
                              nullable: true
                            kind:
                              description: As the objects spell it.
                              type: string
                            plural:
                              description: As kubectl api-resources lists it.
                              type: string
                            scope:
                              description: >-
                                As in its CustomResourceDefinition. It tells the CLI whether -n applies to the
                                kind.
                              type: string
                              enum:
                              - Namespaced
                              - Cluster
                              - null
                              nullable: true
                          required:
                          - kind
                          - plural
                          x-kubernetes-preserve-unknown-fields: true
                        description: More control-plane kinds to guard by their spec.version.
                    x-kubernetes-preserve-unknown-fields: true
                  kubermatic:
                    type: object
                    description: For the guard of Kubermatic.
                    properties:
                      maxLag:
                        type: integer
                        minimum: 1
                        description: How many minors a kubelet may lag. By default 2.
                        nullable: true
                      maxMinors:
                        type: integer
                        minimum: 1
                        description: >-
                          How many minors one edit may move, if the installation has such update rules.
                          By default 1.
                        nullable: true
                      listUserCluster:
                        type: boolean
                        description: >-
                          Also list the user cluster's MachineDeployments and ownerless Machines, through
                          its kubeconfig Secret.
                      kubeconfigSecret:
                        type: string
                        description: The name of that Secret. By default internal-admin-kubeconfig.
                        nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  deployments:
                    type: object
                    description: The defaults that Deployments get.
                    properties:
                      rollingUpdate:
                        type: boolean
                        description: A rolling update with maxSurge and maxUnavailable of 50%. By default true.
                        nullable: true
                      antiAffinity:
                        type: boolean
                        description: Preferred anti-affinity between the Deployment's pods. By default true.
                        nullable: true
                      disableServiceLinks:
                        type: boolean
                        description: "enableServiceLinks: false. By default true."
                        nullable: true
                      hostNetworkDns:
                        type: boolean
                        description: "dnsPolicy: ClusterFirstWithHostNet under hostNetwork. By default true."
                        nullable: true
                      recreate:
                        type: boolean
                        description: The Recreate strategy, in place of the rolling update.
                      terminationGracePeriodSeconds:
                        type: integer
                        minimum: 0
                        description: The pod's terminationGracePeriodSeconds.
                        nullable: true
                      shareProcessNamespace:
                        type: boolean
                        description: "shareProcessNamespace: true."
                      sidecarLimits:
                        type: object
                        description: >-
                          Limits for containers that have no resources, in a pod whose main container is
                          Guaranteed.
                        properties:
                          cpu:
                            type: string
                            description: A quantity, such as 100m.
                          memory:
                            type: string
                            description: A quantity, such as 128Mi.
                        required:
                        - cpu
                        - memory
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      images:
                        type: object
                        description: By container name, the image for a container that has none.
                        additionalProperties:
                          type: object
                          properties:
                            repository:
                              type: string
                              description: The image without a tag.
                            version:
                              type: string
                              description: The tag, for a pod template that has no label app.kubernetes.io/version.
                              nullable: true
                          required:
                          - repository
                          x-kubernetes-preserve-unknown-fields: true
                      portLock:
                        type: boolean
                        description: Under hostNetwork, keep pods with the same first port on different nodes.
                      volatilePaths:
                        type: array
                        items:
                          type: string
                        description: Paths that the hashes leave out, such as spec.template.spec.containers[*].ports.
                    x-kubernetes-preserve-unknown-fields: true
                  shutdown:
                    type: object
                    description: For the guard against forced shutdowns.
                    properties:
                      trustedUsers:
                        type: array
                        items:
                          type: string
                        description: |-
                          The users that may force a shutdown, such as the operator's account; a * at the end matches any rest.
                          By default system:*. Kubelets and the control plane always may.
                        nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-preserve-unknown-fields: true
              severities:
                type: object
                description: The severity of a finding code, for every guard.
                additionalProperties:
                  type: string
                  enum:
                  - note
                  - warning
                  - error
                  description: >-
                    An error denies the write, a warning is shown, and a note is shown only by the
                    CLI.
              forbidOverrides:
                type: boolean
                description: Makes every guard ignore the skewgate.dev/allow annotation.
                nullable: true
              exceptions:
                type: array
                items:
                  type: object
                  properties:
                    codes:
                      description: The finding codes to let through.
                      type: array
                      items:
                        type: string
                    kind:
                      description: Only objects of this kind.
                      type: string
                      nullable: true
                    namespace:
                      description: Only objects in this namespace.
                      type: string
                      nullable: true
                    name:
                      description: Only objects of this name.
                      type: string
                      nullable: true
                    reason:
                      description: Shown and logged with each use.
                      type: string
                    expires:
                      description: The last day, in UTC (2027-01-31), or an RFC 3339 time.
                      type: string
                  required:
                  - codes
                  - reason
                  - expires
                  x-kubernetes-preserve-unknown-fields: true
                description: Errors to let through for a time.
              rules:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      description: The guard's name. Rules of one policy that share a name are one guard.
                      type: string
                    resource:
                      description: The kind of object that it guards.
                      type: object
                      properties:
                        group:
                          description: Leave it out for the core group.
                          type: string
                          nullable: true
                        kind:
                          description: As the objects spell it.
                          type: string
                        plural:
                          description: As kubectl api-resources lists it.
                          type: string
                        scope:
                          description: >-
                            As in its CustomResourceDefinition. It tells the CLI whether -n applies to the
                            kind.
                          type: string
                          enum:
                          - Namespaced
                          - Cluster
                          - null
                          nullable: true
                      required:
                      - kind
                      - plural
                      x-kubernetes-preserve-unknown-fields: true
                    when:
                      description: The rule applies only where all of these hold.
                      type: array
                      items:
                        description: Holds if the value at the path matches any of those given.
                        type: object
                        properties:
                          path:
                            description: One [*] stands for any item of a list.
                            type: string
                          equals:
                            description: Whole values.
                            type: array
                            items:
                              type: string
                          startsWith:
                            description: Beginnings of the value.
                            type: array
                            items:
                              type: string
                          endsWith:
                            description: Endings of the value.
                            type: array
                            items:
                              type: string
                          contains:
                            description: Parts of the value.
                            type: array
                            items:
                              type: string
                          images:
                            description: Image repositories, under any registry.
                            type: array
                            items:
                              type: string
                        required:
                        - path
                        x-kubernetes-preserve-unknown-fields: true
                    version:
                      description: The path of the version, such as spec.version.
                      type: string
                      nullable: true
                    image:
                      description: >-
                        Or the path of an image whose tag is the version, such as
                        spec.template.spec.containers[name=db].image.
                      type: string
                      nullable: true
                    running:
                      description: >-
                        The path of the version that runs, such as status.version. Without it, steps
                        start from the old spec.
                      type: string
                      nullable: true
                    runningImage:
                      description: Or the path of the image that runs.
                      type: string
                      nullable: true
                    ladder:
                      description: Which upgrades are allowed. A step has to satisfy every limit that is set.
                      type: object
                      properties:
                        maxMinors:
                          description: How many minors one step may go. The next major's .0 counts as one.
                          type: integer
                          minimum: 1
                          nullable: true
                        maxMajors:
                          description: How many majors one step may go. By default 1 with maxMinors, and otherwise any.
                          type: integer
                          minimum: 0
                          nullable: true
                        series:
                          description: The series that exist, oldest first, in quotes.
                          type: array
                          items:
                            type: string
                        stops:
                          description: Series that cannot be skipped. By default, all under series.
                          type: array
                          items:
                            type: string
                          nullable: true
                        floors:
                          description: Lowest starting points.
                          type: array
                          items:
                            description: An upgrade to `to` or later has to start from `from` or later.
                            type: object
                            properties:
                              from:
                                description: The lowest series to start from.
                                type: string
                              to:
                                description: The first series for which that holds.
                                type: string
                            required:
                            - from
                            - to
                            x-kubernetes-preserve-unknown-fields: true
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    downgrades:
                      description: |-
                        How far back a version may go. Deny: not at all. Patch: to an earlier patch, with a warning.
                        OneStep: also as far as one upgrade, with a warning. Allow: anywhere.
                      type: string
                      enum:
                      - Deny
                      - Patch
                      - OneStep
                      - Allow
                      - null
                      nullable: true
                    replicas:
                      description: Lists of replica rules to check.
                      type: array
                      items:
                        type: object
                        properties:
                          rules:
                            description: >-
                              The path of a list of {name, replicas}, where replicas is 3, 30%, 30%+, 1/3 or
                              left out.
                            type: string
                          total:
                            description: The path of the total that they divide.
                            type: string
                          defaultTotal:
                            description: The total when that field is not set.
                            type: integer
                            minimum: 0
                            nullable: true
                        required:
                        - rules
                        - total
                        x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
                  - resource
                  x-kubernetes-preserve-unknown-fields: true
                description: Guards for other resources.
              systems:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      description: >-
                        The name of its guard. It replaces a built-in system of that name, rules and
                        all; see extend.
                      type: string
                    title:
                      description: Its proper name, for messages.
                      type: string
                      nullable: true
                    summary:
                      description: Its rule, in a sentence or two.
                      type: string
                      nullable: true
                    limits:
                      description: What is not checked.
                      type: array
                      items:
                        type: string
                    sources:
                      description: Where upstream states the rule.
                      type: array
                      items:
                        type: string
                    checked:
                      description: The day on which the sources were read.
                      type: string
                      nullable: true
                    releases:
                      description: >-
                        The series that exist, oldest first, in quotes. A floating tag such as 8 is the
                        last one of that major.
                      type: array
                      items:
                        type: string
                    newest:
                      description: The newest series that is known. By default the last of releases.
                      type: string
                      nullable: true
                    oneNumberSeriesFrom:
                      description: >-
                        From this major on, a series is one number. With 10, 16.4 and 16.3 are patches
                        of the series 16.
                      type: integer
                      minimum: 0
                      nullable: true
                    images:
                      description: Container images whose tag is its version.
                      type: array
                      items:
                        type: object
                        properties:
                          repositories:
                            description: >-
                              Without a registry, such as bitnami/postgresql. Any registry or mirror matches,
                              and * stands for one segment.
                            type: array
                            items:
                              type: string
                          pattern:
                            description: |-
                              A regular expression whose first group is the version in a tag. Groups named minor and patch are joined to it.
                              By default the tag starts with the version.
                            type: string
                            nullable: true
                          series:
                            description: Or the series that these repositories hold, whatever their tags say.
                            type: string
                            nullable: true
                        required:
                        - repositories
                        x-kubernetes-preserve-unknown-fields: true
                    charts:
                      description: >-
                        Helm charts that install it. The first that matches counts. Rancher's
                        106.2.0+up1.8.1 is read as 1.8.1.
                      type: array
                      items:
                        type: object
                        properties:
                          names:
                            description: The chart's names.
                            type: array
                            items:
                              type: string
                          repositories:
                            description: Words, one of which has to be in the repository's URL or name.
                            type: array
                            items:
                              type: string
                          tags:
                            description: Paths in the values whose tag wins over the chart's own version.
                            type: array
                            items:
                              type: string
                          when:
                            description: Conditions on the values, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the values, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          versions:
                            description: The first chart version of each series.
                            type: object
                            additionalProperties:
                              type: string
                          preReleases:
                            description: The pre-releases that hold another series than their numbers say.
                            type: object
                            additionalProperties:
                              type: string
                          known:
                            description: >-
                              The chart versions that versions or an offset covers. A later one holds at
                              least the last of those series.
                            type: string
                            nullable: true
                          addMajors:
                            description: What to add to the chart's major.
                            type: integer
                          addMinors:
                            description: What to add to the chart's minor.
                            type: integer
                          hasOwnNumbers:
                            description: >-
                              The chart's version says nothing of the system's, so only a tag in its values
                              is compared.
                            type: boolean
                        x-kubernetes-preserve-unknown-fields: true
                    resources:
                      description: Fields of objects that hold its version.
                      type: array
                      items:
                        type: object
                        properties:
                          resource:
                            description: The kind of object.
                            type: object
                            properties:
                              group:
                                description: Leave it out for the core group.
                                type: string
                                nullable: true
                              kind:
                                description: As the objects spell it.
                                type: string
                              plural:
                                description: As kubectl api-resources lists it.
                                type: string
                              scope:
                                description: >-
                                  As in its CustomResourceDefinition. It tells the CLI whether -n applies to the
                                  kind.
                                type: string
                                enum:
                                - Namespaced
                                - Cluster
                                - null
                                nullable: true
                            required:
                            - kind
                            - plural
                            x-kubernetes-preserve-unknown-fields: true
                          when:
                            description: Conditions on the object, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the object, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          version:
                            description: The path of the version, which may be an integer.
                            type: string
                            nullable: true
                          image:
                            description: Or the path of an image.
                            type: string
                            nullable: true
                          running:
                            description: The path of the version that runs.
                            type: string
                            nullable: true
                          runningImage:
                            description: Or the path of the image that runs.
                            type: string
                            nullable: true
                          dataVersion:
                            description: >-
                              The path of the series in whose format the data is held. A new series has to be
                              one legal step from it.
                            type: string
                            nullable: true
                          pools:
                            description: |-
                              The path of the versions of its pools of nodes, with one [*]. They are held against it in files.
                              A pool that names no version has this one.
                            type: string
                            nullable: true
                          poolsInPlace:
                            description: >-
                              Conditions on one pool. Where all hold, its nodes are upgraded in place, so it
                              may skip no step.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          pattern:
                            description: A regular expression whose first group is the version.
                            type: string
                            nullable: true
                          isMinimum:
                            description: The field is a lower bound, which the system may pass by itself.
                            type: boolean
                          isFile:
                            description: The kind is never sent to an API server.
                            type: boolean
                          isRemote:
                            description: It describes another cluster than the one that stores it.
                            type: boolean
                        required:
                        - resource
                        x-kubernetes-preserve-unknown-fields: true
                    files:
                      description: Files that hold its version and are no objects.
                      type: array
                      items:
                        type: object
                        properties:
                          glob:
                            description: The file's name, or the end of its path.
                            type: string
                          version:
                            description: The path of the version.
                            type: string
                            nullable: true
                          image:
                            description: Or the path of an image.
                            type: string
                            nullable: true
                          when:
                            description: Conditions on the document, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the document, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          variables:
                            description: Files beside it whose keys fill in ${VAR}.
                            type: array
                            items:
                              type: string
                        required:
                        - glob
                        x-kubernetes-preserve-unknown-fields: true
                    terraform:
                      description: Terraform's resources and modules that hold its version.
                      type: array
                      items:
                        type: object
                        properties:
                          resources:
                            description: >-
                              Types of resources, such as aws_eks_cluster. That of a data source starts with
                              "data.".
                            type: array
                            items:
                              type: string
                          modules:
                            description: |-
                              Or the sources of modules that are not in the repository, such as terraform-aws-modules/eks/aws.
                              A registry's name also matches the module's repository on GitHub.
                            type: array
                            items:
                              type: string
                          version:
                            description: |-
                              The path of the version. A nested block is a list, and one [*] stands for every item or member.
                              The path may go on into a string of YAML.
                            type: string
                            nullable: true
                          image:
                            description: Or the path of an image.
                            type: string
                            nullable: true
                          pattern:
                            description: A regular expression whose first group is the version.
                            type: string
                            nullable: true
                          when:
                            description: Conditions on the arguments, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the arguments, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          name:
                            description: The argument that names it, if another name makes another installation.
                            type: string
                            nullable: true
                          running:
                            description: The attribute that has the version that runs, in a plan.
                            type: string
                            nullable: true
                          isMinimum:
                            description: The version is a lower bound, which the system may pass by itself.
                            type: boolean
                          isPool:
                            description: >-
                              It is the version of a pool of nodes, which is held against its control plane
                              and may skip steps.
                            type: boolean
                          cluster:
                            description: >-
                              For a pool that is a resource of its own, the argument that has its cluster's
                              name or id.
                            type: string
                            nullable: true
                          upgradeSwitches:
                            description: The paths of booleans, one of which has to be true for a move to a later series.
                            type: array
                            items:
                              type: string
                          replaces:
                            description: "The provider destroys the resource for a refused move in this direction: Up, Down or Any."
                            type: string
                            enum:
                            - Up
                            - Down
                            - Any
                            - null
                            nullable: true
                          isCarriedOut:
                            description: >-
                              Nothing refuses a bad move at apply. Otherwise such a move only warns, unless a
                              plan shows it.
                            type: boolean
                        x-kubernetes-preserve-unknown-fields: true
                    projects:
                      description: >-
                        Its repositories on a code host, as in a kustomization's URL or after depName=
                        in a Renovate comment.
                      type: array
                      items:
                        type: string
                    builds:
                      description: Build labels, such as k3s in v1.33.1+k3s1.
                      type: array
                      items:
                        type: string
                    variables:
                      description: Ansible's variables that hold its version.
                      type: array
                      items:
                        type: string
                    aliases:
                      description: Other words by which a script may name it. They only lead to version-untraced.
                      type: array
                      items:
                        type: string
                    ladder:
                      description: The steps of a built-in guard, in place of upgrades and downgrades.
                      type: string
                      enum:
                      - CockroachDB
                      - ArangoDB
                      - null
                      nullable: true
                    upgrades:
                      description: Limits on moves to a later version. A move has to keep each.
                      type: array
                      items:
                        description: One limit on moves.
                        type: object
                        properties:
                          from:
                            description: Only for moves from this range, such as ">=1.2, <2.0".
                            type: string
                            nullable: true
                          to:
                            description: Only for moves to this range.
                            type: string
                            nullable: true
                          maxMinors:
                            description: How many minors a move may go. The next major's .0 counts as one.
                            type: integer
                            minimum: 0
                            nullable: true
                          maxMajors:
                            description: How many majors a move may go.
                            type: integer
                            minimum: 0
                            nullable: true
                          maxSteps:
                            description: How many places along releases a move may go.
                            type: integer
                            minimum: 0
                            nullable: true
                          stops:
                            description: Series that cannot be passed over.
                            type: array
                            items:
                              type: string
                            nullable: true
                          stopMinors:
                            description: Minors that cannot be passed over, in any major.
                            type: array
                            items:
                              type: integer
                              minimum: 0
                            nullable: true
                          needs:
                            description: The range that a move has to start from, unless it starts in the range of to.
                            type: string
                            nullable: true
                          never:
                            description: No such move, not even by a patch.
                            type: boolean
                          strength:
                            description: |-
                              Enforced (upstream refuses it) and Documented (upstream forbids it) deny. Recommended and Unconfirmed
                              warn. Advice gives a note.
                            type: string
                            enum:
                            - Advice
                            - Unconfirmed
                            - Recommended
                            - Documented
                            - Enforced
                          way:
                            description: What to do instead, in words.
                            type: string
                            nullable: true
                        required:
                        - strength
                        x-kubernetes-preserve-unknown-fields: true
                    downgrades:
                      description: Limits on moves to an earlier version.
                      type: array
                      items:
                        description: One limit on moves.
                        type: object
                        properties:
                          from:
                            description: Only for moves from this range, such as ">=1.2, <2.0".
                            type: string
                            nullable: true
                          to:
                            description: Only for moves to this range.
                            type: string
                            nullable: true
                          maxMinors:
                            description: How many minors a move may go. The next major's .0 counts as one.
                            type: integer
                            minimum: 0
                            nullable: true
                          maxMajors:
                            description: How many majors a move may go.
                            type: integer
                            minimum: 0
                            nullable: true
                          maxSteps:
                            description: How many places along releases a move may go.
                            type: integer
                            minimum: 0
                            nullable: true
                          stops:
                            description: Series that cannot be passed over.
                            type: array
                            items:
                              type: string
                            nullable: true
                          stopMinors:
                            description: Minors that cannot be passed over, in any major.
                            type: array
                            items:
                              type: integer
                              minimum: 0
                            nullable: true
                          needs:
                            description: The range that a move has to start from, unless it starts in the range of to.
                            type: string
                            nullable: true
                          never:
                            description: No such move, not even by a patch.
                            type: boolean
                          strength:
                            description: |-
                              Enforced (upstream refuses it) and Documented (upstream forbids it) deny. Recommended and Unconfirmed
                              warn. Advice gives a note.
                            type: string
                            enum:
                            - Advice
                            - Unconfirmed
                            - Recommended
                            - Documented
                            - Enforced
                          way:
                            description: What to do instead, in words.
                            type: string
                            nullable: true
                        required:
                        - strength
                        x-kubernetes-preserve-unknown-fields: true
                    keeps:
                      description: Parts of a tag that must not change.
                      type: array
                      items:
                        type: object
                        properties:
                          pattern:
                            description: A regular expression that matches the part.
                            type: string
                          otherwise:
                            description: >-
                              The part's value in a tag that does not match. Without it, such a tag is not
                              compared.
                            type: string
                            nullable: true
                          alwaysIn:
                            description: >-
                              The versions that exist only with the part. An audit does not offer them to a
                              tag without it.
                            type: string
                            nullable: true
                          acrossSeries:
                            description: It matters only when the series changes too.
                            type: boolean
                          strength:
                            description: |-
                              Enforced (upstream refuses it) and Documented (upstream forbids it) deny. Recommended and Unconfirmed
                              warn. Advice gives a note.
                            type: string
                            enum:
                            - Advice
                            - Unconfirmed
                            - Recommended
                            - Documented
                            - Enforced
                          way:
                            description: What to do instead, in words.
                            type: string
                            nullable: true
                        required:
                        - pattern
                        - strength
                        x-kubernetes-preserve-unknown-fields: true
                    migrations:
                      description: Moves from another system that fail.
                      type: array
                      items:
                        type: object
                        properties:
                          system:
                            description: The system that the move starts from.
                            type: string
                          from:
                            description: That system's versions. By default, all.
                            type: string
                            nullable: true
                          to:
                            description: This system's versions. By default, all.
                            type: string
                            nullable: true
                          strength:
                            description: |-
                              Enforced (upstream refuses it) and Documented (upstream forbids it) deny. Recommended and Unconfirmed
                              warn. Advice gives a note.
                            type: string
                            enum:
                            - Advice
                            - Unconfirmed
                            - Recommended
                            - Documented
                            - Enforced
                          way:
                            description: What to do instead, in words.
                            type: string
                            nullable: true
                        required:
                        - system
                        - strength
                        x-kubernetes-preserve-unknown-fields: true
                    data:
                      description: The rule is about files, and holds only where they last.
                      type: object
                      properties:
                        paths:
                          description: The directories that hold the files.
                          type: array
                          items:
                            type: string
                        variables:
                          description: The environment variables that move them.
                          type: array
                          items:
                            type: string
                        isOftenCache:
                          description: Values that describe a whole pod with no volume are taken at their word.
                          type: boolean
                        mayBeExternal:
                          description: >-
                            It may keep its data in another service, so with no volume it is still warned
                            of.
                          type: boolean
                        cacheIn:
                          description: Charts that run it with no volume, unless their values give it one.
                          type: array
                          items:
                            type: string
                        refusedMounts:
                          description: Mounts with which some images do not start.
                          type: array
                          items:
                            description: It holds unless one of the data's variables is set.
                            type: object
                            properties:
                              path:
                                description: Where nothing may be mounted.
                                type: string
                              from:
                                description: The versions that refuse it.
                                type: string
                              images:
                                description: The repositories whose images do.
                                type: array
                                items:
                                  type: string
                              way:
                                description: What to do instead, in words.
                                type: string
                                nullable: true
                            required:
                            - path
                            - from
                            - images
                            x-kubernetes-preserve-unknown-fields: true
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                    servers:
                      description: Commands that start its server.
                      type: array
                      items:
                        type: string
                    clients:
                      description: >-
                        Commands that make a container a client, unless it starts a server too. One may
                        be a server's subcommand.
                      type: array
                      items:
                        type: string
                    exemptions:
                      description: Where those limits do not hold.
                      type: array
                      items:
                        type: object
                        properties:
                          reason:
                            description: Shown in the note that an exempt move gets.
                            type: string
                          mentions:
                            description: Words, one of which has to be in the new object or values.
                            type: array
                            items:
                              type: string
                          sets:
                            description: |-
                              Settings, such as "appendonly no", one of which has to be in the container's command line or in its values.
                              It matches --appendonly=no, a key with that value, and such a line of a configuration file.
                            type: array
                            items:
                              type: string
                          unlessSets:
                            description: Settings of which none may be there.
                            type: array
                            items:
                              type: string
                          upgradedBy:
                            description: >-
                              What upgrades the data. It has to run beside the server, and to lead to the new
                              series.
                            type: object
                            properties:
                              images:
                                description: Images whose tag names the series that they upgrade to.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    repositories:
                                      description: >-
                                        Without a registry, such as bitnami/postgresql. Any registry or mirror matches,
                                        and * stands for one segment.
                                      type: array
                                      items:
                                        type: string
                                    pattern:
                                      description: |-
                                        A regular expression whose first group is the version in a tag. Groups named minor and patch are joined to it.
                                        By default the tag starts with the version.
                                      type: string
                                      nullable: true
                                    series:
                                      description: Or the series that these repositories hold, whatever their tags say.
                                      type: string
                                      nullable: true
                                  required:
                                  - repositories
                                  x-kubernetes-preserve-unknown-fields: true
                              commands:
                                description: Commands that upgrade to the series of their own image.
                                type: array
                                items:
                                  type: string
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          when:
                            description: Conditions on the object or values, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          moves:
                            description: "The direction in which it holds: Up, Down or, by default, Any."
                            type: string
                            enum:
                            - Up
                            - Down
                            - Any
                          from:
                            description: It holds only for a move from this range.
                            type: string
                            nullable: true
                          to:
                            description: It holds only for a move to this range.
                            type: string
                            nullable: true
                          isUnsure:
                            description: >-
                              The files cannot show that it still holds, so an error becomes a warning and
                              not a note.
                            type: boolean
                          isOrdinary:
                            description: >-
                              The move is an ordinary one there, so it may be taken back as any legal step
                              may.
                            type: boolean
                          isBystander:
                            description: It is no installation of the system, so no fit table counts it either.
                            type: boolean
                        required:
                        - reason
                        x-kubernetes-preserve-unknown-fields: true
                    isKubernetes:
                      description: Its version is that of Kubernetes.
                      type: boolean
                    fits:
                      description: Which of its versions go with which of another system.
                      type: array
                      items:
                        type: object
                        properties:
                          with:
                            description: The name of the other system, or kubernetes.
                            type: string
                          strength:
                            description: |-
                              Enforced (upstream refuses it) and Documented (upstream forbids it) deny. Recommended and Unconfirmed
                              warn. Advice gives a note.
                            type: string
                            enum:
                            - Advice
                            - Unconfirmed
                            - Recommended
                            - Documented
                            - Enforced
                          sources:
                            description: Where upstream states it.
                            type: array
                            items:
                              type: string
                          checked:
                            description: The day on which the sources were read.
                            type: string
                            nullable: true
                          newest:
                            description: >-
                              The other side's newest series then. A row that reaches it says nothing of
                              later ones.
                            type: string
                            nullable: true
                          rows:
                            description: Oldest first. The first that holds this system's version counts.
                            type: array
                            items:
                              type: object
                              properties:
                                of:
                                  description: Versions of this system.
                                  type: string
                                takes:
                                  description: Those of the other side that go with them.
                                  type: string
                              required:
                              - of
                              - takes
                              x-kubernetes-preserve-unknown-fields: true
                          way:
                            description: Another way out than a change of version, in words.
                            type: string
                            nullable: true
                          exemptions:
                            description: Tested on the object or values of either side.
                            type: array
                            items:
                              type: object
                              properties:
                                reason:
                                  description: Shown in the note that an exempt move gets.
                                  type: string
                                mentions:
                                  description: Words, one of which has to be in the new object or values.
                                  type: array
                                  items:
                                    type: string
                                sets:
                                  description: |-
                                    Settings, such as "appendonly no", one of which has to be in the container's command line or in its values.
                                    It matches --appendonly=no, a key with that value, and such a line of a configuration file.
                                  type: array
                                  items:
                                    type: string
                                unlessSets:
                                  description: Settings of which none may be there.
                                  type: array
                                  items:
                                    type: string
                                upgradedBy:
                                  description: >-
                                    What upgrades the data. It has to run beside the server, and to lead to the new
                                    series.
                                  type: object
                                  properties:
                                    images:
                                      description: Images whose tag names the series that they upgrade to.
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          repositories:
                                            description: >-
                                              Without a registry, such as bitnami/postgresql. Any registry or mirror matches,
                                              and * stands for one segment.
                                            type: array
                                            items:
                                              type: string
                                          pattern:
                                            description: |-
                                              A regular expression whose first group is the version in a tag. Groups named minor and patch are joined to it.
                                              By default the tag starts with the version.
                                            type: string
                                            nullable: true
                                          series:
                                            description: Or the series that these repositories hold, whatever their tags say.
                                            type: string
                                            nullable: true
                                        required:
                                        - repositories
                                        x-kubernetes-preserve-unknown-fields: true
                                    commands:
                                      description: Commands that upgrade to the series of their own image.
                                      type: array
                                      items:
                                        type: string
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                when:
                                  description: Conditions on the object or values, all of which have to hold.
                                  type: array
                                  items:
                                    description: Holds if the value at the path matches any of those given.
                                    type: object
                                    properties:
                                      path:
                                        description: One [*] stands for any item of a list.
                                        type: string
                                      equals:
                                        description: Whole values.
                                        type: array
                                        items:
                                          type: string
                                      startsWith:
                                        description: Beginnings of the value.
                                        type: array
                                        items:
                                          type: string
                                      endsWith:
                                        description: Endings of the value.
                                        type: array
                                        items:
                                          type: string
                                      contains:
                                        description: Parts of the value.
                                        type: array
                                        items:
                                          type: string
                                      images:
                                        description: Image repositories, under any registry.
                                        type: array
                                        items:
                                          type: string
                                    required:
                                    - path
                                    x-kubernetes-preserve-unknown-fields: true
                                moves:
                                  description: "The direction in which it holds: Up, Down or, by default, Any."
                                  type: string
                                  enum:
                                  - Up
                                  - Down
                                  - Any
                                from:
                                  description: It holds only for a move from this range.
                                  type: string
                                  nullable: true
                                to:
                                  description: It holds only for a move to this range.
                                  type: string
                                  nullable: true
                                isUnsure:
                                  description: >-
                                    The files cannot show that it still holds, so an error becomes a warning and
                                    not a note.
                                  type: boolean
                                isOrdinary:
                                  description: >-
                                    The move is an ordinary one there, so it may be taken back as any legal step
                                    may.
                                  type: boolean
                                isBystander:
                                  description: It is no installation of the system, so no fit table counts it either.
                                  type: boolean
                              required:
                              - reason
                              x-kubernetes-preserve-unknown-fields: true
                          onlyToChangeSeries:
                            description: It holds only for a move of this system to a later series.
                            type: boolean
                        required:
                        - with
                        - strength
                        - rows
                        x-kubernetes-preserve-unknown-fields: true
                    workload:
                      description: How to find it in a cluster, as the other side of a fit.
                      type: object
                      properties:
                        kind:
                          description: The kind of workload that runs one of its images.
                          type: string
                          enum:
                          - Deployment
                          - StatefulSet
                          - DaemonSet
                        labels:
                          description: That workload's own labels.
                          type: object
                          additionalProperties:
                            type: string
                      required:
                      - kind
                      - labels
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                description: Software whose versions are judged wherever they are written.
              extend:
                type: array
                items:
                  description: Each list is added after the system's own. Its rules stay as they are.
                  type: object
                  properties:
                    system:
                      description: A built-in system, or one of this policy.
                      type: string
                    images:
                      description: Container images whose tag is its version.
                      type: array
                      items:
                        type: object
                        properties:
                          repositories:
                            description: >-
                              Without a registry, such as bitnami/postgresql. Any registry or mirror matches,
                              and * stands for one segment.
                            type: array
                            items:
                              type: string
                          pattern:
                            description: |-
                              A regular expression whose first group is the version in a tag. Groups named minor and patch are joined to it.
                              By default the tag starts with the version.
                            type: string
                            nullable: true
                          series:
                            description: Or the series that these repositories hold, whatever their tags say.
                            type: string
                            nullable: true
                        required:
                        - repositories
                        x-kubernetes-preserve-unknown-fields: true
                    charts:
                      description: Helm charts that install it.
                      type: array
                      items:
                        type: object
                        properties:
                          names:
                            description: The chart's names.
                            type: array
                            items:
                              type: string
                          repositories:
                            description: Words, one of which has to be in the repository's URL or name.
                            type: array
                            items:
                              type: string
                          tags:
                            description: Paths in the values whose tag wins over the chart's own version.
                            type: array
                            items:
                              type: string
                          when:
                            description: Conditions on the values, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the values, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          versions:
                            description: The first chart version of each series.
                            type: object
                            additionalProperties:
                              type: string
                          preReleases:
                            description: The pre-releases that hold another series than their numbers say.
                            type: object
                            additionalProperties:
                              type: string
                          known:
                            description: >-
                              The chart versions that versions or an offset covers. A later one holds at
                              least the last of those series.
                            type: string
                            nullable: true
                          addMajors:
                            description: What to add to the chart's major.
                            type: integer
                          addMinors:
                            description: What to add to the chart's minor.
                            type: integer
                          hasOwnNumbers:
                            description: >-
                              The chart's version says nothing of the system's, so only a tag in its values
                              is compared.
                            type: boolean
                        x-kubernetes-preserve-unknown-fields: true
                    resources:
                      description: Fields of objects that hold its version.
                      type: array
                      items:
                        type: object
                        properties:
                          resource:
                            description: The kind of object.
                            type: object
                            properties:
                              group:
                                description: Leave it out for the core group.
                                type: string
                                nullable: true
                              kind:
                                description: As the objects spell it.
                                type: string
                              plural:
                                description: As kubectl api-resources lists it.
                                type: string
                              scope:
                                description: >-
                                  As in its CustomResourceDefinition. It tells the CLI whether -n applies to the
                                  kind.
                                type: string
                                enum:
                                - Namespaced
                                - Cluster
                                - null
                                nullable: true
                            required:
                            - kind
                            - plural
                            x-kubernetes-preserve-unknown-fields: true
                          when:
                            description: Conditions on the object, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the object, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          version:
                            description: The path of the version, which may be an integer.
                            type: string
                            nullable: true
                          image:
                            description: Or the path of an image.
                            type: string
                            nullable: true
                          running:
                            description: The path of the version that runs.
                            type: string
                            nullable: true
                          runningImage:
                            description: Or the path of the image that runs.
                            type: string
                            nullable: true
                          dataVersion:
                            description: >-
                              The path of the series in whose format the data is held. A new series has to be
                              one legal step from it.
                            type: string
                            nullable: true
                          pools:
                            description: |-
                              The path of the versions of its pools of nodes, with one [*]. They are held against it in files.
                              A pool that names no version has this one.
                            type: string
                            nullable: true
                          poolsInPlace:
                            description: >-
                              Conditions on one pool. Where all hold, its nodes are upgraded in place, so it
                              may skip no step.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          pattern:
                            description: A regular expression whose first group is the version.
                            type: string
                            nullable: true
                          isMinimum:
                            description: The field is a lower bound, which the system may pass by itself.
                            type: boolean
                          isFile:
                            description: The kind is never sent to an API server.
                            type: boolean
                          isRemote:
                            description: It describes another cluster than the one that stores it.
                            type: boolean
                        required:
                        - resource
                        x-kubernetes-preserve-unknown-fields: true
                    files:
                      description: Files that hold its version and are no objects.
                      type: array
                      items:
                        type: object
                        properties:
                          glob:
                            description: The file's name, or the end of its path.
                            type: string
                          version:
                            description: The path of the version.
                            type: string
                            nullable: true
                          image:
                            description: Or the path of an image.
                            type: string
                            nullable: true
                          when:
                            description: Conditions on the document, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the document, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          variables:
                            description: Files beside it whose keys fill in ${VAR}.
                            type: array
                            items:
                              type: string
                        required:
                        - glob
                        x-kubernetes-preserve-unknown-fields: true
                    terraform:
                      description: Terraform's resources and modules that hold its version.
                      type: array
                      items:
                        type: object
                        properties:
                          resources:
                            description: >-
                              Types of resources, such as aws_eks_cluster. That of a data source starts with
                              "data.".
                            type: array
                            items:
                              type: string
                          modules:
                            description: |-
                              Or the sources of modules that are not in the repository, such as terraform-aws-modules/eks/aws.
                              A registry's name also matches the module's repository on GitHub.
                            type: array
                            items:
                              type: string
                          version:
                            description: |-
                              The path of the version. A nested block is a list, and one [*] stands for every item or member.
                              The path may go on into a string of YAML.
                            type: string
                            nullable: true
                          image:
                            description: Or the path of an image.
                            type: string
                            nullable: true
                          pattern:
                            description: A regular expression whose first group is the version.
                            type: string
                            nullable: true
                          when:
                            description: Conditions on the arguments, all of which have to hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          unless:
                            description: Conditions on the arguments, none of which may hold.
                            type: array
                            items:
                              description: Holds if the value at the path matches any of those given.
                              type: object
                              properties:
                                path:
                                  description: One [*] stands for any item of a list.
                                  type: string
                                equals:
                                  description: Whole values.
                                  type: array
                                  items:
                                    type: string
                                startsWith:
                                  description: Beginnings of the value.
                                  type: array
                                  items:
                                    type: string
                                endsWith:
                                  description: Endings of the value.
                                  type: array
                                  items:
                                    type: string
                                contains:
                                  description: Parts of the value.
                                  type: array
                                  items:
                                    type: string
                                images:
                                  description: Image repositories, under any registry.
                                  type: array
                                  items:
                                    type: string
                              required:
                              - path
                              x-kubernetes-preserve-unknown-fields: true
                          name:
                            description: The argument that names it, if another name makes another installation.
                            type: string
                            nullable: true
                          running:
                            description: The attribute that has the version that runs, in a plan.
                            type: string
                            nullable: true
                          isMinimum:
                            description: The version is a lower bound, which the system may pass by itself.
                            type: boolean
                          isPool:
                            description: >-
                              It is the version of a pool of nodes, which is held against its control plane
                              and may skip steps.
                            type: boolean
                          cluster:
                            description: >-
                              For a pool that is a resource of its own, the argument that has its cluster's
                              name or id.
                            type: string
                            nullable: true
                          upgradeSwitches:
                            description: The paths of booleans, one of which has to be true for a move to a later series.
                            type: array
                            items:
                              type: string
                          replaces:
                            description: "The provider destroys the resource for a refused move in this direction: Up, Down or Any."
                            type: string
                            enum:
                            - Up
                            - Down
                            - Any
                            - null
                            nullable: true
                          isCarriedOut:
                            description: >-
                              Nothing refuses a bad move at apply. Otherwise such a move only warns, unless a
                              plan shows it.
                            type: boolean
                        x-kubernetes-preserve-unknown-fields: true
                    projects:
                      description: Its repositories on a code host.
                      type: array
                      items:
                        type: string
                    variables:
                      description: Ansible's variables that hold its version.
                      type: array
                      items:
                        type: string
                    aliases:
                      description: Other words by which a script may name it.
                      type: array
                      items:
                        type: string
                  required:
                  - system
                  x-kubernetes-preserve-unknown-fields: true
                description: More places in which a built-in system's version is written. Its rules stay.
              environments:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      description: What --env and the reports call it.
                      type: string
                    paths:
                      description: Globs for its folders and files, from the top of the repository.
                      type: array
                      items:
                        type: string
                    kubernetes:
                      description: Its version of Kubernetes, if no file gives that.
                      type: string
                      nullable: true
                  required:
                  - name
                  - paths
                  x-kubernetes-preserve-unknown-fields: true
                description: >-
                  Which files each cluster gets, where skewgate does not find that by itself.
                  Only the CLI reads this.
            description: Settings for skewgate's guards, exceptions to them, and guards of your own.
            x-kubernetes-preserve-unknown-fields: true
          status:
            description: Written by skewgate serve --report-status.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              observedGeneration:
                description: The generation that it describes.
                type: integer
              conditions:
                description: >-
                  Ready says whether it is in force, and Conflict whether another policy sets the
                  same key.
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              lastAccepted:
                description: The last valid spec, which stays in force while a later one is invalid.
                x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: topologies.skewgate.dev
spec:
  group: skewgate.dev
  names:
    kind: Topology
    plural: topologies
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Replicas
      type: integer
      jsonPath: .spec.replicas
    - name: Pods
      type: integer
      jsonPath: .status.pods
    - name: Groups
      type: string
      jsonPath: .status.summary
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Balanced
      type: string
      jsonPath: .status.conditions[?(@.type=="Balanced")].status
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: Replica rules for a Deployment, such as 30% on spot nodes.
        type: object
        properties:
          spec:
            description: How the pods of a Deployment are divided among groups of nodes.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              placement:
                description: "Pods: skewgate places the pods that have this name in their label skewgate.dev/topology. Deployments, the default: skewgate render splits the Deployment of the same name."
                type: string
              rounding:
                description: "Even: no pod is left over, and no group shrinks as the total grows. AsWritten, the default: each share is rounded down, or with a + up."
                type: string
              replicas:
                description: The total that the rules divide. Not needed with placement Pods.
                type: integer
              selectors:
                description: Node selectors that rules refer to by name.
                type: array
                items:
                  description: A node selector that rules refer to.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name:
                      description: What rules call it.
                      type: string
                    nodeSelector:
                      description: A NodeSelector, as in a pod's required node affinity.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
              rules:
                description: One for each group.
                type: array
                items:
                  description: One group of pods.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name:
                      description: >-
                        The group's label skewgate.dev/group. With render, it also ends the name of the
                        group's Deployment.
                      type: string
                    tolerations:
                      description: Added to the group's pods, as in a pod's spec.
                      type: array
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    fallbackAfter:
                      description: "With placement Pods: a pod that cannot be scheduled for this long, such as 5m, is replaced in the remainder's group."
                      type: string
                    replicas:
                      description: 3, 30%, 30%+ or 1/3. Left out, the rule takes the remainder.
                      x-kubernetes-int-or-string: true
                    selector:
                      description: The group's nodes.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        reference:
                          description: The name of one of spec.selectors.
                          type: string
                        selector:
                          description: A NodeSelector, as in a pod's required node affinity.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
          status:
            description: Written by skewgate serve --place-pods.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              observedGeneration:
                description: The generation that it describes.
                type: integer
              pods:
                description: The pods that name this Topology.
                type: integer
              unplaced:
                description: Those of them that are in none of its groups.
                type: integer
              groups:
                description: In the order of the rules, with the remainder last.
                type: array
                items:
                  description: One group, over all ReplicaSets.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name:
                      description: Its label.
                      type: string
                    wanted:
                      description: The pods that the rules give it.
                      type: integer
                    actual:
                      description: The pods that it has.
                      type: integer
              summary:
                description: Each group's actual and wanted pods, on one line.
                type: string
              conditions:
                description: Ready says whether it is in use, and Balanced whether each group has its share.
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true

# Rendered from manifests/chart by scripts/generate.
---
# Source: skewgate/templates/deployment.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: skewgate
  namespace: "skewgate"
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  # A replica that is down must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: skewgate

---
# Source: skewgate/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: skewgate
  namespace: "skewgate"
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
---
# Source: skewgate/templates/certificate.yaml
# The server fills it. With no data here, rendering gives the same bytes and applying keeps the CA.
apiVersion: v1
kind: Secret
metadata:
  name: skewgate-tls
  namespace: "skewgate"
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
type: Opaque

---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: skewgate
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups:
    - ""
    resources:
    - pods
    verbs:
    - get
  - apiGroups:
    - admissionregistration.k8s.io
    resourceNames:
    - skewgate
    resources:
    - mutatingwebhookconfigurations
    - validatingwebhookconfigurations
    verbs:
    - list
    - watch
    - patch
  - apiGroups:
    - apps
    resources:
    - statefulsets
    verbs:
    - get
    - list
  - apiGroups:
    - apps
    resources:
    - controllerrevisions
    - daemonsets
    - deployments
    - replicasets
    verbs:
    - list
  - apiGroups:
    - argoproj.io
    resources:
    - applicationsets
    verbs:
    - get
  - apiGroups:
    - argoproj.io
    resources:
    - argocds
    verbs:
    - list
  - apiGroups:
    - ceph.rook.io
    resources:
    - cephclusters
    verbs:
    - list
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - clusterclasses
    verbs:
    - get
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - clusters
    verbs:
    - get
    - list
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - machinedeployments
    - machinepools
    - machines
    - machinesets
    verbs:
    - list
  - apiGroups:
    - controlplane.cluster.x-k8s.io
    resources:
    - '*'
    verbs:
    - get
  - apiGroups:
    - elasticsearch.k8s.elastic.co
    resources:
    - elasticsearches
    verbs:
    - list
  - apiGroups:
    - events.k8s.io
    resources:
    - events
    verbs:
    - create
    - patch
  - apiGroups:
    - helm.toolkit.fluxcd.io
    resources:
    - helmreleases
    verbs:
    - get
    - list
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    resources:
    - azureasomanagedcontrolplanes
    - azuremanagedcontrolplanes
    - gcpmanagedcontrolplanes
    - ocimanagedcontrolplanes
    - vclusters
    verbs:
    - get
  - apiGroups:
    - kafka.strimzi.io
    resources:
    - kafkaconnects
    - kafkamirrormaker2s
    - kafkas
    verbs:
    - list
  - apiGroups:
    - kubevirt.io
    resources:
    - kubevirts
    verbs:
    - list
  - apiGroups:
    - openreports.io
    resourceNames:
    - skewgate
    resources:
    - clusterreports
    - reports
    verbs:
    - create
    - get
    - list
    - patch
  - apiGroups:
    - postgresql.cnpg.io
    resources:
    - clusters
    verbs:
    - list
  - apiGroups:
    - skewgate.dev
    resources:
    - topologies
    verbs:
    - get
  - apiGroups:
    - skewgate.dev
    resources:
    - gatepolicies
    verbs:
    - list
    - watch
  - apiGroups:
    - skewgate.dev
    resources:
    - gatepolicies/status
    verbs:
    - patch
  - apiGroups:
    - source.toolkit.fluxcd.io
    resources:
    - helmcharts
    - ocirepositories
    verbs:
    - get
  - apiGroups:
    - tuppr.home-operations.com
    resources:
    - kubernetesupgrades
    - talosupgrades
    verbs:
    - list
  - apiGroups:
    - upgrade.cattle.io
    resources:
    - plans
    verbs:
    - list
  - apiGroups:
    - wgpolicyk8s.io
    resourceNames:
    - skewgate
    resources:
    - clusterpolicyreports
    - policyreports
    verbs:
    - create
    - get
    - list
    - patch
  - apiGroups:
    - cluster.k8s.io
    resources:
    - machinedeployments
    - machines
    verbs:
    - get
    - list
  - apiGroups:
    - cluster.x-k8s.io
    resources:
    - clusters
    - machinedeployments
    - machinepools
    - machines
    verbs:
    - get
    - list
  - apiGroups:
    - controlplane.cluster.x-k8s.io
    resources:
    - awsmanagedcontrolplanes
    - k0scontrolplanes
    - k0smotroncontrolplanes
    - kamajicontrolplanes
    - kthreescontrolplanes
    - kubeadmcontrolplanes
    - rke2controlplanes
    - taloscontrolplanes
    verbs:
    - get
    - list
  - apiGroups:
    - crdb.cockroachlabs.com
    resources:
    - crdbclusters
    verbs:
    - get
    - list
  - apiGroups:
    - database.arangodb.com
    resources:
    - arangodeployments
    verbs:
    - get
    - list
  - apiGroups:
    - kubermatic.k8c.io
    resources:
    - clusters
    verbs:
    - get
    - list
  - apiGroups:
    - polardbx.aliyun.com
    resources:
    - polardbxclusters
    verbs:
    - get
    - list
  - apiGroups:
    - skewgate.dev
    resources:
    - gatepolicies
    - topologies
    verbs:
    - get
    - list
---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: skewgate-aggregated
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {skewgate.dev/aggregate-to-skewgate: "true"}
---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: skewgate-view
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [skewgate.dev]
    resources: [gatepolicies, topologies]
    verbs: [get, list, watch]
---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: skewgate-edit
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [skewgate.dev]
    resources: [topologies]
    verbs: [create, update, patch, delete, deletecollection]
---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: skewgate
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: skewgate}
subjects:
  - {kind: ServiceAccount, name: skewgate, namespace: "skewgate"}
---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: skewgate-aggregated
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: skewgate-aggregated}
subjects:
  - {kind: ServiceAccount, name: skewgate, namespace: "skewgate"}
---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: skewgate
  namespace: "skewgate"
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
# With a name, create allows only a server-side apply of that one object, after someone has deleted it.
rules:
  - apiGroups:
    - coordination.k8s.io
    resourceNames:
    - skewgate
    resources:
    - leases
    verbs:
    - get
    - patch
    - create
  - apiGroups:
    - ""
    resourceNames:
    - skewgate-tls
    resources:
    - secrets
    verbs:
    - list
    - watch
    - patch
    - create
---
# Source: skewgate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: skewgate
  namespace: "skewgate"
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: skewgate}
subjects:
  - {kind: ServiceAccount, name: skewgate, namespace: "skewgate"}

---
# Source: skewgate/templates/network.yaml
apiVersion: v1
kind: Service
metadata:
  name: skewgate
  namespace: "skewgate"
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    app.kubernetes.io/name: skewgate
  ports:
    - {name: webhook, port: 8443, targetPort: 8443}
    - {name: admin, port: 8080, targetPort: 8080}

---
# Source: skewgate/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: skewgate
  namespace: "skewgate"
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
    # skewgate never patches itself.
    skewgate.dev/defaults: disabled
spec:
  replicas: 2
  # An old replica goes only once a new one has been ready for a while.
  minReadySeconds: 5
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: skewgate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: skewgate
        app.kubernetes.io/version: 0.1.0
    spec:
      serviceAccountName: skewgate
      enableServiceLinks: false
      # The delay, then up to ten seconds for the reviews in flight.
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: skewgate
          image: "skewgate:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --listen=[::]:8443
            - --admin-listen=[::]:8080
            - --register=skewgate/skewgate:8443
            - --report-status
            - --audit-interval=300
            - --shutdown-delay=5
            - "--log=warn,skewgate=info"
            - --tls-secret=skewgate-tls
          ports:
            - {name: webhook, containerPort: 8443}
            - {name: admin, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            limits:
              cpu: "2"
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
      # Preferred only, so that a cluster of one node can still run and replace both replicas.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: skewgate
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: skewgate
---
# Source: skewgate/templates/webhooks.yaml
# The server fills in the entries. A webhooks key here would have each upgrade reset them.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: skewgate
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
  annotations:
    skewgate.dev/service: "skewgate/skewgate:8443"
    # AKS would otherwise rewrite the namespace selectors, and the server would write them back.
    admissions.enforcer/disabled: "true"

---
# Source: skewgate/templates/webhooks.yaml
# The server fills in the entries. A webhooks key here would have each upgrade reset them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: skewgate
  labels:
    app.kubernetes.io/name: skewgate
    app.kubernetes.io/version: "0.1.0"
  annotations:
    skewgate.dev/service: "skewgate/skewgate:8443"
    # AKS would otherwise rewrite the namespace selectors, and the server would write them back.
    admissions.enforcer/disabled: "true"

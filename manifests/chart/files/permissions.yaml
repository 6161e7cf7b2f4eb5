cluster:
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
  - "*"
  verbs:
  - get
- apiGroups:
  - elasticsearch.k8s.elastic.co
  resources:
  - elasticsearches
  verbs:
  - list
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
audit:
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
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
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
placement:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - get
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - skewgate.dev
  resources:
  - topologies
  verbs:
  - list
  - watch
- apiGroups:
  - skewgate.dev
  resources:
  - topologies/status
  verbs:
  - patch
lease:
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
secret:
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

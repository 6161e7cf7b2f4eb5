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
  - persistentvolumeclaims
  - persistentvolumes
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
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
  - statefulsets
  verbs:
  - get
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - get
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
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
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
carriers:
- applications.argoproj.io
- applicationsets.argoproj.io
- daemonsets.apps
- deployments.apps
- helmcharts.helm.cattle.io
- helmcharts.source.toolkit.fluxcd.io
- helmreleases.flux.weave.works
- helmreleases.helm.fluxcd.io
- helmreleases.helm.toolkit.fluxcd.io
- ocirepositories.source.toolkit.fluxcd.io
- rollouts.argoproj.io
- statefulsets.apps
presets:
  aks:
  - kubernetesclusters.containerservice.azure.m.upbound.io
  - kubernetesclusters.containerservice.azure.upbound.io
  - managedclusters.containerservice.azure.com
  arangodb-server: []
  argo-cd:
  - argocds.argoproj.io
  authentik: []
  aws-elasticsearch: []
  aws-opensearch: []
  azure-mysql: []
  azure-postgres: []
  calico: []
  cassandra:
  - cassandradatacenters.cassandra.datastax.com
  - k8ssandraclusters.k8ssandra.io
  cert-manager: []
  cilium: []
  cloud-sql-mysql: []
  cloud-sql-postgres: []
  cloudnative-pg:
  - clusters.postgresql.cnpg.io
  cloudnative-pg-operator: []
  cluster-autoscaler: []
  cockroachdb-server: []
  consul: []
  crossplane: []
  crunchy-postgres:
  - postgresclusters.postgres-operator.crunchydata.com
  doks: []
  eck-elasticsearch:
  - elasticsearches.elasticsearch.k8s.elastic.co
  eck-operator: []
  eks:
  - clusters.eks.aws.crossplane.io
  - clusters.eks.aws.m.upbound.io
  - clusters.eks.aws.upbound.io
  eks-ack:
  - clusters.eks.services.k8s.aws
  elasticache: []
  elasticsearch: []
  etcd: []
  flux: []
  gardener:
  - shoots.core.gardener.cloud
  gitlab: []
  gke:
  - clusters.container.gcp.m.upbound.io
  - clusters.container.gcp.upbound.io
  - containerclusters.container.cnrm.cloud.google.com
  graylog: []
  harbor: []
  immich: []
  ingress-nginx: []
  istio: []
  k0s:
  - plans.autopilot.k0sproject.io
  k3s:
  - plans.upgrade.cattle.io
  karpenter: []
  keda: []
  keycloak:
  - keycloaks.k8s.keycloak.org
  knative:
  - knativeeventings.operator.knative.dev
  - knativeservings.operator.knative.dev
  kops: []
  kubeadm: []
  kubevirt:
  - kubevirts.kubevirt.io
  kyverno: []
  linkerd: []
  longhorn: []
  mariadb:
  - mariadbs.k8s.mariadb.com
  mariadb-operator: []
  mastodon: []
  meilisearch: []
  memorystore: []
  metrics-server: []
  mongodb:
  - mongodbcommunity.mongodbcommunity.mongodb.com
  msk: []
  mysql:
  - innodbclusters.mysql.oracle.com
  nextcloud: []
  opensearch:
  - opensearchclusters.opensearch.opster.io
  - opensearchclusters.opensearch.org
  openshift:
  - clusterversions.config.openshift.io
  percona-mongodb:
  - perconaservermongodbs.psmdb.percona.com
  percona-mongodb-operator:
  - perconaservermongodbs.psmdb.percona.com
  postgres: []
  psmdb-operator: []
  rabbitmq:
  - rabbitmqclusters.rabbitmq.com
  rancher: []
  rancher-cluster:
  - clusters.management.cattle.io
  - clusters.provisioning.cattle.io
  rds-mariadb: []
  rds-mysql: []
  rds-postgres: []
  redhat-postgres: []
  redis: []
  rke1: []
  rke2:
  - plans.upgrade.cattle.io
  rook: []
  rook-ceph:
  - cephclusters.ceph.rook.io
  scylladb:
  - scyllaclusters.scylla.scylladb.com
  sentry: []
  sonarqube: []
  sonarqube-community: []
  strimzi: []
  strimzi-kafka:
  - kafkaconnects.kafka.strimzi.io
  - kafkamirrormaker2s.kafka.strimzi.io
  - kafkas.kafka.strimzi.io
  talos:
  - plans.upgrade.cattle.io
  - talosupgrades.tuppr.home-operations.com
  talos-kubernetes:
  - kubernetesupgrades.tuppr.home-operations.com
  - plans.upgrade.cattle.io
  temporal: []
  valkey: []
  vault: []
  vcluster: []
  zalando-postgres:
  - postgresqls.acid.zalan.do

# Where each system's exact releases, chart versions and dates of support are read from.
# README.md describes the fields, and how the lists are made from them.
aks:
  support: azure-kubernetes-service
arangodb:
  # Later patches are not built for every edition, so no image is sure.
  support: arangodb
  versions: {product: arangodb}
arangodb-server:
  # Later patches are not built for every edition, so no image is sure.
  support: arangodb
  versions: {product: arangodb}
argo-cd:
  support: argo-cd
  versions: {product: argo-cd}
  images: [argoproj/argocd]
  charts:
    - {name: argo-cd, repository: "https://argoproj.github.io/argo-helm", versions: {index: argoproj/argo-helm, file: "gh-pages:index.yaml"}}
    - {name: argo-cd, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^argo-cd/(\d+\.\d+\.\d+)$'}}
authentik:
  support: authentik
  versions: {product: authentik}
  images: [goauthentik/server]
  charts:
    - {name: authentik, repository: "https://charts.goauthentik.io", versions: {index: goauthentik/helm, file: "gh-pages:index.yaml", pattern: '^(\d{4}\.\d+\.\d+)$'}}
aws-opensearch:
  support: amazon-opensearch
azure-mysql:
  support: azure-database-for-mysql
azure-postgres:
  support: azure-database-for-postgresql
calico:
  support: calico
  versions: {product: calico}
  images: [calico/node]
  charts:
    - {name: tigera-operator, repository: "https://docs.tigera.io/calico/charts", versions: {product: calico, pattern: '^(3\.[2-9]\d\.\d+)$'}}
cassandra:
  support: apache-cassandra
  versions: {product: apache-cassandra}
  images: [cassandra]
  charts:
    - {name: cassandra, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^cassandra/((?:[3-9]|\d\d)\.\d+\.\d+)$'}}
cert-manager:
  support: cert-manager
  versions: {product: cert-manager}
  images: [jetstack/cert-manager-controller]
  charts:
    - {name: cert-manager, repository: "https://charts.jetstack.io", versions: {product: cert-manager}}
    - {name: cert-manager, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^cert-manager/(\d+\.\d+\.\d+)$'}}
cilium:
  support: cilium
  versions: {product: cilium}
  images: [cilium/cilium]
  charts:
    - {name: cilium, repository: "https://helm.cilium.io", versions: {index: cilium/charts, file: "HEAD:index.yaml"}}
    - {name: cilium, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^cilium/(\d+\.\d+\.\d+)$'}}
cloudnative-pg:
  support: postgresql
cloudnative-pg-operator:
  versions: {tags: cloudnative-pg/cloudnative-pg, pattern: '^v(1\.(?:1[5-9]|[2-9]\d)\.\d+)$'}
  images: [cloudnative-pg/cloudnative-pg]
  charts:
    - {name: cloudnative-pg, repository: "https://cloudnative-pg.github.io/charts", versions: {index: cloudnative-pg/charts, file: "gh-pages:index.yaml"}}
    - {name: cloudnative-pg, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^cloudnative-pg/(\d+\.\d+\.\d+)$'}}
cluster-api:
  support: kubernetes
  versions: {product: kubernetes}
cluster-autoscaler:
  versions: {tags: kubernetes/autoscaler, pattern: '^cluster-autoscaler-(\d+\.\d+\.\d+)$'}
  images: [autoscaling/cluster-autoscaler]
  charts:
    - {name: cluster-autoscaler, repository: "https://kubernetes.github.io/autoscaler", versions: {index: kubernetes/autoscaler, file: "gh-pages:index.yaml"}}
cockroachdb:
  support: cockroachdb
  versions: {product: cockroachdb}
  images: [cockroachdb/cockroach]
cockroachdb-server:
  support: cockroachdb
  versions: {product: cockroachdb}
  images: [cockroachdb/cockroach]
  charts:
    - {name: cockroachdb, repository: "https://charts.cockroachdb.com", versions: {history: cockroachdb/helm-charts, file: cockroachdb/Chart.yaml}}
consul:
  support: consul
  versions: {product: consul}
  images: [hashicorp/consul]
  charts:
    - {name: consul, repository: "https://helm.releases.hashicorp.com", versions: {tags: hashicorp/consul-k8s, pattern: '^v(0\.(?:3[3-9]|4\d)\.\d+|[1-9]\d*\.\d+\.\d+)$'}}
    - {name: consul, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^consul/(\d+\.\d+\.\d+)$'}}
crossplane:
  versions: {tags: crossplane/crossplane}
  images: [crossplane/crossplane]
  charts:
    - {name: crossplane, repository: "https://charts.crossplane.io/stable", versions: {tags: crossplane/crossplane, pattern: '^v([1-9]\d*\.\d+\.\d+)$'}}
crunchy-postgres:
  support: postgresql
doks:
  support: kubernetes
eck-elasticsearch:
  support: elasticsearch
  versions: {product: elasticsearch}
eck-operator:
  versions: {tags: elastic/cloud-on-k8s}
  images: [eck/eck-operator]
  charts:
    - {name: eck-operator, repository: "https://helm.elastic.co", versions: {tags: elastic/cloud-on-k8s, pattern: '^v?(1\.[3-9]\.\d+|[2-9]\.\d+\.\d+)$'}}
eks:
  support: amazon-eks
eks-ack:
  support: amazon-eks
elasticache:
  support: amazon-elasticache-redis
elasticsearch:
  support: elasticsearch
  versions: {product: elasticsearch}
  images: [elasticsearch/elasticsearch]
  charts:
    - {name: elasticsearch, repository: "https://helm.elastic.co", versions: {tags: elastic/helm-charts, pattern: '^v?([78]\.\d+\.\d+)$'}}
    - {name: elasticsearch, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^elasticsearch/(\d+\.\d+\.\d+)$'}}
etcd:
  support: etcd
  versions: {product: etcd}
  images: [coreos/etcd, etcd-development/etcd]
  charts:
    - {name: etcd, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^etcd/(\d+\.\d+\.\d+)$'}}
flux:
  support: flux
  versions: {product: flux, pattern: '^([2-9]\.\d+\.\d+)$'}
  charts:
    - {name: flux-manifests, repository: "oci://ghcr.io/fluxcd", versions: {product: flux, pattern: '^([2-9]\.\d+\.\d+)$'}}
gardener:
  support: kubernetes
gitlab:
  support: gitlab
  versions: {product: gitlab}
  images: [gitlab/gitlab-ce, gitlab/gitlab-ee, gitlab-org/build/cng/gitlab-webservice-ce, gitlab-org/build/cng/gitlab-webservice-ee]
gke:
  support: google-kubernetes-engine
graylog:
  support: graylog
  versions: {product: graylog}
  images: [graylog/graylog]
harbor:
  support: harbor
  versions: {product: harbor}
  images: [goharbor/harbor-core]
  charts:
    - {name: harbor, repository: "https://helm.goharbor.io", versions: {tags: goharbor/harbor-helm}}
    - {name: harbor, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^harbor/((?:[2-9]|\d\d)\.\d+\.\d+)$'}}
immich:
  charts:
    - {name: immich, repository: "https://immich-app.github.io/immich-charts", versions: {index: immich-app/immich-charts, file: "gh-pages:index.yaml"}}
ingress-nginx:
  versions: {tags: kubernetes/ingress-nginx, pattern: '^controller-v(\d+\.\d+\.\d+)$'}
  images: [ingress-nginx/controller]
  charts:
    - {name: ingress-nginx, repository: "https://kubernetes.github.io/ingress-nginx", versions: {index: kubernetes/ingress-nginx, file: "gh-pages:index.yaml"}}
istio:
  support: istio
  versions: {product: istio}
  images: [istio/pilot, istio-release/pilot]
  charts:
    - {name: istiod, repository: "https://istio-release.storage.googleapis.com/charts", versions: {product: istio, pattern: '^(1\.(?:1[2-9]|[2-9]\d)\.\d+)$'}}
k0s:
  support: kubernetes
  versions: {tags: k0sproject/k0s, pattern: '^v(\d+\.\d+\.\d+\+k0s\.\d+)$'}
k3s:
  # k3s-io/k3s is too large to copy. Its upgrade image is tagged with its releases.
  support: kubernetes
  versions: {tags: k3s-io/k3s-upgrade, pattern: '^v(\d+\.\d+\.\d+\+k3s\d+)$'}
  images: [rancher/k3s]
karpenter:
  # The product lists the core library's releases, whose patches are not those of AWS's provider.
  support: karpenter
  versions: {tags: aws/karpenter-provider-aws}
  images: [karpenter/controller]
  charts:
    - {name: karpenter, repository: "oci://public.ecr.aws/karpenter", versions: {tags: aws/karpenter-provider-aws, pattern: '^v(0\.(?:1[7-9]|[23]\d)\.\d+|[1-9]\d*\.\d+\.\d+)$'}}
    - {name: karpenter-crd, repository: "oci://public.ecr.aws/karpenter", versions: {tags: aws/karpenter-provider-aws, pattern: '^v(0\.(?:1[7-9]|[23]\d)\.\d+|[1-9]\d*\.\d+\.\d+)$'}}
keda:
  support: keda
  versions: {product: keda}
  images: [kedacore/keda]
  charts:
    - {name: keda, repository: "https://kedacore.github.io/charts", versions: {index: kedacore/charts, file: "HEAD:docs/index.yaml"}}
keycloak:
  support: keycloak
  versions: {product: keycloak}
  images: [keycloak/keycloak]
  charts:
    - {name: keycloak, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^keycloak/(\d+\.\d+\.\d+)$'}}
knative:
  support: knative
  versions: {product: knative}
kops:
  support: kubernetes
  versions: {product: kubernetes}
kubeadm:
  support: kubernetes
  versions: {product: kubernetes}
kubermatic:
  support: kubernetes
kubernetes:
  support: kubernetes
  versions: {product: kubernetes}
kubevirt:
  versions: {tags: kubevirt/kubevirt}
  images: [kubevirt/virt-operator]
kyverno:
  support: kyverno
  versions: {product: kyverno}
  images: [kyverno/kyverno]
  charts:
    - {name: kyverno, repository: "https://kyverno.github.io/kyverno", versions: {index: kyverno/kyverno, file: "gh-pages:index.yaml", pattern: '^v?([1-9]\d*\.\d+\.\d+)$'}}
linkerd:
  # An image's tag starts with stable- or edge-, by the release, so none is listed.
  versions: {tags: linkerd/linkerd2, pattern: '^(?:stable|edge)-((?:2|[12]\d)\.\d+\.\d+)$'}
longhorn:
  support: longhorn
  versions: {product: longhorn}
  images: [longhornio/longhorn-manager]
  charts:
    - {name: longhorn, repository: "https://charts.longhorn.io", versions: {product: longhorn}}
mariadb:
  # Patches 0 and 1 are previews and release candidates.
  support: mariadb
  versions: {product: mariadb, pattern: '^(\d+\.\d+\.(?:[2-9]|\d\d+))$'}
  images: [mariadb]
  charts:
    - {name: mariadb, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^mariadb/(\d+\.\d+\.\d+)$'}}
    - {name: mariadb-galera, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^mariadb-galera/([1-9]\d*\.\d+\.\d+)$'}}
mariadb-operator:
  versions: {tags: mariadb-operator/mariadb-operator, pattern: '^(\d+\.\d+\.\d+)$'}
  images: [mariadb-operator/mariadb-operator]
  charts:
    - {name: mariadb-operator, repository: "https://helm.mariadb.com/mariadb-operator", versions: {index: mariadb-operator/mariadb-operator, file: "gh-pages:index.yaml"}}
mastodon:
  support: mastodon
  versions: {product: mastodon}
  images: [mastodon/mastodon, tootsuite/mastodon]
  charts:
    - {name: mastodon, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^mastodon/(\d+\.\d+\.\d+)$'}}
meilisearch:
  support: meilisearch
  versions: {product: meilisearch}
  images: [getmeili/meilisearch]
metrics-server:
  versions: {tags: kubernetes-sigs/metrics-server}
  images: [metrics-server/metrics-server]
  charts:
    - {name: metrics-server, repository: "https://kubernetes-sigs.github.io/metrics-server", versions: {index: kubernetes-sigs/metrics-server, file: "gh-pages:index.yaml"}}
    - {name: metrics-server, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^metrics-server/(\d+\.\d+\.\d+)$'}}
mongodb:
  # The other minors were for development or for Atlas.
  support: mongodb
  versions: {product: mongodb, pattern: '^([34]\.[0246]\.\d+|[5-9]\.0\.\d+|8\.[2-9]\.\d+)$'}
  images: [mongo]
  charts:
    - {name: mongodb, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^mongodb/(\d+\.\d+\.\d+)$'}}
    - {name: mongodb-sharded, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^mongodb-sharded/(\d+\.\d+\.\d+)$'}}
msk:
  support: amazon-msk
mysql:
  support: mysql
  versions: {product: mysql}
  images: [mysql]
  charts:
    - {name: mysql, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^mysql/(\d+\.\d+\.\d+)$'}}
nextcloud:
  support: nextcloud
  versions: {product: nextcloud}
  images: [nextcloud]
  charts:
    - {name: nextcloud, repository: "https://nextcloud.github.io/helm", versions: {index: nextcloud/helm, file: "gh-pages:index.yaml"}}
opensearch:
  support: opensearch
  versions: {product: opensearch}
  images: [opensearchproject/opensearch]
  charts:
    - {name: opensearch, repository: "https://opensearch-project.github.io/helm-charts", versions: {index: opensearch-project/helm-charts, file: "gh-pages:index.yaml"}}
    - {name: opensearch, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^opensearch/(\d+\.\d+\.\d+)$'}}
openshift:
  support: red-hat-openshift
percona-mongodb:
  support: mongodb
percona-mongodb-operator:
  versions: {tags: percona/percona-server-mongodb-operator}
postgres:
  support: postgresql
  versions: {product: postgresql, pattern: '^(9\.\d\.\d+|\d\d\.\d+)$'}
  images: [postgres]
  charts:
    - {name: postgresql, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^postgresql/((?:[89]|\d\d)\.\d+\.\d+)$'}}
    - {name: postgresql-ha, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^postgresql-ha/(\d+\.\d+\.\d+)$'}}
psmdb-operator:
  versions: {tags: percona/percona-server-mongodb-operator}
  images: [percona/percona-server-mongodb-operator]
  charts:
    - {name: psmdb-operator, repository: "https://percona.github.io/percona-helm-charts", versions: {index: percona/percona-helm-charts, file: "gh-pages:index.yaml", pattern: '^([1-9]\d*\.\d+\.\d+)$'}}
rabbitmq:
  support: rabbitmq
  versions: {product: rabbitmq}
  images: [rabbitmq]
  charts:
    - {name: rabbitmq, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^rabbitmq/(\d+\.\d+\.\d+)$'}}
rancher:
  # A series' later patches are tagged in public, but their images and charts may be only for Rancher Prime.
  support: rancher
  versions: {product: rancher, pattern: '^([2-9]\.\d+\.\d+)$'}
rancher-cluster:
  support: kubernetes
rds-mariadb:
  support: amazon-rds-mariadb
rds-mysql:
  support: amazon-rds-mysql
rds-postgres:
  support: amazon-rds-postgresql
redis:
  # Odd minors number the release candidates.
  support: redis
  versions: {product: redis, pattern: '^([3-9]\.\d*[02468]\.\d+)$'}
  images: [redis]
  charts:
    - {name: redis, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^redis/(\d+\.\d+\.\d+)$'}}
    - {name: redis-cluster, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^redis-cluster/(\d+\.\d+\.\d+)$'}}
rke1:
  support: kubernetes
rke2:
  support: kubernetes
  versions: {tags: rancher/rke2, pattern: '^v(\d+\.\d+\.\d+\+rke2r\d+)$'}
rook:
  versions: {tags: rook/rook}
  images: [rook/ceph]
  charts:
    - {name: rook-ceph, repository: "https://charts.rook.io/release", versions: {tags: rook/rook, pattern: '^v([1-9]\.\d+\.\d+)$'}}
rook-ceph:
  charts:
    - {name: rook-ceph-cluster, repository: "https://charts.rook.io/release", versions: {tags: rook/rook, pattern: '^v(1\.(?:[7-9]|\d\d)\.\d+)$'}}
scylladb:
  versions: {tags: scylladb/scylladb, pattern: '^scylla-(\d+\.\d+\.\d+)$'}
  images: [scylladb/scylla]
  charts:
    - {name: scylladb, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^scylladb/(\d+\.\d+\.\d+)$'}}
sentry:
  versions: {tags: getsentry/self-hosted}
  images: [getsentry/sentry]
  charts:
    - {name: sentry, repository: "https://sentry-kubernetes.github.io/charts", versions: {index: sentry-kubernetes/charts, file: "gh-pages:index.yaml", pattern: '^((?:2[4-9]|[3-9]\d)\.\d+\.\d+)$'}}
sonarqube:
  # The product's list comes from a forum's titles, and has gaps.
  support: sonarqube-server
  charts:
    - {name: sonarqube, repository: "https://SonarSource.github.io/helm-chart-sonarqube", versions: {index: SonarSource/helm-chart-sonarqube, file: "gh-pages:index.yaml", pattern: '^(\d{2,}\.\d+\.\d+(?:\+\d+)?)$'}}
    - {name: sonarqube-dce, repository: "https://SonarSource.github.io/helm-chart-sonarqube", versions: {index: SonarSource/helm-chart-sonarqube, file: "gh-pages:index.yaml", pattern: '^(\d{2,}\.\d+\.\d+(?:\+\d+)?)$'}}
sonarqube-community:
  # An image's tag also has a build number, which the preset does not read, so none is listed.
  support: sonarqube-community
  versions: {product: sonarqube-community, pattern: '^([2-9]\d\.\d+\.\d+)\.\d+$'}
  charts:
    - {name: sonarqube, repository: "https://SonarSource.github.io/helm-chart-sonarqube", versions: {index: SonarSource/helm-chart-sonarqube, file: "gh-pages:index.yaml", pattern: '^(\d{2,}\.\d+\.\d+(?:\+\d+)?)$'}}
    - {name: sonarqube, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^sonarqube/(\d+\.\d+\.\d+)$'}}
strimzi:
  versions: {tags: strimzi/strimzi-kafka-operator}
  images: [strimzi/operator]
  charts:
    - {name: strimzi-kafka-operator, repository: "https://strimzi.io/charts", versions: {tags: strimzi/strimzi-kafka-operator}}
strimzi-kafka:
  support: apache-kafka
talos:
  versions: {tags: siderolabs/talos}
  images: [siderolabs/installer]
talos-kubernetes:
  # Talos runs its own build of the kubelet, so a patch needs a tag there.
  support: kubernetes
  versions: {tags: siderolabs/kubelet}
  images: [siderolabs/kubelet]
temporal:
  versions: {tags: temporalio/temporal, pattern: '^v(\d+\.\d+\.\d+)$'}
  images: [temporalio/server]
valkey:
  support: valkey
  versions: {product: valkey}
  images: [valkey/valkey]
  charts:
    - {name: valkey, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^valkey/(\d+\.\d+\.\d+)$'}}
    - {name: valkey-cluster, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^valkey-cluster/(\d+\.\d+\.\d+)$'}}
vault:
  support: hashicorp-vault
  versions: {product: hashicorp-vault}
  images: [hashicorp/vault]
  charts:
    - {name: vault, repository: "https://helm.releases.hashicorp.com", versions: {tags: hashicorp/vault-helm}}
    - {name: vault, repository: "https://charts.bitnami.com/bitnami", versions: {tags: bitnami/charts, pattern: '^vault/(\d+\.\d+\.\d+)$'}}
vcluster:
  versions: {tags: loft-sh/vcluster}
  images: [loft-sh/vcluster-oss, loft-sh/vcluster-pro]
  charts:
    - {name: vcluster, repository: "https://charts.loft.sh", versions: {tags: loft-sh/vcluster}}
zalando-postgres:
  support: postgresql

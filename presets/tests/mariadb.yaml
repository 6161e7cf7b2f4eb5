apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: mariadb
spec:
  presets: [mariadb, mysql]
  cases:
    - name: many series at once
      image: {from: "mariadb:10.6", to: "mariadb:11.8"}
      expect: {matched: true}
    - name: a release candidate
      image: {from: "mariadb:11.8.8-noble", to: "mariadb:13.0.1-rc"}
      expect: {matched: true}
    - name: a patch back
      image: {from: "mariadb:11.4.5", to: "mariadb:11.4.4"}
      expect: {matched: true}
    - name: a series back
      image: {from: "mariadb:11.8", to: "mariadb:11.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a major back
      image: {from: "mariadb:11.4-ubi9", to: "mariadb:10.11-ubi9"}
      expect: {errors: [version-downgrade], matched: true}
    - name: minors are numbers
      image: {from: "mariadb:10.9", to: "mariadb:10.11"}
      expect: {matched: true}
    - name: a floating tag is pinned
      image: {from: "mariadb:11", to: "mariadb:11.8.8"}
      expect: {matched: true}
    - name: a pin is dropped
      image: {from: "mariadb:10.6.21", to: "mariadb:10"}
      expect: {matched: true}
    - name: a floating tag is pinned too low
      image: {from: "mariadb:11", to: "mariadb:11.4"}
      expect: {warnings: [version-downgrade], matched: true}
    - name: Bitnami's image
      image: {from: "bitnami/mariadb-galera:11.8.2-debian-12-r1", to: "bitnamilegacy/mariadb-galera:11.4.7-debian-12-r0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: the operator's image
      image: {from: "ghcr.io/mariadb-operator/mariadb-operator:25.10.0", to: "ghcr.io/mariadb-operator/mariadb-operator:25.8.0"}
      expect: {matched: false}
    - name: many charts at once
      chart: {name: mariadb, repository: "oci://registry-1.docker.io/bitnamicharts", from: "11.5.7", to: "22.0.0"}
      expect: {matched: true}
    - name: a chart back within 11.4
      chart: {name: mariadb, repository: "oci://registry-1.docker.io/bitnamicharts", from: "20.5.9", to: "19.1.2"}
      expect: {matched: true}
    - name: a chart back
      chart: {name: mariadb, repository: "oci://registry-1.docker.io/bitnamicharts", from: "21.0.0", to: "20.5.9"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a tag in the values wins
      chart:
        name: mariadb
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "21.0.0"
        to: "20.5.9"
        values: {image: {tag: "11.4.7"}}
      expect: {matched: true}
    - name: a chart with no volume
      chart:
        name: mariadb
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "21.0.0"
        to: "20.5.9"
        values: {primary: {persistence: {enabled: false}}}
      expect: {matched: false}
    - name: the Galera chart goes up
      chart: {name: mariadb-galera, repository: "oci://registry-1.docker.io/bitnamicharts", from: "14.2.6", to: "15.0.0"}
      expect: {matched: true}
    - name: the Galera chart goes back
      chart: {name: mariadb-galera, repository: "oci://registry-1.docker.io/bitnamicharts", from: "15.0.0", to: "14.2.6"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a MariaDB goes up
      old:
        apiVersion: k8s.mariadb.com/v1alpha1
        kind: MariaDB
        metadata: {name: a}
        spec: {image: "docker-registry1.mariadb.com/library/mariadb:10.11.8"}
      patch: {spec: {image: "docker-registry1.mariadb.com/library/mariadb:11.8.2"}}
      expect: {matched: true}
    - name: a MariaDB goes back
      old:
        apiVersion: k8s.mariadb.com/v1alpha1
        kind: MariaDB
        metadata: {name: a}
        spec: {image: "docker-registry1.mariadb.com/library/mariadb:11.8.2"}
      patch: {spec: {image: "docker-registry1.mariadb.com/library/mariadb:11.4.5"}}
      expect: {errors: [version-downgrade], matched: true}
    - name: data on a claim
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "mariadb:11.8", volumeMounts: [{name: data, mountPath: /var/lib/mysql}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec: {containers: [{name: db, image: "mariadb:11.4", volumeMounts: [{name: data, mountPath: /var/lib/mysql}]}]}
      expect: {errors: [version-downgrade], matched: true}
    - name: from MySQL 5.7
      image: {from: "mysql:5.7.44", to: "mariadb:10.11.8"}
      expect: {matched: true}
    - name: from MySQL 8
      image: {from: "mysql:8.0.39", to: "mariadb:11.4.3"}
      expect: {warnings: [version-unsupported], matched: true}
    - name: back from 13.0
      image: {from: "mariadb:13.0.2", to: "mariadb:12.3.2"}
      expect: {errors: [version-downgrade], matched: true}

apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: mysql
spec:
  presets: [mysql]
  cases:
    - name: the next long-term series
      image: {from: "mysql:8.0.40", to: "mysql:8.4.5"}
      expect: {matched: true}
    - name: from 5.7
      image: {from: "mysql:5.7.44", to: "mysql:8.0.40"}
      expect: {matched: true}
    - name: 5.7 is skipped
      image: {from: "mysql:5.6.51", to: "mysql:8.0.40"}
      expect: {errors: [version-skip], says: ["via 5.7"], matched: true}
    - name: 8.0 is skipped
      image: {from: "mysql:5.7.44", to: "mysql:8.4.5"}
      expect: {errors: [version-skip], says: ["via 8.0"], matched: true}
    - name: 8.4 is skipped
      image: {from: "mysql:8.0.46", to: "mysql:9.7.1"}
      expect: {errors: [version-skip], says: ["via 8.4"], matched: true}
    - name: 9.7 is skipped
      image: {from: "mysql:8.4.5", to: "mysql:26.7.0"}
      expect: {errors: [version-skip], says: ["via 9.7"], matched: true}
    - name: innovation releases are skipped
      image: {from: "mysql:8.4.11", to: "mysql:9.7-oraclelinux9"}
      expect: {matched: true}
    - name: between innovation releases
      image: {from: "mysql:9.1.0", to: "mysql:9.4.0"}
      expect: {matched: true}
    - name: between innovation releases, over a stop
      image: {from: "mysql:8.3.0", to: "mysql:9.0.1"}
      expect: {errors: [version-skip], says: ["via 8.4"], matched: true}
    - name: into calendar versions
      image: {from: "mysql:9.7.2", to: "mysql:26.10.0"}
      expect: {matched: true}
    - name: a floating tag
      image: {from: "mysql:8-oracle", to: "mysql:9"}
      expect: {matched: true}
    - name: a floating tag is pinned
      image: {from: "mysql:8", to: "mysql:8.4.11"}
      expect: {matched: true}
    - name: a floating tag is pinned too low
      image: {from: "mysql:8", to: "mysql:8.0.40"}
      expect: {warnings: [version-downgrade], matched: true}
    - name: a pin is dropped
      image: {from: "mysql:8.0.40", to: "mysql:8.0"}
      expect: {matched: true}
    - name: a long-term patch back
      image: {from: "mysql:8.4.5", to: "mysql:8.4.3"}
      expect: {matched: true}
    - name: a patch back in 5.7
      image: {from: "mysql:5.7.44", to: "mysql:5.7.40"}
      expect: {matched: true}
    - name: a patch back in 8.0
      image: {from: "mysql:8.0.40", to: "mysql:8.0.35"}
      expect: {matched: true}
    - name: a patch back to 8.0.34
      image: {from: "mysql:8.0.40", to: "mysql:8.0.34"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: a patch back below 8.0.34
      image: {from: "mysql:8.0.40", to: "mysql:8.0.33"}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: an innovation patch back
      image: {from: "mysql:9.0.1", to: "mysql:9.0.0"}
      expect: {errors: [version-patch-downgrade], matched: true}
    - name: a calendar patch back
      image: {from: "mysql:26.7.1", to: "mysql:26.7.0"}
      expect: {warnings: [version-patch-downgrade], matched: true}
    - name: an innovation release back
      image: {from: "mysql:9.4.0", to: "mysql:9.3.0"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a long-term series back
      image: {from: "mysql:8.4.5", to: "mysql:8.0.40"}
      expect: {errors: [version-downgrade], matched: true}
    - name: Bitnami's image
      image: {from: "bitnami/mysql:8.0.37-debian-12-r2", to: "bitnamilegacy/mysql:9.4.0-debian-12-r1"}
      expect: {errors: [version-skip], says: ["via 8.4"], matched: true}
    - name: Percona's image
      image: {from: "percona/percona-server:8.0.36-28", to: "percona/percona-server:8.4.10-10"}
      expect: {matched: true}
    - name: Oracle's image
      image:
        from: "container-registry.oracle.com/mysql/community-server:8.0.40"
        to: "container-registry.oracle.com/mysql/community-server:9.1.0"
      expect: {errors: [version-skip], says: ["via 8.4"], matched: true}
    - name: the router
      image: {from: "mysql/mysql-router:8.0.32", to: "mysql/mysql-router:8.0.20"}
      expect: {matched: false}
    - name: charts 9 and 10 share a series
      chart: {name: mysql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "9.23.0", to: "10.3.0"}
      expect: {matched: true}
    - name: chart 11 brings 8.4
      chart: {name: mysql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "10.3.0", to: "11.0.0"}
      expect: {matched: true}
    - name: chart 14 from 8.4
      chart: {name: mysql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "12.3.5", to: "14.0.3"}
      expect: {matched: true}
    - name: a chart skips 8.4
      chart: {name: mysql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "10.3.0", to: "13.0.0"}
      expect: {errors: [version-skip], says: ["via 8.4"], matched: true}
    - name: a chart back
      chart: {name: mysql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "14.0.3", to: "13.0.4"}
      expect: {errors: [version-downgrade], matched: true}
    - name: a chart back within 9.4
      chart: {name: mysql, repository: "oci://registry-1.docker.io/bitnamicharts", from: "14.0.3", to: "14.0.1"}
      expect: {matched: true}
    - name: a tag in the values wins
      chart:
        name: mysql
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "10.3.0"
        to: "13.0.0"
        values: {image: {tag: "8.0.37"}}
      expect: {matched: true}
    - name: a chart with no volume
      chart:
        name: mysql
        repository: "oci://registry-1.docker.io/bitnamicharts"
        from: "10.3.0"
        to: "13.0.0"
        values: {primary: {persistence: {enabled: false}}}
      expect: {matched: false}
    - name: an InnoDBCluster takes a step
      old: {apiVersion: mysql.oracle.com/v2, kind: InnoDBCluster, metadata: {name: a}, spec: {version: "8.0.40"}}
      patch: {spec: {version: "8.4.5"}}
      expect: {matched: true}
    - name: an InnoDBCluster skips
      old: {apiVersion: mysql.oracle.com/v2, kind: InnoDBCluster, metadata: {name: a}, spec: {version: "8.0.40"}}
      patch: {spec: {version: "9.1.0"}}
      expect: {errors: [version-skip], says: ["via 8.4"], matched: true}
    - name: data on a claim
      old:
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: a}
        spec:
          template:
            spec:
              containers: [{name: db, image: "mysql:8.0.40", volumeMounts: [{name: data, mountPath: /var/lib/mysql}]}]
              volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      patch:
        spec:
          template:
            spec: {containers: [{name: db, image: "mysql:9.1.0", volumeMounts: [{name: data, mountPath: /var/lib/mysql}]}]}
      expect: {errors: [version-skip], matched: true}
    - name: on the files of MariaDB
      image: {from: "mariadb:11.4.4", to: "mysql:8.4.3"}
      expect: {warnings: [version-unsupported], matched: true}

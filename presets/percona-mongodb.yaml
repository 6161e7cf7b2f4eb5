apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: percona-mongodb
spec:
  guards:
    percona-mongodb-operator: {mode: Warn}
  systems:
    - name: percona-mongodb
      title: Percona Server for MongoDB
      summary: Percona Server for MongoDB moves one major release at a time, up or down. 8.3 is optional between 8.0 and 9.0.
      sources:
        - https://github.com/percona/k8spsmdb-docs/blob/main/docs/update-major.md
        - https://docs.percona.com/percona-server-for-mongodb/9.0/install/upgrade-from-80.html
        - https://www.mongodb.com/docs/upcoming/release-notes/9.0-upgrade-from-8.0/
      checked: "2026-12-29"
      limits:
        - Upgrades that spec.upgradeOptions.apply starts are not checked.
        - The feature compatibility version, which each step depends on, is not checked.
        - A move to 9.0 warns, since the operator's support for it is not confirmed.
      releases: ["3.4", "3.6", "4.0", "4.2", "4.4", "5.0", "6.0", "7.0", "8.0", "8.3"]
      newest: "9.0"
      images:
        - repositories: [percona/percona-server-mongodb]
      resources:
        - resource: &resource
            {group: psmdb.percona.com, kind: PerconaServerMongoDB, plural: perconaservermongodbs, scope: Namespaced}
          image: spec.image
          running: status.mongoVersion
      upgrades:
        - {stops: &majors ["3.6", "4.0", "4.2", "4.4", "5.0", "6.0", "7.0", "8.0", "9.0"], strength: Documented}
      downgrades:
        - {stops: *majors, strength: Documented, way: "go back one major release at a time, or restore a backup"}
        - {never: true, strength: Recommended, way: make sure that the feature compatibility version is not above the target}
      data:
        paths: [/data/db]
      servers: [mongod]
      clients: [mongo, mongosh, mongodump, mongorestore, mongoexport, mongoimport]
    - name: percona-mongodb-operator
      title: Percona MongoDB crVersion
      summary: The operator moves one minor at a time. A crVersion may lag behind it and then catch up, so a skip only warns.
      sources:
        - https://github.com/percona/k8spsmdb-docs/blob/main/docs/update-operator.md
      checked: "2026-12-29"
      limits:
        - The crVersion is not compared with the version of the operator that runs.
      newest: "1.24"
      resources:
        - resource: *resource
          version: spec.crVersion
      upgrades:
        - {maxMinors: 1, strength: Documented}
      downgrades:
        - {maxMinors: 1, strength: Documented}
        - {never: true, strength: Unconfirmed, way: check that the operator that runs still supports this crVersion}

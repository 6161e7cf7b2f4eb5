apiVersion: skewgate.dev/v1alpha1
kind: TestSuite
metadata:
  name: redhat-postgres
spec:
  presets: [redhat-postgres]
  cases:
    - name: another tag, and another base, of the same major
      image: {from: "registry.redhat.io/rhel8/postgresql-15:1-50", to: "quay.io/sclorg/postgresql-15-c9s:latest"}
      expect: {matched: true}
    - name: the next image, with no switch
      image: {from: "registry.redhat.io/rhel9/postgresql-13:1", to: "registry.redhat.io/rhel9/postgresql-15:1"}
      expect: {matched: true, errors: [version-skip], says: [POSTGRESQL_UPGRADE=copy]}
    - name: an earlier image
      image: {from: "quay.io/fedora/postgresql-16", to: "quay.io/fedora/postgresql-15"}
      expect: {matched: true, errors: [version-downgrade]}
    - name: the next image, with the switch
      old: &thirteen {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {template: {spec: {containers: [{name: db, image: "registry.redhat.io/rhel9/postgresql-13:1",
        volumeMounts: [{name: d, mountPath: /var/lib/pgsql/data}]}], volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]}}}}
      new: {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {template: {spec: {containers: [{name: db, image: "registry.redhat.io/rhel9/postgresql-15:1",
        env: [{name: POSTGRESQL_UPGRADE, value: copy}], volumeMounts: [{name: d, mountPath: /var/lib/pgsql/data}]}], volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]}}}}
      expect: {matched: true}
    - name: the switch does not pass over an image
      old: *thirteen
      new: {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {template: {spec: {containers: [{name: db, image: "registry.redhat.io/rhel9/postgresql-16:1",
        env: [{name: POSTGRESQL_UPGRADE, value: copy}], volumeMounts: [{name: d, mountPath: /var/lib/pgsql/data}]}], volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]}}}}
      expect: {matched: true, errors: [version-skip]}

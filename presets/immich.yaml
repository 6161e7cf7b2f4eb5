apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: immich
spec:
  systems:
    - name: immich
      title: Immich
      summary: Immich 1.137 and later need one earlier start in 1.132 to 1.136. Going back is unsupported, even by a patch.
      sources:
        - https://github.com/immich-app/immich/blob/main/docs/src/pages/errors.md
        - https://github.com/immich-app/immich/blob/main/docs/docs/install/upgrading.md
        - https://github.com/immich-app/immich-charts
      checked: "2026-12-29"
      newest: "3.4"
      images:
        - repositories: [immich-app/immich-server, altran1502/immich-server]
      charts:
        - names: [immich]
          repositories: [truecharts]
          tags: [image.tag]
          hasOwnNumbers: true
        # The chart's default tag lags far behind and is meant to be replaced, so the table holds too little to deny by.
        - names: [immich]
          repositories: [immich]
          tags: [server.controllers.main.containers.main.image.tag, controllers.main.containers.main.image.tag, image.tag]
          versions: {"0.11.1": "2.6"}
          known: ">=0.11.1, <0.12.1"
      upgrades:
        - {to: ">=1.137", needs: ">=1.132", strength: Enforced, way: start v1.132.3 once first}
        - {from: "<1.132", to: "1.136", never: true, strength: Recommended, way: start v1.132.3 once first}
        - {to: ">=1.133", needs: ">=1.107.2", strength: Unconfirmed, way: "start v1.107.2 once first, and then v1.132.3"}
      downgrades:
        - {never: true, strength: Documented, way: restore a database backup}
      limits:
        - Whether the database has moved from pgvecto.rs to VectorChord is not checked.
        - The chart is judged by the tag in its values, not by its own version.
        - The machine learning image is not read.

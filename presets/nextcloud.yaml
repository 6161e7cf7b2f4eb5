apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: nextcloud
spec:
  systems:
    - name: nextcloud
      title: Nextcloud
      summary: Nextcloud moves one major at a time, and refuses to start on the data of a later version, patches included.
      sources:
        - https://github.com/nextcloud/docker/blob/master/docker-entrypoint.sh
        - https://github.com/nextcloud/helm/blob/main/charts/nextcloud/Chart.yaml
      checked: "2026-12-29"
      releases: [
        "13.0", "14.0", "15.0", "16.0", "17.0", "18.0", "19.0", "20.0", "21.0", "22.0", "22.1", "22.2", "23.0", "24.0", "25.0",
        "26.0", "27.0", "27.1", "28.0", "29.0", "30.0", "31.0", "32.0", "33.0", "34.0", "35.0"]
      images:
        - repositories: [nextcloud]
      charts:
        - names: [nextcloud]
          repositories: [nextcloud]
          tags: [image.tag]
          versions: {
            "2.2.0": "19.0", "2.7.0": "20.0", "2.8.0": "21.0", "2.10.0": "22.2", "2.13.0": "23.0", "3.0.0": "24.0",
            "3.3.0": "25.0", "3.5.7": "26.0", "3.5.14": "27.0", "4.3.2": "27.1", "4.5.9": "28.0", "4.6.7": "29.0",
            "6.0.0": "30.0", "7.0.0": "31.0", "8.1.0": "32.0", "9.0.0": "33.0", "9.2.0": "34.0"}
          # 3.5.4 to 3.5.6 went to Nextcloud 26 and back. Even a patch of the chart may bring a new major.
          known: ">=2.2.0, <3.5.4 || >=3.5.7, <9.2.5"
      upgrades:
        - {maxMajors: 1, strength: Enforced}
      downgrades:
        - {never: true, strength: Enforced, way: restore the files and the database from a backup}
      data:
        mayBeExternal: true
        paths: [/var/www/html]
      servers: [apache2-foreground, php-fpm]
      clients: [cron.sh]
      limits:
        - Tags such as stable and production name no version, and are not compared.
        - A chart version gives the series alone, so an earlier patch that comes with an earlier chart is not seen.
        - Whether the installed apps support the new major is not checked.

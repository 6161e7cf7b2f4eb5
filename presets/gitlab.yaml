apiVersion: skewgate.dev/v1alpha1
kind: GatePolicy
metadata:
  name: gitlab
spec:
  systems:
    - name: gitlab
      title: GitLab
      summary: >-
        GitLab has required stops, which from 17.5 are every x.2, x.5, x.8 and x.11. Going back takes a backup of the database.
      sources:
        - https://docs.gitlab.com/update/upgrade_paths/
        - https://github.com/gitlabhq/gitlabhq/blob/master/config/upgrade_path.yml
        - https://github.com/gitlabhq/omnibus-gitlab/blob/master/files/gitlab-ctl-commands/lib/gitlab_ctl/upgrade_check.rb
        - https://github.com/gitlabhq/gitlabhq/blob/master/doc/update/package/downgrade.md
        - https://docs.gitlab.com/charts/installation/version_mappings.html
      checked: "2026-12-29"
      releases: [
        "11.0", "11.1", "11.2", "11.3", "11.4", "11.5", "11.6", "11.7", "11.8", "11.9", "11.10", "11.11", "12.0", "12.1",
        "12.2", "12.3", "12.4", "12.5", "12.6", "12.7", "12.8", "12.9", "12.10", "13.0", "13.1", "13.2", "13.3", "13.4", "13.5",
        "13.6", "13.7", "13.8", "13.9", "13.10", "13.11", "13.12", "14.0", "14.1", "14.2", "14.3", "14.4", "14.5", "14.6",
        "14.7", "14.8", "14.9", "14.10", "15.0", "15.1", "15.2", "15.3", "15.4", "15.5", "15.6", "15.7", "15.8", "15.9",
        "15.10", "15.11", "16.0", "16.1", "16.2", "16.3", "16.4", "16.5", "16.6", "16.7", "16.8", "16.9", "16.10", "16.11",
        "17.0", "17.1", "17.2", "17.3", "17.4", "17.5", "17.6", "17.7", "17.8", "17.9", "17.10", "17.11", "18.0", "18.1",
        "18.2", "18.3", "18.4", "18.5", "18.6", "18.7", "18.8", "18.9", "18.10", "18.11", "19.0", "19.1", "19.2", "19.3",
        "19.4", "19.5", "19.6"]
      images:
        - repositories:
            - gitlab/gitlab-ce
            - gitlab/gitlab-ee
            - gitlab-org/build/cng/gitlab-webservice-ce
            - gitlab-org/build/cng/gitlab-webservice-ee
      charts:
        - names: [gitlab]
          repositories: [gitlab]
          tags: [global.gitlabVersion]
          addMajors: 9
          known: ">=4.0.0, <11.0.0"
      upgrades:
        - {from: ">=17.5", stopMinors: [2, 5, 8, 11], strength: Enforced, way: let background migrations finish at each stop}
        - from: "<17.5"
          stops: ["13.12", "14.0", "14.10", "15.0", "15.11", "16.3", "16.7", "16.11", "17.3", "17.5"]
          strength: Enforced
          way: let background migrations finish at each stop
        - from: "<15.4"
          stops: ["11.11", "12.0", "12.1", "12.10", "13.0", "13.1", "13.8", "14.3", "14.9", "15.4"]
          strength: Documented
          way: let background migrations finish at each stop
        - from: "<17.1"
          stops: ["15.1", "16.0", "16.1", "16.2", "17.1"]
          strength: Advice
          way: check in the upgrade notes whether this instance needs the conditional stop
      downgrades:
        - {maxMinors: 0, strength: Documented, way: restore a database backup of that exact version}
        - {never: true, strength: Recommended, way: restore a database backup of that exact version}
      limits:
        - Whether background migrations have finished, and whether a stop is at its last patch, is not checked.
        - 15.1, 16.0, 16.1, 16.2 and 17.1 are stops for some instances only, so passing one gives a note.
        - The operator's GitLab resource is not read.

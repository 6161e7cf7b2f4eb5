// What Renovate should propose under the preset. It follows from the rules in presets/, not from what the preset prints.

export interface Package {
  /** For `skewgate path`, if the catalogue has it. */
  system?: string;
  /** In the made-up registry. A chart's is its repository and then its name. */
  path: string;
  offered: string[];
  /** The system's version, where a chart has numbers of its own. */
  toSystem?: (version: string) => string;
}

export interface Case {
  name: string;
  form: "HelmRelease" | "OCIRepository" | "Application" | "Deployment";
  package: Package;
  current: string;
  proposed: string[];
  /** Proposed too, but held for approval on the dashboard. */
  waiting?: string[];
  /** The preset should change nothing here. Every other case has to fail without it. */
  isUncapped?: true;
}

const longhorn: Package = {
  system: "longhorn",
  path: "longhorn/longhorn",
  offered: ["1.7.1", "1.7.3", "1.8.0", "1.8.2", "1.9.2", "1.11.2", "1.12.0", "1.12.1", "1.13.0", "1.13.1", "2.0.0", "2.0.1", "2.1.0"],
};
const certManager: Package = {
  system: "cert-manager",
  path: "jetstack/cert-manager",
  offered: ["v1.16.0", "v1.16.5", "v1.17.4", "v1.18.2", "v1.19.1"],
};
const strimzi: Package = {
  system: "strimzi",
  path: "strimzi/strimzi-kafka-operator",
  offered: ["0.38.0", "0.39.0", "0.45.1", "0.46.0", "0.49.1", "0.51.0", "1.0.1", "1.1.0"],
};
const elasticsearch: Package = {
  system: "elasticsearch",
  path: "elasticsearch/elasticsearch",
  offered: ["7.10.0", "7.10.2", "7.17.9", "8.0.1", "8.18.2", "8.19.1", "9.0.4", "9.1.0"],
};
const cockroach: Package = {
  system: "cockroachdb-server",
  path: "cockroachdb/cockroach",
  offered: ["v24.1.5", "v24.1.9", "v24.3.4", "v25.1.2", "v25.2.3", "v25.4.1"],
};
const nextcloud: Package = {
  system: "nextcloud",
  path: "nextcloud",
  offered: ["28.0.1-apache", "28.0.14-apache", "29.0.9-apache", "29.0.10", "29.0.11-fpm", "30.0.2-apache"],
};
const gitlab: Package = {
  system: "gitlab",
  path: "gitlab/gitlab",
  offered: ["8.5.1", "8.5.5", "8.6.2", "8.8.7", "8.9.1", "8.11.4", "9.0.2", "9.2.6", "9.3.1"],
  toSystem: (version) => version.replace(/^\d+/, (major) => String(Number(major) + 9)),
};
const postgres: Package = { system: "postgres", path: "postgres", offered: ["16.2", "16.6", "17.2"] };
const postgresChart: Package = {
  system: "postgres",
  path: "bitnami/postgresql",
  offered: ["15.5.0", "15.5.38", "16.4.5"],
  toSystem: (version) => (version.startsWith("15.") ? "16.0" : "17.0"),
};
const podinfo: Package = { path: "podinfo/podinfo", offered: ["5.0.0", "5.1.0", "5.2.1", "6.0.0", "7.1.0"] };

type Row = [name: string, form: Case["form"], from: Package, current: string, proposed: string[], rest?: Partial<Case>];

const rows: Row[] = [
  ["one-minor", "HelmRelease", longhorn, "1.7.1", ["1.7.3", "1.8.2"]],
  ["one-minor-argo", "Application", longhorn, "1.7.1", ["1.7.3", "1.8.2"]],
  ["one-minor-v", "HelmRelease", certManager, "v1.16.0", ["v1.16.5", "v1.17.4"]],
  ["one-minor-oci", "OCIRepository", certManager, "v1.16.0", ["v1.16.5", "v1.17.4"]],
  ["one-minor-range", "HelmRelease", longhorn, "1.7.x", ["1.8.x"]],
  ["major-too-early", "HelmRelease", longhorn, "1.11.2", ["1.12.1"]],
  ["major-from-newest", "HelmRelease", longhorn, "1.13.0", ["1.13.1", "2.0.1"]],
  ["major-from-zero", "HelmRelease", strimzi, "0.51.0", ["1.1.0"], { isUncapped: true }],
  ["stop-kraft", "HelmRelease", strimzi, "0.38.0", ["0.45.1"]],
  ["stop-v1", "HelmRelease", strimzi, "0.45.1", ["0.51.0"]],
  ["stop-range", "HelmRelease", strimzi, "0.38.x", ["0.45.x"]],
  ["stop-7-17", "Deployment", elasticsearch, "7.10.0", ["7.10.2", "7.17.9"]],
  ["stop-8-19", "Deployment", elasticsearch, "7.17.9", ["8.19.1"]],
  ["gap", "Deployment", cockroach, "v24.1.5", ["v24.1.9", "v24.3.4"]],
  ["gap-innovation", "Deployment", cockroach, "v24.3.4", ["v25.2.3"]],
  ["suffix", "Deployment", nextcloud, "28.0.1-apache", ["28.0.14-apache", "29.0.9-apache"]],
  ["own-numbers", "HelmRelease", gitlab, "8.5.1", ["8.5.5", "8.8.7"]],
  ["own-numbers-major", "HelmRelease", gitlab, "8.11.4", ["9.2.6"]],
  ["approval", "Deployment", postgres, "16.2", ["16.6"], { waiting: ["17.2"] }],
  ["approval-chart", "HelmRelease", postgresChart, "15.5.0", ["15.5.38"], { waiting: ["16.4.5"] }],
  ["unrelated", "HelmRelease", podinfo, "5.0.0", ["5.2.1", "7.1.0"], { isUncapped: true }],
];

export const cases: Case[] = rows.map(([name, form, from, current, proposed, rest]) => ({
  name,
  form,
  package: from,
  current,
  proposed,
  ...rest,
}));

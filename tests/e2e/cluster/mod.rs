//! Against a real kube-apiserver and etcd, driven by real kubectl and Helm.

mod admission;
mod app;
mod argo_cd;
mod audit;
mod conditions;
mod deployments;
mod doctor;
mod install;
mod kubectl;
mod lookups;
mod outages;
mod parity;
mod pins;
mod placement;
mod placement_beside_others;
mod placement_of_other_kinds;
mod policies;
mod proxies;
mod records;
mod registration;
mod rollouts;
mod rotation;
mod senders;
pub mod shutdown;
mod topology;
mod what_runs;

//! Against a real kube-apiserver and etcd, driven by real kubectl and Helm.

mod admission;
mod audit;
mod deployments;
mod kubectl;
mod lookups;
mod parity;
mod policies;
mod shutdown;
mod topology;

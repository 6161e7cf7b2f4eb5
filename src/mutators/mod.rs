//! The kinds of object that skewgate patches.

pub mod deployments;

//! The arithmetic behind every verdict. No Kubernetes objects, no I/O and no clock.

pub mod apportion;
pub mod image;
pub mod ladder;
pub mod quantity;
pub mod range;
pub mod search;
pub mod share;
pub mod skew;
pub mod split;
pub mod version;

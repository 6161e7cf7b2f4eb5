//! What the metrics of the server and of placement share.

use prometheus::core::Collector;
use prometheus::{Registry, Result};

pub fn register<M: Collector + Clone + 'static>(registry: &Registry, metric: Result<M>) -> Result<M> {
    let metric = metric?;
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}

//! What a repository or a cluster can do next: the next step of each version, and the route of one system to a goal.

pub mod charts;
pub mod edit;
pub mod fix;
mod guarded;
pub mod itinerary;
pub mod review;
pub mod rollouts;
pub mod status;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod trial;

use crate::build::{Environment, FoundBy};
use crate::judge::{Judge, Pair};

/// The API server of each environment whose version a flag, a policy or a cluster gives.
fn api_servers(judge: &Judge<'_>) -> Vec<Pair> {
    let server = |(index, environment): (usize, &Environment)| {
        let origin = match environment.found_by {
            FoundBy::Cluster => "the API server",
            FoundBy::Destination => return None,
            _ if judge.surroundings.api_servers.is_empty() => "spec.environments",
            _ => "--control-plane",
        };
        judge.side.api_server(index, judge.surroundings.api_servers_of(Some(environment)), origin).map(Pair::unchanged)
    };
    judge.side.build.environments.iter().enumerate().filter_map(server).collect()
}

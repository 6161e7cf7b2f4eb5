//! How far a kubelet may be from the API servers.
//!
//! Source: <https://kubernetes.io/releases/version-skew-policy/>

use super::version::Series;

/// The first kubelet that may lag by three minors; earlier ones may lag by two.
const FIRST_WITH_LONG_LAG: Series = Series::new(1, 25);

/// The series that a cluster's API servers run. They differ during an upgrade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Servers {
    pub oldest: Series,
    pub newest: Series,
}

impl Servers {
    pub fn at(series: Series) -> Self {
        Self { oldest: series, newest: series }
    }

    pub fn including(self, series: Series) -> Self {
        Self { oldest: self.oldest.min(series), newest: self.newest.max(series) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Violation {
    /// Above `limit`, the newest series allowed.
    TooNew { limit: Series },
    /// Below `limit`, the oldest series allowed.
    TooOld { limit: Series },
}

/// The oldest kubelet that may talk to this API server.
pub fn oldest_kubelet(server: Series) -> Series {
    if server.minus(3) >= FIRST_WITH_LONG_LAG { server.minus(3) } else { server.minus(2) }
}

pub fn check(kubelet: Series, servers: Servers) -> Result<(), Violation> {
    let floor = oldest_kubelet(servers.newest);
    if kubelet > servers.oldest {
        Err(Violation::TooNew { limit: servers.oldest })
    } else if kubelet < floor {
        Err(Violation::TooOld { limit: floor })
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_official_policy() {
        let minor = |minor| Series::new(1, minor);
        let too_old = |limit| Err(Violation::TooOld { limit: minor(limit) });
        let too_new = |limit| Err(Violation::TooNew { limit: minor(limit) });
        for (oldest, newest, kubelet, verdict) in [
            (26, 26, 24, Ok(())),
            (26, 26, 23, too_old(24)),
            (27, 27, 25, Ok(())),
            (27, 27, 24, too_old(25)),
            (28, 28, 25, Ok(())),
            (28, 28, 24, too_old(25)),
            (33, 33, 33, Ok(())),
            (33, 33, 30, Ok(())),
            (33, 33, 29, too_old(30)),
            (33, 33, 34, too_new(33)),
            (32, 33, 33, too_new(32)),
            (32, 33, 30, Ok(())),
            (32, 33, 29, too_old(30)),
            (1, 1, 0, Ok(())),
        ] {
            let servers = Servers::at(minor(newest)).including(minor(oldest));
            assert_eq!(check(minor(kubelet), servers), verdict, "1.{kubelet} on {servers:?}");
        }
    }
}

//! Which release series may follow which, and the shortest way from one to another.

use super::version::Series;

/// A longer route comes from a mistyped version, and nobody would follow it.
const MAX_STEPS: usize = 100;

pub trait Ladder {
    /// The furthest series that one upgrade reaches from `from` without passing `goal`, which is
    /// higher. `None` if no upgrade leads towards it.
    fn reach(&self, from: Series, goal: Series) -> Option<Series>;

    /// Whether one upgrade goes from `from` to `to`. Staying in a series always does.
    fn allows(&self, from: Series, to: Series) -> bool {
        from == to || (from < to && self.reach(from, to) == Some(to))
    }

    /// The fewest upgrades from `from` to `to`, as the series that each ends in.
    fn route(&self, from: Series, to: Series) -> Option<Vec<Series>> {
        let mut steps = Vec::new();
        let mut at = from;
        while at < to && steps.len() < MAX_STEPS {
            at = self.reach(at, to)?;
            steps.push(at);
        }
        (at == to).then_some(steps)
    }
}

/// One minor at a time within a major, as for kube-apiserver and etcd.
pub struct EveryMinor;

impl Ladder for EveryMinor {
    fn reach(&self, from: Series, goal: Series) -> Option<Series> {
        (from.major == goal.major).then(|| from.plus(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_through_every_minor() {
        let minor = |minor| Series::new(1, minor);
        assert_eq!(EveryMinor.route(minor(30), minor(33)), Some(vec![minor(31), minor(32), minor(33)]));
        assert_eq!(EveryMinor.route(minor(30), minor(30)), Some(vec![]));
        assert_eq!(EveryMinor.route(minor(30), minor(29)), None);
        assert_eq!(EveryMinor.route(minor(30), Series::new(2, 0)), None);
        assert_eq!(EveryMinor.route(minor(30), minor(u32::MAX)), None);
    }
}

//! Divides any total among shares, and never refuses one.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use itertools::izip;

use super::Share;

/// A weight of this is the whole. Percentages, and fractions up to sixteenths, divide it exactly.
const WHOLE: u128 = (720_720 * 100) << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
pub enum Rounding {
    /// Each share on its own: down, or with a `+` up.
    #[default]
    AsWritten,
    /// Sainte-Laguë's method, under which no group shrinks when the total grows.
    Even,
}

/// What each share gets, and last the remainder. Where they ask for more than there is, the earlier ones come first.
pub fn apportion(shares: &[Share], rounding: Rounding, total: u64) -> Vec<u64> {
    let mut left = total;
    let take = |share: &Share| {
        let taken = if rounding == Rounding::Even && share.is_proportional() { 0 } else { share.of(total).min(left) };
        left -= taken;
        taken
    };
    let counts = Vec::from_iter(shares.iter().map(take));
    match rounding {
        Rounding::AsWritten => counts.into_iter().chain([left]).collect(),
        Rounding::Even => counts.into_iter().chain([0]).zip(evenly(shares, left)).map(|(a, b)| a + b).collect(),
    }
}

/// A rounding under which no group shrinks when the total grows. Two shares that are rounded on their own can both
/// grow at once, and then take from the remainder.
pub fn steady(shares: &[Share], rounding: Rounding) -> Rounding {
    if shares.iter().filter(|share| share.is_proportional()).count() > 1 { Rounding::Even } else { rounding }
}

/// How the proportional shares together compare with the whole.
pub fn against_whole(shares: &[Share]) -> Ordering {
    let sum: u128 = shares.iter().map(|share| weight(*share)).sum();
    // Each weight may have been rounded down.
    if sum <= WHOLE && WHOLE - sum < shares.len() as u128 { Ordering::Equal } else { sum.cmp(&WHOLE) }
}

fn weight(share: Share) -> u128 {
    match share {
        Share::Count(_) => 0,
        Share::Percent { percent, .. } => WHOLE * u128::from(percent) / 100,
        Share::Fraction { parts, of } => WHOLE * u128::from(parts) / u128::from(of.get()),
    }
}

/// Each seat goes to the group with the most weight for each odd number of seats.
fn evenly(shares: &[Share], total: u64) -> Vec<u64> {
    let asked: u128 = shares.iter().map(|share| weight(*share)).sum();
    let weights = Vec::from_iter(shares.iter().map(|share| weight(*share)).chain([WHOLE.saturating_sub(asked)]));
    // No group ends below its part of this, so only the last few seats are given one by one.
    let certain = u128::from(total.saturating_sub(weights.len() as u64));
    let mut seats =
        Vec::from_iter(weights.iter().map(|weight| u64::try_from(certain * weight / asked.max(WHOLE)).unwrap_or(0)));
    let claim = |index: usize, weight: u128, seats: u64| ((weight << 64) / (2 * u128::from(seats) + 1), Reverse(index));
    let mut claims: BinaryHeap<_> =
        izip!(0.., &weights, &seats).map(|(index, it, seats)| claim(index, *it, *seats)).collect();
    for _ in seats.iter().sum()..total {
        let Some((_, Reverse(index))) = claims.pop() else { break };
        if let Some((seats, weight)) = seats.get_mut(index).zip(weights.get(index)) {
            *seats += 1;
            claims.push(claim(index, *weight, *seats));
        }
    }
    seats
}

/// For groups of these sizes, the group of each pod in turn. Any number of them from the start are as near to their
/// shares as these pods allow.
pub fn order(shares: &[Share], rounding: Rounding, sizes: Vec<u64>) -> impl Iterator<Item = usize> {
    let (mut taken, seats) = (vec![0; sizes.len()], sizes.iter().sum());
    let next = move |total| {
        let wanted = apportion(shares, rounding, total);
        let open = izip!(0.., &mut taken, &sizes, wanted).filter(|(_, taken, size, _)| **taken < **size);
        let (group, taken, ..) = open.min_by_key(|(_, taken, _, wanted)| i128::from(**taken) - i128::from(*wanted))?;
        *taken += 1;
        Some(group)
    };
    (1..=seats).filter_map(next)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Rounding::*;
    use super::*;
    use crate::testing::{seeded, share_text};

    fn shares<S: AsRef<str>>(texts: &[S]) -> Vec<Share> {
        texts.iter().map(|text| text.as_ref().parse().unwrap()).collect()
    }

    #[test]
    fn divides_each_total() {
        for (texts, rounding, total, expected) in [
            (&["34%", "33%", "33%"][..], Even, 6, &[2, 2, 2, 0][..]),
            (&["34%", "33%", "33%"], AsWritten, 6, &[2, 1, 1, 2]),
            (&["1/3", "1/3", "1/3"], Even, 2_147_483_647, &[715_827_883, 715_827_882, 715_827_882, 0]),
            (&["30%"], Even, 5, &[2, 3]),
            (&["2", "50%"], Even, 8, &[2, 3, 3]),
            (&["3", "50%+"], AsWritten, 4, &[3, 1, 0]),
            (&["3", "3"], Even, 4, &[3, 1, 0]),
            (&[], Even, 4, &[4]),
        ] {
            assert_eq!(apportion(&shares(texts), rounding, total), expected, "{texts:?} of {total}");
        }
    }

    #[test]
    fn knows_a_whole_though_no_weight_is_exact() {
        let verdicts =
            [&["1/17", "16/17"][..], &["50%", "49%", "7"], &["2/3", "34%"]].map(|it| against_whole(&shares(it)));
        assert_eq!(verdicts, [Ordering::Equal, Ordering::Less, Ordering::Greater]);
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn one_more_pod_steadily_goes_to_one_group_and_moves_no_other(texts in prop::collection::vec(share_text(), 0..5), total in 0..200u64, is_even: bool) {
            let rounding = steady(&shares(&texts), if is_even { Even } else { AsWritten });
            let [before, after] = [total, total + 1].map(|total| apportion(&shares(&texts), rounding, total));
            prop_assert_eq!(after.iter().sum::<u64>(), total + 1);
            prop_assert!(before.iter().zip(&after).all(|(before, after)| before <= after));
        }

        #[test]
        fn scaling_down_in_order_keeps_the_split(texts in prop::collection::vec(share_text(), 1..4), total in 0..60u64, is_even: bool) {
            let (shares, rounding) = (shares(&texts), if is_even { Even } else { AsWritten });
            let order = Vec::from_iter(order(&shares, rounding, apportion(&shares, rounding, total)));
            prop_assert_eq!(order.len() as u64, total);
            for smaller in (0..total).filter(|_| is_even || shares.len() == 1) {
                let count = |group| order[..smaller as usize].iter().filter(|own| **own == group).count() as u64;
                prop_assert_eq!(Vec::from_iter((0..=shares.len()).map(count)), apportion(&shares, rounding, smaller));
            }
        }
    }
}

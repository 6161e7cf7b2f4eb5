//! Kubernetes quantities (`500m`, `1.5Gi`, `1e3`) as exact numbers.

use std::fmt;

const NANO_DIGITS: i32 = 9;
const NANOS_PER_UNIT: u128 = 1_000_000_000;
const NANOS_PER_MILLI: u128 = 1_000_000;

/// A quantity of zero or more, in the billionths that the API server keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity {
    nanos: u128,
}

impl Quantity {
    /// `None` for bad syntax, a negative amount, or one beyond about 10^29.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('+').unwrap_or(text);
        let number_end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let (number, suffix) = text.split_at(number_end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let (power_of_1024, power_of_10) = scale(suffix)?;

        let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
        let digits = digits.checked_mul(1024u128.pow(power_of_1024))?;
        let shift = (NANO_DIGITS + power_of_10).checked_sub(i32::try_from(fraction.len()).ok()?)?;
        let factor = 10u128.checked_pow(shift.unsigned_abs())?;
        let nanos = if shift < 0 { digits.div_ceil(factor) } else { digits.checked_mul(factor)? };
        // The API server caps binary amounts at the largest 64-bit integer.
        let cap = if power_of_1024 > 0 { i64::MAX as u128 * NANOS_PER_UNIT } else { u128::MAX };
        Some(Self { nanos: nanos.min(cap) })
    }

    /// As the API server stores requests and limits.
    pub fn rounded_up_to_millis(self) -> Self {
        Self { nanos: self.nanos.checked_next_multiple_of(NANOS_PER_MILLI).unwrap_or(self.nanos) }
    }
}

fn scale(suffix: &str) -> Option<(u32, i32)> {
    const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    if let Some((_, power)) = BINARY.into_iter().zip(1..).find(|(name, _)| *name == suffix) {
        return Some((power, 0));
    }
    if let Some((_, power)) = DECIMAL.into_iter().zip(-3..).find(|(name, _)| *name == suffix) {
        return Some((0, power * 3));
    }
    let exponent: i8 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some((0, exponent.into()))
}

/// Plain decimal with no suffix and no trailing zeros. The hash labels depend on this form.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.nanos / NANOS_PER_UNIT;
        match self.nanos % NANOS_PER_UNIT {
            0 => write!(f, "{whole}"),
            nanos => write!(f, "{whole}.{}", format!("{nanos:09}").trim_end_matches('0')),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_binary_amounts_are_capped() {
        let exact = |text| Quantity::parse(text).unwrap().to_string();
        assert_eq!([exact("100Ei"), exact("100E")], [i64::MAX.to_string(), format!("1{}", "0".repeat(20))]);
    }

    #[test]
    fn writes_equal_amounts_alike() {
        for (spellings, exact) in [
            (&["0.5", "500m", ".5", "+5e-1", "500000u"][..], "0.5"),
            (&["2", "2000m", "2.", "2.000"], "2"),
            (&["1024Mi", "1Gi", "1073741824"], "1073741824"),
            (&["1.5Gi", "1536Mi"], "1610612736"),
            (&["1000M", "1G", "1e9", "1E9"], "1000000000"),
            (&["1E"], "1000000000000000000"),
            (&["8Ei", "9223372036854775807"], "9223372036854775807"),
            (&["0.1n", "1n"], "0.000000001"),
            (&["0", "0Mi"], "0"),
        ] {
            for text in spellings {
                assert_eq!(Quantity::parse(text).unwrap().to_string(), exact, "{text}");
            }
        }
    }

    #[test]
    fn rounds_up_to_millis() {
        let rounded = |text| Quantity::parse(text).unwrap().rounded_up_to_millis().to_string();
        assert_eq!([rounded("0.0001"), rounded("1m"), rounded("1001u")], ["0.001", "0.001", "0.002"]);
    }

    #[test]
    fn refuses_what_is_no_amount() {
        for text in ["", "Mi", "1K", "1mi", "1.2.3", "-1", "1e", "1e99", "1 Gi"] {
            assert_eq!(Quantity::parse(text), None, "{text:?}");
        }
    }
}

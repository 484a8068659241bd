//! Keys that order siblings, so that placing one object never renumbers the others.

use std::{fmt, str::FromStr};

use compact_str::CompactString;

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BASE: i64 = 62;
const MAX_WHOLE_DIGITS: usize = 10;

/// A base-62 number that sorts as text: a letter that gives the sign and length of the whole part, the
/// whole part, then a fraction. `a0` is zero, `b00` is 62, `Zz` is −1, and `a0V` lies between `a0` and `a1`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct OrderKey(CompactString);

impl Default for OrderKey {
    fn default() -> Self {
        OrderKey(CompactString::const_new("a0"))
    }
}

impl OrderKey {
    /// A key after `before` and before `after`, or `None` if there is none.
    pub fn between(before: Option<&OrderKey>, after: Option<&OrderKey>) -> Option<OrderKey> {
        let key = match (before.map(Self::parts), after.map(Self::parts)) {
            (None, None) => Self::default(),
            (Some((whole, _)), None) => Self::new(whole + 1, &[]),
            (None, Some((whole, _))) => Self::new(whole - 1, &[]),
            (Some((low, _)), Some((high, _))) if high - low > 1 => Self::new(low + 1, &[]),
            (Some((low, low_fraction)), Some((high, high_fraction))) => {
                Self::new(low, &fraction_between(&low_fraction, (low == high).then_some(&high_fraction)))
            }
        };
        let fits = before.is_none_or(|before| *before < key) && after.is_none_or(|after| key < *after);
        (fits && key.as_str().parse::<OrderKey>().is_ok()).then_some(key)
    }

    /// `count` ascending keys between the two, kept short by halving the gap rather than walking it.
    pub fn spread(
        before: Option<&OrderKey>,
        after: Option<&OrderKey>,
        count: usize,
    ) -> Option<Vec<OrderKey>> {
        let mut keys: Vec<OrderKey> = Vec::with_capacity(count);
        match (before, after) {
            _ if count == 0 => {}
            (_, None) => {
                for _ in 0..count {
                    keys.push(Self::between(keys.last().or(before), None)?);
                }
            }
            (None, _) => {
                for _ in 0..count {
                    keys.push(Self::between(None, keys.last().or(after))?);
                }
                keys.reverse();
            }
            _ => {
                let middle = Self::between(before, after)?;
                let later = Self::spread(Some(&middle), after, count - 1 - count / 2)?;
                keys.extend(Self::spread(before, Some(&middle), count / 2)?);
                keys.push(middle);
                keys.extend(later);
            }
        }
        Some(keys)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn new(whole: i64, fraction: &[u8]) -> OrderKey {
        let magnitude = if whole < 0 { -whole - 1 } else { whole };
        let length = (1..MAX_WHOLE_DIGITS as u32)
            .take_while(|&length| shorter_wholes(length + 1) <= magnitude)
            .count() as u32
            + 1;
        let magnitude = magnitude - shorter_wholes(length);
        let head = if whole < 0 { b'Z' + 1 - length as u8 } else { b'a' - 1 + length as u8 };
        let digits = (0..length).rev().map(|place| {
            let digit = magnitude / BASE.pow(place) % BASE;
            (if whole < 0 { BASE - 1 - digit } else { digit }) as u8
        });
        let tail = digits.chain(fraction.iter().copied()).map(|digit| DIGITS[usize::from(digit)]);
        OrderKey(std::iter::once(head).chain(tail).map(char::from).collect())
    }

    fn parts(&self) -> (i64, Vec<u8>) {
        let (head, tail) = (self.0.as_bytes()[0], &self.0.as_bytes()[1..]);
        let mut digits = tail.iter().map(|&byte| DIGITS.partition_point(|&digit| digit < byte) as u8);
        let length = whole_digits(head);
        let whole = digits.by_ref().take(length).fold(0, |sum, digit| sum * BASE + i64::from(digit));
        let skipped = shorter_wholes(length as u32);
        (
            if head < b'a' { whole - BASE.pow(length as u32) - skipped } else { whole + skipped },
            digits.collect(),
        )
    }
}

/// How many whole parts of one sign have fewer digits. Each length counts on from there, so that leading zeros
/// never give a number a second spelling that sorts elsewhere.
fn shorter_wholes(length: u32) -> i64 {
    (1..length).map(|shorter| BASE.pow(shorter)).sum()
}

fn whole_digits(head: u8) -> usize {
    match head {
        b'a'..=b'z' => usize::from(head - b'a') + 1,
        b'A'..=b'Z' => usize::from(b'Z' - head) + 1,
        _ => usize::MAX,
    }
}

/// Digits of a fraction above `low` and below `high`, which is 1 when absent.
fn fraction_between(low: &[u8], mut high: Option<&[u8]>) -> Vec<u8> {
    let mut digits = Vec::new();
    loop {
        let place = digits.len();
        let floor = low.get(place).copied().unwrap_or(0);
        let ceiling = high.and_then(|high| high.get(place).copied()).unwrap_or(BASE as u8);
        if ceiling > floor + 1 {
            digits.push((floor + ceiling) / 2);
            return digits;
        }
        if ceiling != floor {
            high = None;
        }
        digits.push(floor);
    }
}

#[derive(Debug, thiserror::Error)]
#[error("\"{0}\" is not an order key: write one such as \"a0\", \"a1\" or \"a0V\", or leave it out")]
pub struct BadOrderKey(String);

impl FromStr for OrderKey {
    type Err = BadOrderKey;

    fn from_str(text: &str) -> Result<Self, BadOrderKey> {
        let length = text.bytes().next().map_or(usize::MAX, whole_digits);
        let valid = length <= MAX_WHOLE_DIGITS
            && text.len() > length
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if valid { Ok(OrderKey(text.into())) } else { Err(BadOrderKey(text.to_owned())) }
    }
}

impl fmt::Display for OrderKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

//! The three ways to name an object: by id, by chain of ids, and by slot.

use std::{fmt, num::NonZeroU32, str::FromStr};

use compact_str::CompactString;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::{SmallVec, smallvec};

const COUNTER_BITS: u32 = 24;
const COUNTER_MASK: u64 = (1 << COUNTER_BITS) - 1;

/// An object's permanent identity, written as a base-36 prefix and a counter: `k3x9q2a-17`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u64);

impl ObjectId {
    /// The id that the prefab's object `source` has inside this instance. Part of the file format.
    ///
    /// Scrambled ids are composed as affine maps modulo 2³². That is associative, so the contents of a
    /// nested instance keep their ids when the outer one is unpacked, and it is not commutative.
    pub fn part(self, source: ObjectId) -> ObjectId {
        let as_map = |id: ObjectId| {
            let bits = scramble(id.0 ^ NEUTRAL, SCRAMBLE);
            ((bits >> 32) as u32 | 1, bits as u32)
        };
        let ((outer_gain, outer_shift), (inner_gain, inner_shift)) = (as_map(self), as_map(source));
        let gain = outer_gain.wrapping_mul(inner_gain);
        let shift = outer_gain.wrapping_mul(inner_shift).wrapping_add(outer_shift);
        ObjectId(scramble(u64::from(gain) << 32 | u64::from(shift), UNSCRAMBLE) ^ NEUTRAL)
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// Every 64 bits are a valid id.
    pub const fn from_bits(bits: u64) -> ObjectId {
        ObjectId(bits)
    }

    pub(crate) fn text(self) -> CompactString {
        let mut digits = SmallVec::<[u8; 8]>::new();
        let mut prefix = self.0 >> COUNTER_BITS;
        while prefix > 0 || digits.is_empty() {
            digits.push(b"0123456789abcdefghijklmnopqrstuvwxyz"[(prefix % 36) as usize]);
            prefix /= 36;
        }
        let mut text: CompactString = digits.iter().rev().map(|&digit| char::from(digit)).collect();
        if self.0 & COUNTER_MASK != 0 {
            text.push('-');
            text.push_str(itoa::Buffer::new().format(self.0 & COUNTER_MASK));
        }
        text
    }
}

/// The id whose map changes nothing. It must be one that nobody would write, which `0` is not.
const NEUTRAL: u64 = 0x9e37_79b9_7f4a_7c15;
const SCRAMBLE: [u64; 2] = [0xff51_afd7_ed55_8ccd, 0xc4ce_b9fe_1a85_ec53];
/// The inverses of [`SCRAMBLE`] modulo 2⁶⁴, in reverse order.
const UNSCRAMBLE: [u64; 2] = [0x9cb4_b2f8_1293_37db, 0x4f74_430c_22a5_4005];

fn scramble(bits: u64, multipliers: [u64; 2]) -> u64 {
    let fold = |bits: u64| bits ^ (bits >> 33);
    fold(multipliers.iter().fold(bits, |bits, &multiplier| fold(bits).wrapping_mul(multiplier)))
}

#[derive(Debug, thiserror::Error)]
#[error(
    "\"{0}\" is not an object id: write up to 7 lower-case letters or digits, then optionally - and a number"
)]
pub struct BadId(String);

impl FromStr for ObjectId {
    type Err = BadId;

    /// Accepts only the spelling that is written, so two spellings never name one object.
    fn from_str(text: &str) -> Result<Self, BadId> {
        let number = |digits: &str, radix: u32, bits: u32| {
            let plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase());
            let padded = digits.len() > 1 && digits.starts_with('0');
            u64::from_str_radix(digits, radix).ok().filter(|value| plain && !padded && value >> bits == 0)
        };
        let (prefix, counter) = match text.split_once('-') {
            Some((prefix, counter)) => (prefix, number(counter, 10, COUNTER_BITS).filter(|&count| count > 0)),
            None => (text, Some(0)),
        };
        match (number(prefix, 36, 64 - COUNTER_BITS), counter) {
            (Some(prefix), Some(counter)) => Ok(ObjectId(prefix << COUNTER_BITS | counter)),
            _ => Err(BadId(text.to_owned())),
        }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text())
    }
}

/// Draws ids under one random prefix, so that objects added on different branches sort apart in the file.
#[derive(Clone)]
pub(crate) struct IdSource(u64);

impl IdSource {
    pub fn random() -> Self {
        IdSource(fastrand::u64(36u64.pow(6)..36u64.pow(7)) << COUNTER_BITS)
    }

    pub fn next(&mut self) -> ObjectId {
        if self.0 & COUNTER_MASK == COUNTER_MASK {
            *self = Self::random();
        }
        self.0 += 1;
        ObjectId(self.0)
    }
}

/// An id, or for an object inside prefab instances the chain of ids that leads to it: `instance/source`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectPath(SmallVec<[ObjectId; 2]>);

impl ObjectPath {
    /// The id of the object at the end of the chain.
    pub fn id(&self) -> ObjectId {
        self.0[1..].iter().fold(self.0[0], |outer, &source| outer.part(source))
    }

    /// The object itself, or the outermost instance that holds it.
    pub fn first(&self) -> ObjectId {
        self.0[0]
    }

    pub fn is_chain(&self) -> bool {
        self.0.len() > 1
    }

    /// The same object, seen from outside `instance`.
    pub fn inside(mut self, instance: ObjectId) -> Self {
        self.0.insert(0, instance);
        self
    }

    /// The same chain, starting at another object.
    pub fn with_first(mut self, first: ObjectId) -> Self {
        self.0[0] = first;
        self
    }

    /// The chain without its first link, if any is left.
    pub fn rest(&self) -> Option<ObjectPath> {
        self.is_chain().then(|| ObjectPath(self.0[1..].into()))
    }
}

impl From<ObjectId> for ObjectPath {
    fn from(id: ObjectId) -> Self {
        ObjectPath(smallvec![id])
    }
}

impl FromStr for ObjectPath {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        text.split('/').map(str::parse).collect::<Result<_, _>>().map(ObjectPath)
    }
}

impl fmt::Display for ObjectPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[0].fmt(formatter)?;
        self.0[1..].iter().try_for_each(|id| write!(formatter, "/{id}"))
    }
}

macro_rules! written_as_text {
    ($($name:ty),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                CompactString::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

written_as_text!(ObjectId, ObjectPath, crate::OrderKey);

/// An object's slot in one scene and its snapshots. It goes stale when the object is deleted, even if the
/// deletion is undone; keep an [`ObjectId`] to outlive that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
}

impl Handle {
    /// The slot number, for arrays kept beside the scene. Below [`Scene::slot_count`](crate::Scene::slot_count).
    pub fn index(self) -> usize {
        self.index as usize
    }
}

//! Plain values in the encoding that `diorama.h` gives.

use diorama_scene::ObjectId;
use glam::Vec3;

use crate::{Data, data::MAX_DEPTH};

impl Data {
    pub fn encode(&self, out: &mut Vec<u8>) {
        let mut put = |tag: u8, bytes: &[u8]| {
            out.push(tag);
            out.extend_from_slice(bytes);
        };
        let size = |size: usize| (size as u32).to_le_bytes();
        match self {
            Data::Nil => put(0, &[]),
            Data::Bool(flag) => put(1 + u8::from(*flag), &[]),
            Data::Number(number) => put(3, &number.to_le_bytes()),
            Data::Text(text) => {
                put(4, &size(text.len()));
                out.extend(text.as_bytes());
            }
            Data::Vector(vector) => put(5, vector.to_array().map(f32::to_le_bytes).as_flattened()),
            Data::Object(id) => put(6, &id.bits().to_le_bytes()),
            Data::Component(id, name) => {
                put(7, &id.bits().to_le_bytes());
                out.extend(size(name.len()));
                out.extend(name.as_bytes());
            }
            Data::List(items) => {
                put(8, &size(items.len()));
                items.iter().for_each(|item| item.encode(out));
            }
            Data::Table(members) => {
                put(9, &size(members.len()));
                members.iter().flat_map(|(key, value)| [key, value]).for_each(|part| part.encode(out));
            }
        }
    }

    pub fn encoded(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes);
        bytes
    }

    /// No bytes are nil.
    pub fn decode(mut bytes: &[u8]) -> Result<Data, String> {
        let data = if bytes.is_empty() { Some(Data::Nil) } else { read(&mut bytes, 0) };
        data.filter(|_| bytes.is_empty())
            .ok_or_else(|| format!("a value is malformed, or nested more than {MAX_DEPTH} deep"))
    }
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

fn read(rest: &mut &[u8], depth: usize) -> Option<Data> {
    let size = |rest: &mut &[u8]| take(rest).map(|bytes| u32::from_le_bytes(bytes) as usize);
    let float = |rest: &mut &[u8]| take(rest).map(f32::from_le_bytes);
    let id = |rest: &mut &[u8]| take(rest).map(|bytes| ObjectId::from_bits(u64::from_le_bytes(bytes)));
    let text = |rest: &mut &[u8]| {
        let size = size(rest)?;
        Some(String::from_utf8_lossy(rest.split_off(..size)?).into_owned())
    };
    let inner = |rest: &mut &[u8]| read(rest, Some(depth + 1).filter(|&it| it <= MAX_DEPTH)?);
    Some(match take(rest)? {
        [0] => Data::Nil,
        [tag @ (1 | 2)] => Data::Bool(tag == 2),
        [3] => Data::Number(f64::from_le_bytes(take(rest)?)),
        [4] => Data::Text(text(rest)?),
        [5] => Data::Vector(Vec3::new(float(rest)?, float(rest)?, float(rest)?)),
        [6] => Data::Object(id(rest)?),
        [7] => Data::Component(id(rest)?, text(rest)?),
        [8] => Data::List((0..size(rest)?).map(|_| inner(rest)).collect::<Option<_>>()?),
        [9] => Data::Table((0..size(rest)?).map(|_| inner(rest).zip(inner(rest))).collect::<Option<_>>()?),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_and_damaged_ones_are_refused() {
        let id = ObjectId::from_bits(77);
        let parts = [Data::Nil, Data::Bool(true), Data::Vector(Vec3::X), Data::Component(id, "Light".into())];
        let data =
            Data::table([("é", Data::List(parts.into())), ("n", Data::Number(0.1)), ("o", Data::Object(id))]);
        let bytes = data.encoded();
        assert_eq!(Data::decode(&bytes), Ok(data));
        assert!((1..bytes.len()).all(|end| Data::decode(&bytes[..end]).is_err()));
        assert!(Data::decode(&[8, 255, 255, 255, 255]).is_err());
        assert!(Data::decode(&[[8, 1, 0, 0, 0].repeat(10_000), vec![0]].concat()).is_err());
    }
}

//! Values that may be written in more than one way.

use std::fmt;
use std::marker::PhantomData;

use glam::{Quat, Vec3};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use super::keys::LayerKeys;
use crate::scene::Color;
use crate::space::{Pose, quat};

enum Written<T> {
    Number(f32),
    Text(String),
    List(Vec<T>),
}

/// Reads a number, a text or a list. The text is what an error asks for instead.
struct Any<T>(&'static str, PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Any<T> {
    type Value = Written<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Written<T>, E> {
        Ok(Written::Number(number as f32))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Written<T>, E> {
        Ok(Written::Number(number as f32))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Written<T>, E> {
        Ok(Written::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Written<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Written::List)
    }
}

/// Reads whatever is written, and refuses it as not being `what` if `make` gives nothing.
fn read<'de, D: Deserializer<'de>, T: Deserialize<'de>, V>(
    from: D,
    (what, wanted): (&str, &'static str),
    make: impl FnOnce(Written<T>) -> Option<Result<V, D::Error>>,
) -> Result<V, D::Error> {
    make(from.deserialize_any(Any(wanted, PhantomData))?)
        .unwrap_or_else(|| Err(Error::custom(format!("this is not {what}; give {wanted}"))))
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rotation(pub(crate) Quat);

impl<'de> Deserialize<'de> for Rotation {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read(
            from,
            (
                "a rotation",
                "three angles in degrees, or a quaternion [x, y, z, w]",
            ),
            |written| {
                let Written::<f32>::List(numbers) = written else {
                    return None;
                };
                let rotation = match numbers[..] {
                    [x, y, z] if Vec3::new(x, y, z).is_finite() => {
                        Pose::IDENTITY.turned([x, y, z]).rotation
                    }
                    [x, y, z, w] => quat::try_normalize([x, y, z, w])?,
                    _ => return None,
                };
                Some(Ok(Self(rotation)))
            },
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scale(pub(super) Vec3);

impl<'de> Deserialize<'de> for Scale {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read(
            from,
            ("a scale", "a number above zero, or three of them"),
            |written| {
                let scale = match written {
                    Written::Number(all) => Vec3::splat(all),
                    Written::List(each) => Vec3::from_array(each.try_into().ok()?),
                    Written::Text(_) => return None,
                };
                (scale.is_finite() && scale.min_element() > 0.0).then_some(Ok(Self(scale)))
            },
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint(pub(crate) Color);

impl<'de> Deserialize<'de> for Paint {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read(
            from,
            (
                "a colour",
                "\"#rrggbb\", a name such as \"orange\", or three numbers from 0 to 1",
            ),
            |written| match written {
                Written::<f32>::Text(text) => Some(
                    text.parse()
                        .map(Self)
                        .map_err(|bad| Error::custom(format!("{}; {}", bad.cause, bad.fix))),
                ),
                Written::List(parts) if parts.iter().all(|part| (0.0..=1.0).contains(part)) => {
                    Some(Ok(Self(Color(
                        *parts.first_chunk().filter(|_| parts.len() <= 4)?,
                    ))))
                }
                _ => None,
            },
        )
    }
}

pub(super) enum Layers {
    Preset(String),
    Listed(Vec<LayerKeys>),
}

impl<'de> Deserialize<'de> for Layers {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        read(
            from,
            (
                "a list of layers",
                "a list of layers, or the name of one under [layers]",
            ),
            |written| match written {
                Written::Text(name) => Some(Ok(Self::Preset(name))),
                Written::List(layers) => Some(Ok(Self::Listed(layers))),
                Written::Number(_) => None,
            },
        )
    }
}

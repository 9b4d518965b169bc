//! Values that may be written in more than one form, such as a colour as a name or as three numbers.

use std::fmt;
use std::marker::PhantomData;

use glam::{Quat, Vec3};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::keys::{LayerKeys, TargetKeys};
use crate::formats::document::ARRAY_OR_TABLE;
use crate::scene::Color;
use crate::space::{Pose, quat};

/// A rotation, written as Euler angles in degrees about X, Y and Z, or as a quaternion.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rotation(pub(crate) Quat);

impl<'de> Deserialize<'de> for Rotation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: Expected = Expected {
            name: "a rotation",
            forms: "three angles in degrees, or a quaternion [x, y, z, w]",
        };
        let RawValue::<f32>::Array(numbers) = EXPECTED.read(deserializer)? else {
            return Err(EXPECTED.error());
        };
        let rotation = match numbers[..] {
            [x, y, z] if Vec3::new(x, y, z).is_finite() => {
                Some(Pose::IDENTITY.turned([x, y, z]).rotation)
            }
            [x, y, z, w] => quat::try_normalize([x, y, z, w]),
            _ => None,
        };
        rotation.map(Self).ok_or_else(|| EXPECTED.error())
    }
}

/// A positive scale, written as one factor for all axes or as one for each.
#[derive(Clone, Copy)]
pub(super) struct Scale(pub(super) Vec3);

impl<'de> Deserialize<'de> for Scale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: Expected = Expected {
            name: "a scale",
            forms: "a number above zero, or three of them",
        };
        let scale = match EXPECTED.read(deserializer)? {
            RawValue::Number(factor) => Vec3::splat(factor),
            RawValue::Array(factors) if factors.len() == 3 => Vec3::from_slice(&factors),
            _ => return Err(EXPECTED.error()),
        };
        if scale.is_finite() && scale.min_element() > 0.0 {
            Ok(Self(scale))
        } else {
            Err(EXPECTED.error())
        }
    }
}

/// A colour, written as `"#rrggbb"`, as a name, or as RGB components. A fourth component is ignored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint(pub(crate) Color);

impl<'de> Deserialize<'de> for Paint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: Expected = Expected {
            name: "a colour",
            forms: "\"#rrggbb\", a name such as \"orange\", or three numbers from 0 to 1",
        };
        let is_in_range = |component: &f32| (0.0..=1.0).contains(component);
        match EXPECTED.read(deserializer)? {
            RawValue::String(text) => text
                .parse::<Color>()
                .map(Self)
                .map_err(|invalid| Error::custom(format!("{}; {}", invalid.cause, invalid.fix))),
            RawValue::Array(components) if components.iter().all(is_in_range) => {
                match components[..] {
                    [r, g, b] | [r, g, b, _] => Ok(Self(Color([r, g, b]))),
                    _ => Err(EXPECTED.error()),
                }
            }
            _ => Err(EXPECTED.error()),
        }
    }
}

/// The layers of a source, written inline or as the name of a preset under `[layers]`.
pub(super) enum Layers {
    Preset(String),
    Inline(Vec<LayerKeys>),
}

impl<'de> Deserialize<'de> for Layers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const EXPECTED: Expected = Expected {
            name: "a list of layers",
            forms: "a list of layers, or the name of one under [layers]",
        };
        match EXPECTED.read(deserializer)? {
            RawValue::String(name) => Ok(Self::Preset(name)),
            RawValue::Array(layers) => Ok(Self::Inline(layers)),
            RawValue::Number(_) => Err(EXPECTED.error()),
        }
    }
}

/// A pad's target, written as a point in the world or as the keys of a placement.
pub(super) enum PadTarget {
    Point(Vec3),
    Placed(TargetKeys),
}

impl<'de> Deserialize<'de> for PadTarget {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const KEYS: &[&str] = &["position", "rotation", "motion", "parent"];
        deserializer.deserialize_struct(ARRAY_OR_TABLE, KEYS, PadTargetVisitor)
    }
}

struct PadTargetVisitor;

impl<'de> Visitor<'de> for PadTargetVisitor {
    type Value = PadTarget;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a point [x, y, z], or a table with a `position` and a `parent`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<PadTarget, A::Error> {
        let numbers = Vec::<f32>::deserialize(SeqAccessDeserializer::new(items))?;
        match numbers[..] {
            [x, y, z] => Ok(PadTarget::Point(Vec3::new(x, y, z))),
            _ => Err(Error::invalid_length(numbers.len(), &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<PadTarget, A::Error> {
        TargetKeys::deserialize(MapAccessDeserializer::new(keys)).map(PadTarget::Placed)
    }
}

/// The words with which an error describes the value that a key expects.
#[derive(Clone, Copy)]
struct Expected {
    /// What the value is, such as "a rotation".
    name: &'static str,
    /// The forms in which the value may be written.
    forms: &'static str,
}

impl Expected {
    /// Reads a number, a string or an array of `T`. Any other value is an error that lists the valid forms.
    fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<RawValue<T>, D::Error> {
        deserializer.deserialize_any(RawValueVisitor {
            expected: self,
            item_type: PhantomData,
        })
    }

    /// Creates the error for a value that has none of the valid forms.
    fn error<E: Error>(self) -> E {
        E::custom(format!("this is not {}; give {}", self.name, self.forms))
    }
}

/// A value as it is written, before it is interpreted.
enum RawValue<T> {
    Number(f32),
    String(String),
    Array(Vec<T>),
}

struct RawValueVisitor<T> {
    expected: Expected,
    item_type: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for RawValueVisitor<T> {
    type Value = RawValue<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected.forms)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(RawValue::Number(number as f32))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(RawValue::Number(number as f32))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(RawValue::String(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(RawValue::Array)
    }
}

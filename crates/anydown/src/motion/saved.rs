//! The stored form of a [`Character`], and how serde reads each version of it.
//!
//! | format | in JSON and other text | in postcard and other bytes |
//! | --- | --- | --- |
//! | 1 | the fields | the fields, in order |
//! | 2 | `"format": 2`, and the fields | `ANYDCHAR`, the version as an `f32`, and the fields |
//!
//! Format 1 begins with a position. The mark of later formats is the same size, and reads as a
//! position that no character has. So the first three numbers tell the formats apart, even in the
//! middle of a game's own saved data.
//!
//! To change a field of `Character`, or of any type in it: copy the present layout to a struct for
//! its format, convert from that, and raise [`FORMAT`].

use std::fmt;

use glam::Vec3;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, SeqDeserializer};
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::hover::Hull;
use super::skater::Vert;
use super::{Character, Ground, Powers, Stance, Timers};

/// The version that is written.
const FORMAT: u32 = 2;
/// As a position, this lies 200 million kilometres out.
const MARK: [f32; 2] = [f32::from_le_bytes(*b"ANYD"), f32::from_le_bytes(*b"CHAR")];

/// The version of a stored character.
struct Format(u32);

impl Format {
    /// Format 1 does not say which it is.
    fn unstated() -> Self {
        Self(1)
    }

    /// The version that `first` states, if it is a mark and not a position.
    fn of_mark(first: Vec3) -> Option<u32> {
        ([first.x, first.y] == MARK).then_some(first.z as u32)
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            return self.0.serialize(to);
        }
        Vec3::new(MARK[0], MARK[1], self.0 as f32).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let format = if from.is_human_readable() {
            u32::deserialize(from)?
        } else {
            Self::of_mark(Vec3::deserialize(from)?)
                .ok_or_else(|| Error::custom("`format` is not a version"))?
        };
        if !(1..=FORMAT).contains(&format) {
            return Err(Error::custom(format!(
                "the character is in format {format}; use a newer anydown"
            )));
        }
        Ok(Self(format))
    }
}

/// Declares `Stored`, which has a format and then these fields of a character.
macro_rules! stored {
    ($($field:ident: $kind:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Character")]
        struct Stored {
            #[serde(default = "Format::unstated")]
            format: Format,
            $($field: $kind,)*
        }

        const FIELDS: &[&str] = &["format", $(stringify!($field)),*];

        impl From<Character> for Stored {
            fn from(Character { $($field),* }: Character) -> Self {
                Self { format: Format(FORMAT), $($field),* }
            }
        }

        impl From<Stored> for Character {
            fn from(Stored { format: _, $($field),* }: Stored) -> Self {
                Self { $($field),* }
            }
        }
    };
}

stored! {
    position: Vec3,
    velocity: Vec3,
    up: Vec3,
    facing: Vec3,
    gravity: Vec3,
    stance: Stance,
    health: f32,
    ground: Option<Ground>,
    ground_velocity: Vec3,
    powers: Powers,
    timers: Timers,
    gravity_up: Vec3,
    coyote: f32,
    jump_wanted: f32,
    rising: bool,
    steering_gain: f32,
    placed: bool,
    lift: f32,
    vert: Option<Vert>,
    transferred: bool,
    hull: Option<Hull>,
}

impl Serialize for Character {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Stored::from(*self).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Character {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct("Character", FIELDS, AnyFormat)
            .map(Self::from)
    }
}

struct AnyFormat;

impl<'de> Visitor<'de> for AnyFormat {
    type Value = Stored;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a character")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Stored, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rest: A) -> Result<Stored, A::Error> {
        let first: Vec3 = rest
            .next_element()?
            .ok_or_else(|| Error::invalid_length(0, &self))?;
        let fields = match Format::of_mark(first) {
            Some(format) => Resumed {
                format: Some(format),
                position: None,
                rest,
            },
            None => Resumed {
                format: Some(Format::unstated().0),
                position: Some(first),
                rest,
            },
        };
        Stored::deserialize(SeqAccessDeserializer::new(fields))
    }
}

/// A sequence of fields whose start has been read already, and is given out again.
struct Resumed<A> {
    format: Option<u32>,
    position: Option<Vec3>,
    rest: A,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Resumed<A> {
    type Error = A::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, A::Error> {
        if let Some(format) = self.format.take() {
            return seed.deserialize(format.into_deserializer()).map(Some);
        }
        if let Some(position) = self.position.take() {
            return seed
                .deserialize(SeqDeserializer::new(position.to_array().into_iter()))
                .map(Some);
        }
        self.rest.next_element_seed(seed)
    }
}

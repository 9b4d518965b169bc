//! The stored form of a [`Character`], and how serde reads each version of it.
//!
//! | format | in JSON and other text | in postcard and other bytes |
//! | --- | --- | --- |
//! | 1 | the fields | the fields, in order |
//! | 2 | `"format": 2`, and the fields | `ANYDCHAR`, the version as an `f32`, and the fields |
//!
//! Format 1 begins with a position. The header of later formats has the same size, and reads as a
//! position that no character can have. The first three numbers therefore identify the format, even
//! in the middle of a game's own saved data.
//!
//! Format 2 adds fields at the end, and a character in format 1 gets their defaults. To change a
//! type in a released format, such as `Ground` or the state of a built-in move: copy its layout to
//! a struct for that format, convert from that, and raise [`FORMAT`].

use std::fmt;

use glam::Vec3;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, SeqDeserializer};
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::frame::FrameMemory;
use super::hover::HullState;
use super::memory::ContactMemory;
use super::skater::VertAir;
use super::triggers::TriggerMemory;
use super::{Character, FrameVelocity, Ground, Moves, Powers, Stance, Timers, Wall};
use crate::collision::Groups;
use crate::space::FrameId;

/// The format version that is written.
const FORMAT: u32 = 2;
/// The magic number that begins the header. As a position, it is 200 million kilometres away.
const MAGIC: [f32; 2] = [f32::from_le_bytes(*b"ANYD"), f32::from_le_bytes(*b"CHAR")];

/// The format version of a stored character.
struct Format(u32);

impl Format {
    /// Returns format 1, which does not store its version.
    fn unstated() -> Self {
        Self(1)
    }

    /// Returns the version in `first`, if that is a header and not a position.
    fn from_header(first: Vec3) -> Option<u32> {
        ([first.x, first.y] == MAGIC).then_some(first.z as u32)
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        Vec3::new(MAGIC[0], MAGIC[1], self.0 as f32).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let format = if deserializer.is_human_readable() {
            u32::deserialize(deserializer)?
        } else {
            Self::from_header(Vec3::deserialize(deserializer)?)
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

/// Declares `Stored`, which holds a format version and then every field of a character. Each line
/// gives the stored key, the field and its type. The keys and their order are part of the format.
///
/// A field that is left out here is a compile error.
macro_rules! stored {
    (
        format_1 { $($key:literal => $field:ident: $field_type:ty,)* }
        format_2 { $($new_key:literal => $new_field:ident: $new_type:ty,)* }
    ) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Character")]
        struct Stored {
            #[serde(default = "Format::unstated")]
            format: Format,
            $(#[serde(rename = $key)] $field: $field_type,)*
            $(#[serde(rename = $new_key, default)] $new_field: $new_type,)*
        }

        const FIELDS: &[&str] = &["format", $($key,)* $($new_key),*];
        const FORMAT_1_FIELD_COUNT: usize = [$($key),*].len();

        impl From<Character> for Stored {
            fn from(Character { $($field,)* $($new_field),* }: Character) -> Self {
                Self { format: Format(FORMAT), $($field,)* $($new_field),* }
            }
        }

        impl From<Stored> for Character {
            fn from(Stored { format: _, $($field,)* $($new_field),* }: Stored) -> Self {
                Self { $($field,)* $($new_field),* }
            }
        }
    };
}

stored! {
    format_1 {
        "position" => position: Vec3,
        "velocity" => velocity: Vec3,
        "up" => up: Vec3,
        "facing" => facing: Vec3,
        "gravity" => gravity: Vec3,
        "stance" => stance: Stance,
        "health" => health: f32,
        "ground" => ground: Option<Ground>,
        "ground_velocity" => ground_velocity: Vec3,
        "powers" => powers: Powers,
        "timers" => timers: Timers,
        "gravity_up" => gravity_up: Vec3,
        "coyote" => coyote_timer: f32,
        "jump_wanted" => jump_buffer_timer: f32,
        "rising" => can_cut_jump: bool,
        "steering_gain" => steering_gain: f32,
        "placed" => is_placed: bool,
        "lift" => lift_speed: f32,
        "vert" => vert: Option<VertAir>,
        "transferred" => has_transferred: bool,
        "hull" => hull: Option<HullState>,
    }
    format_2 {
        "ignores" => ignores: Groups,
        "wall" => wall: Option<Wall>,
        "moves" => moves: Moves,
        "push_velocity" => push_velocity: Vec3,
        "height" => height_override: Option<f32>,
        "heading_offset" => heading_offset: f32,
        "triggers" => triggers: TriggerMemory,
        "contact_memory" => contact_memory: ContactMemory,
        "vehicle" => vehicle: Option<FrameId>,
        "jump_rise" => jump_rise: Option<f32>,
        "frame" => frame: FrameVelocity,
        "frame_memory" => frame_memory: FrameMemory,
    }
}

impl Serialize for Character {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::from(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Character {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_struct("Character", FIELDS, AnyFormatVisitor)
            .map(Self::from)
    }
}

/// Reads a character in any format.
struct AnyFormatVisitor;

impl<'de> Visitor<'de> for AnyFormatVisitor {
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
        let fields = match Format::from_header(first) {
            Some(format) => ReplayedSeq {
                format: Some(format),
                position: None,
                fields_left: FIELDS.len(),
                rest,
            },
            None => ReplayedSeq {
                format: Some(Format::unstated().0),
                position: Some(first),
                fields_left: FORMAT_1_FIELD_COUNT - 1,
                rest,
            },
        };
        Stored::deserialize(SeqAccessDeserializer::new(fields))
    }
}

/// A sequence that first replays the fields that have been read already, and then the rest.
struct ReplayedSeq<A> {
    format: Option<u32>,
    position: Option<Vec3>,
    /// The most fields to take from `rest`. Whatever follows belongs to someone else.
    fields_left: usize,
    rest: A,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for ReplayedSeq<A> {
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
        if self.fields_left == 0 {
            return Ok(None);
        }
        self.fields_left -= 1;
        self.rest.next_element_seed(seed)
    }
}

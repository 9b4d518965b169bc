//! The `[[input]]` tables of a script.

use std::fmt;

use glam::{Vec2, Vec3};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::invalid::{Checked, Invalid, finite, finite_vector, not_zero};
use crate::motion::{Button, Input};

/// What a script does with a character's camera in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CameraInput {
    /// The rate at which the view turns left and up, in degrees a second.
    pub look: Vec2,
    /// A stick for [`CameraRig::steer`](crate::motion::CameraRig::steer), in place of the movement.
    pub stick: Option<Vec2>,
}

/// One `[[input]]` table. What it sets stays in effect until a later table changes it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct InputChange {
    pub(super) tick: u64,
    /// The name of the character that gets the input. The default is the first.
    pub(super) character: Option<String>,
    #[serde(rename = "move")]
    movement: Option<Vec2>,
    stick: Option<Vec2>,
    look: Option<Vec2>,
    turn: Option<f32>,
    aim: Option<Vec3>,
    root_motion: Option<RootMotion>,
    press: Vec<Button>,
    release: Vec<Button>,
}

impl InputChange {
    pub(super) fn apply(&self, mut input: Input) -> Input {
        input.movement = self.movement.unwrap_or(input.movement);
        input.turn = self.turn.unwrap_or(input.turn);
        input.aim = self.aim.or(input.aim);
        if let Some(RootMotion(displacement)) = self.root_motion {
            input.root_motion = displacement;
        }
        for &button in &self.press {
            input = input.press(button);
        }
        for &button in &self.release {
            input.held.set(button, false);
        }
        input
    }

    pub(super) fn apply_to_camera(&self, input: CameraInput) -> CameraInput {
        CameraInput {
            look: self.look.unwrap_or(input.look),
            stick: self
                .stick
                .or(input.stick.filter(|_| self.movement.is_none())),
        }
    }

    pub(super) fn validate(&self, has_camera: bool) -> Checked {
        for (key, value) in [("stick", self.stick), ("look", self.look)] {
            let Some(value) = value else {
                continue;
            };
            finite_vector(key, value.extend(0.0))?;
            if !has_camera {
                let cause = format!("`{key}` needs a camera");
                return Err(Invalid::new(
                    key,
                    cause,
                    "add a `[camera]` table, which may be empty",
                ));
            }
        }
        if self.stick.is_some() && self.movement.is_some() {
            let cause = "`move` has no effect, because `stick` sets the movement";
            return Err(Invalid::new("move", cause, "remove one of them"));
        }
        if let Some(movement) = self.movement {
            finite_vector("move", movement.extend(0.0))?;
        }
        if let Some(turn) = self.turn {
            finite("turn", turn)?;
        }
        if let Some(aim) = self.aim {
            not_zero("aim", aim)?;
        }
        if let Some(RootMotion(Some(displacement))) = self.root_motion {
            finite_vector("root_motion", displacement)?;
        }
        Ok(())
    }
}

/// A displacement for each tick, written as three numbers, or as `false` for none.
#[derive(Clone, Copy, Debug)]
struct RootMotion(Option<Vec3>);

impl<'de> Deserialize<'de> for RootMotion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RootMotionVisitor)
    }
}

struct RootMotionVisitor;

impl<'de> Visitor<'de> for RootMotionVisitor {
    type Value = RootMotion;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("metres a tick as three numbers, or false to stop")
    }

    fn visit_bool<E: Error>(self, is_on: bool) -> Result<RootMotion, E> {
        if is_on {
            return Err(E::invalid_value(Unexpected::Bool(is_on), &self));
        }
        Ok(RootMotion(None))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<RootMotion, A::Error> {
        match Vec::<f32>::deserialize(SeqAccessDeserializer::new(items))?[..] {
            [x, y, z] => Ok(RootMotion(Some(Vec3::new(x, y, z)))),
            _ => Err(A::Error::invalid_value(Unexpected::Seq, &self)),
        }
    }
}

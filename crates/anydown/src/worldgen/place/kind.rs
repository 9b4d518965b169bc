//! A kind of place, as the rules describe it.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::formats::scene_file::values::{Paint, Rotation};
use crate::invalid::{Checked, Invalid, between};
use crate::scene::check_all;

/// Cells along each axis of a plan.
const LARGEST_PLAN: usize = 16;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::worldgen) struct Kind {
    pub(in crate::worldgen) kind: String,
    #[serde(default = "crate::worldgen::rules::one")]
    pub(super) weight: f32,
    #[serde(default)]
    pub(super) least: u8,
    #[serde(default)]
    pub(super) site: Site,
    #[serde(default)]
    pub(in crate::worldgen) key: bool,
    #[serde(default)]
    pub(super) weightless: bool,
    #[serde(default)]
    pub(super) ward: bool,
    pub(super) room: Vec3,
    #[serde(default = "door")]
    pub(super) door: Vec2,
    #[serde(default)]
    pub(super) openings: f32,
    #[serde(default)]
    pub(super) windows: f32,
    #[serde(default)]
    pub(super) ruin: f32,
    pub(super) color: Option<Paint>,
    pub(super) lamp: Option<Paint>,
    pub(super) floors: Vec<Vec<String>>,
    #[serde(default)]
    pub(super) parts: Vec<Part>,
    #[serde(default)]
    pub(super) sockets: Vec<Sockets>,
}

fn door() -> Vec2 {
    Vec2::new(2.6, 3.2)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Site {
    Ground,
    Aloft,
    #[default]
    Either,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    pub(super) form: Form,
    pub(super) size: Vec3,
    #[serde(default)]
    pub(super) position: Vec3,
    #[serde(default)]
    pub(super) rotation: Rotation,
    #[serde(default)]
    pub(super) paint: Finish,
    /// It is repeated this many times round Y.
    pub(super) around: Option<u8>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    Box,
    Drum,
    Spike,
    Gem,
    Ball,
    Rock,
    /// `size` is its width, and the thickness of its tube.
    Ring,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Finish {
    Wall,
    Roof,
    #[default]
    Frame,
    Rock,
    Leaf,
    Lamp,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sockets {
    pub(super) tag: String,
    #[serde(default)]
    pub(super) text: String,
    #[serde(default)]
    pub(super) within: Where,
    /// The least and the most.
    pub(super) count: Option<[u8; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Where {
    #[default]
    Rooms,
    Heart,
    Roof,
}

impl Kind {
    pub(in crate::worldgen) fn check(&self) -> Checked {
        if self.kind.trim().is_empty() {
            return Err(Invalid::new("kind", "the place has no name", "give it one"));
        }
        between("weight", self.weight, 0.0, 1000.0).and(between("ruin", self.ruin, 0.0, 1.0))?;
        between("openings", self.openings, 0.0, 1.0).and(between(
            "windows",
            self.windows,
            0.0,
            1.0,
        ))?;
        between("room", self.room.x, 6.0, 40.0).and(between("room", self.room.z, 6.0, 40.0))?;
        between("room", self.room.y, 3.5, 40.0)?;
        between("door", self.door.x, 1.0, self.room.x.min(self.room.z) - 2.0)?;
        between("door", self.door.y, 2.0, self.room.y - 0.8)?;
        self.check_plan()?;
        check_all("parts", &self.parts, |part| {
            part.size
                .to_array()
                .into_iter()
                .try_for_each(|side| between("size", side, 0.05, 200.0))?;
            part.position
                .to_array()
                .into_iter()
                .try_for_each(|at| between("position", at, -200.0, 200.0))
        })?;
        let has_heart = self.floors.iter().flatten().any(|row| row.contains('H'));
        check_all("sockets", &self.sockets, |sockets| match sockets.count {
            Some([least, most]) if least > most => Err(Invalid::new(
                "count",
                "the least is over the most",
                "write [least, most]",
            )),
            _ if sockets.within == Where::Heart && !has_heart => Err(Invalid::new(
                "within",
                "the plan has no heart",
                "put an `H` in `floors`",
            )),
            _ => Ok(()),
        })?;
        let is_objective = |sockets: &Sockets| {
            sockets.tag == "objective" && sockets.count.is_none_or(|[least, _]| least > 0)
        };
        if self.key && !self.sockets.iter().any(is_objective) {
            return Err(Invalid::new(
                "key",
                "a key place needs an objective",
                "give it a socket tagged `objective`",
            ));
        }
        Ok(())
    }

    fn check_plan(&self) -> Checked {
        let (rows, fault) = (self.floors.iter().flatten(), |cause: String, fix: &str| {
            Err(Invalid::new("floors", cause, fix))
        });
        let marks = rows.clone().flat_map(|row| row.chars());
        if let Some(mark) = marks
            .clone()
            .find(|mark| !matches!(mark, '.' | ' ' | '#' | '?' | 'H' | 'a'..='z'))
        {
            return fault(
                format!("`{mark}` means nothing in a plan"),
                "use `.`, `#`, `?`, `H` or a small letter",
            );
        }
        let sizes = rows
            .map(String::len)
            .chain(self.floors.iter().map(Vec::len))
            .chain([self.floors.len()]);
        if sizes.max() > Some(LARGEST_PLAN) {
            return fault(
                format!("the plan is over {LARGEST_PLAN} rooms long"),
                "use fewer and larger rooms",
            );
        }
        if !self.floors.first().is_some_and(|floor| {
            floor
                .iter()
                .any(|row| row.contains(|mark| !".? ".contains(mark)))
        }) {
            return fault(
                "the first floor has no certain room".into(),
                "put a `#` in it",
            );
        }
        Ok(())
    }
}

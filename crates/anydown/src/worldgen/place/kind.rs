//! A `[[place]]` table of the rules. The comments in `rules.toml` explain the keys to users.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::formats::scene_file::values::{Paint, Rotation};
use crate::invalid::{Checked, Invalid, between};
use crate::scene::check_all;

/// The maximum number of cells along each axis of a floor plan.
pub(super) const MAX_PLAN_SIZE: usize = 16;
/// The symbol in a floor plan for a room of one cell.
pub(super) const ROOM: char = '#';
/// The symbol in a floor plan for a room that may or may not be there.
pub(super) const OPTIONAL_ROOM: char = '?';
/// The symbol in a floor plan for a cell of the heart, which is the place's innermost hall.
pub(super) const HEART: char = 'H';
/// The symbols in a floor plan for a cell with no room.
pub(super) const EMPTY: [char; 2] = ['.', ' '];

/// The minimum width of wall that is left beside a door, on both sides together, in metres.
const MIN_WALL_BESIDE_DOOR: f32 = 2.0;
/// The minimum height of wall that is left above a door, in metres.
const MIN_WALL_ABOVE_DOOR: f32 = 0.8;

/// A kind of place.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::worldgen) struct PlaceKind {
    #[serde(rename = "kind")]
    pub(in crate::worldgen) name: String,
    #[serde(default = "crate::worldgen::rules::default_weight")]
    pub(super) weight: f32,
    /// How many places of this kind every world has.
    #[serde(default, rename = "least")]
    pub(super) min_count: u8,
    #[serde(default)]
    pub(super) site: Site,
    /// Whether the place may hold the key objective.
    #[serde(default)]
    pub(in crate::worldgen) key: bool,
    /// Whether the place has no gravity when it floats.
    #[serde(default)]
    pub(super) weightless: bool,
    /// Whether the heart refuses gravity powers.
    #[serde(default)]
    pub(super) ward: bool,
    /// The size of one cell, in metres.
    #[serde(rename = "room")]
    pub(super) room_size: Vec3,
    /// The width and height of a door, in metres.
    #[serde(default = "default_door_size", rename = "door")]
    pub(super) door_size: Vec2,
    /// The chance of an extra door or hatch in each outer panel.
    #[serde(default, rename = "openings")]
    pub(super) opening_chance: f32,
    /// The chance of windows in each outer wall.
    #[serde(default, rename = "windows")]
    pub(super) window_chance: f32,
    /// The chance that an outer panel is missing.
    #[serde(default, rename = "ruin")]
    pub(super) ruin_chance: f32,
    pub(super) color: Option<Paint>,
    pub(super) lamp: Option<Paint>,
    /// The rows of symbols of each floor, from the bottom up.
    pub(super) floors: Vec<Vec<String>>,
    #[serde(default)]
    pub(super) parts: Vec<Part>,
    #[serde(default)]
    pub(super) sockets: Vec<SocketRule>,
}

fn default_door_size() -> Vec2 {
    Vec2::new(2.6, 3.2)
}

/// Whether a place stands on the ground or floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Site {
    Ground,
    Aloft,
    #[default]
    Either,
}

/// A solid primitive that is added to a place's rooms.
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
    pub(super) paint: PartPaint,
    /// How many copies are spaced evenly around the Y axis.
    #[serde(rename = "around")]
    pub(super) copies: Option<u8>,
}

/// The shape of a part.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    Box,
    Drum,
    Spike,
    Gem,
    Ball,
    Rock,
    /// A torus. The part's `size` gives its outer diameter in X, and its tube's diameter in Y.
    Ring,
}

/// Which of the theme's colours a part has.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum PartPaint {
    Wall,
    Roof,
    #[default]
    Frame,
    Rock,
    Leaf,
    Lamp,
}

/// A request for some sockets of one kind.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SocketRule {
    pub(super) tag: String,
    #[serde(default)]
    pub(super) text: String,
    #[serde(default)]
    pub(super) within: Zone,
    /// The minimum and the maximum number of sockets. The default is exactly one.
    pub(super) count: Option<[u8; 2]>,
}

/// The part of a place that a socket is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Zone {
    /// Any room outside the heart.
    #[default]
    Rooms,
    Heart,
    Roof,
}

impl PlaceKind {
    pub(in crate::worldgen) fn check(&self) -> Checked {
        if self.name.trim().is_empty() {
            return Err(Invalid::new("kind", "the place has no name", "give it one"));
        }
        between("weight", self.weight, 0.0, 1000.0)?;
        between("ruin", self.ruin_chance, 0.0, 1.0)?;
        between("openings", self.opening_chance, 0.0, 1.0)?;
        between("windows", self.window_chance, 0.0, 1.0)?;
        let room = self.room_size;
        between("room", room.x, 6.0, 40.0)?;
        between("room", room.z, 6.0, 40.0)?;
        between("room", room.y, 3.5, 40.0)?;
        let max_door_width = room.x.min(room.z) - MIN_WALL_BESIDE_DOOR;
        between("door", self.door_size.x, 1.0, max_door_width)?;
        between("door", self.door_size.y, 2.0, room.y - MIN_WALL_ABOVE_DOOR)?;
        self.check_floors()?;
        check_all("parts", &self.parts, Part::check)?;
        let has_heart = self.floors.iter().flatten().any(|row| row.contains(HEART));
        check_all("sockets", &self.sockets, |rule| rule.check(has_heart))?;
        if self.key && !self.sockets.iter().any(SocketRule::guarantees_objective) {
            return Err(Invalid::new(
                "key",
                "a key place needs an objective",
                "give it a socket tagged `objective`",
            ));
        }
        Ok(())
    }

    fn check_floors(&self) -> Checked {
        let rows = || self.floors.iter().flatten();
        for symbol in rows().flat_map(|row| row.chars()) {
            if !is_required_room(symbol) && symbol != OPTIONAL_ROOM && !EMPTY.contains(&symbol) {
                return Err(Invalid::new(
                    "floors",
                    format!("`{symbol}` means nothing in a plan"),
                    "use `.`, `#`, `?`, `H` or a small letter",
                ));
            }
        }
        if self.floors.len() > MAX_PLAN_SIZE
            || self.floors.iter().any(|floor| floor.len() > MAX_PLAN_SIZE)
            || rows().any(|row| row.len() > MAX_PLAN_SIZE)
        {
            return Err(Invalid::new(
                "floors",
                format!("the plan is over {MAX_PLAN_SIZE} rooms long"),
                "use fewer and larger rooms",
            ));
        }
        let mut first_floor = self.floors.first().into_iter().flatten();
        if !first_floor.any(|row| row.contains(is_required_room)) {
            return Err(Invalid::new(
                "floors",
                "the first floor has no certain room",
                "put a `#` in it",
            ));
        }
        Ok(())
    }
}

/// Returns whether `symbol` always gives a room. Neighbouring cells with the same letter are one hall.
fn is_required_room(symbol: char) -> bool {
    matches!(symbol, ROOM | HEART | 'a'..='z')
}

impl Part {
    fn check(&self) -> Checked {
        for length in self.size.to_array() {
            between("size", length, 0.05, 200.0)?;
        }
        for coordinate in self.position.to_array() {
            between("position", coordinate, -200.0, 200.0)?;
        }
        Ok(())
    }
}

impl SocketRule {
    fn check(&self, has_heart: bool) -> Checked {
        if self.count.is_some_and(|[min, max]| min > max) {
            return Err(Invalid::new(
                "count",
                "the least is over the most",
                "write [least, most]",
            ));
        }
        if self.within == Zone::Heart && !has_heart {
            return Err(Invalid::new(
                "within",
                "the plan has no heart",
                "put an `H` in `floors`",
            ));
        }
        Ok(())
    }

    fn guarantees_objective(&self) -> bool {
        self.tag == "objective" && self.count.is_none_or(|[min, _]| min > 0)
    }
}

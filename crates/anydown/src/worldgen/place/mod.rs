//! Generates places, which are a world's points of interest.
//!
//! 1. [`selection`] chooses the kind of each place, and whether it floats.
//! 2. [`blueprint`] designs each in its own frame: a [`floor_plan`], the mesh of its [`rooms`], the
//!    decorative [`parts`] around them, and the [`sockets`] in them.
//! 3. [`placement`] finds a site for each, and adds it to the scene.

mod blueprint;
mod floor_plan;
mod kind;
mod parts;
mod placement;
mod rooms;
mod selection;
mod sockets;
mod terrain;

pub(super) use self::kind::PlaceKind;
pub(super) use self::placement::generate_places;
pub(super) use self::terrain::{GroundPoint, Pad, Terrain};

use crate::space::{Aabb, Pose};

/// A point of interest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Place {
    /// The name of the place's kind in the [`Rules`](super::Rules).
    pub kind: String,
    /// The centre of the first floor, with Y up.
    pub pose: Pose,
    /// The bounding box of the rooms, in the place's own frame.
    pub rooms: Aabb,
    /// Whether the place floats, rather than standing on the ground.
    pub is_aloft: bool,
    /// Whether the place holds the key objective.
    pub is_key: bool,
    /// The index of the place's solid in the scene.
    pub solid: usize,
    /// The centre of each door and hatch to the outside, with −Z pointing in.
    pub openings: Vec<Pose>,
    /// The points at which a game may spawn things. Each is also a marker in the scene.
    pub sockets: Vec<Socket>,
}

/// A spawn point on a floor, with room for a person to stand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Socket {
    /// What the socket is for. The built-in rules have `loot`, `enemy` and `objective`.
    pub tag: String,
    /// The variety within the tag, such as `guard` for an enemy.
    pub text: String,
    /// The point on the floor, with Y up.
    pub pose: Pose,
}

//! What a designer tells the route planner: areas that cost more to cross, and links between places.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, LARGEST, Within, finite_vector, not_blank, not_negative};
use crate::shape::Shape;
use crate::space::{Placement, check_range, vector};

/// A volume that routes avoid, or never enter. Characters pass through it.
///
/// ```
/// use anydown::scene::NavArea;
/// use anydown::{Pose, Scene, Shape};
///
/// let mud = NavArea::new("mud", Shape::cuboid([6.0, 1.0, 4.0])).cost(3.0);
/// let lava = NavArea::new("lava", Shape::sphere(2.0)).placed(Pose::at([9.0, 0.0, 0.0])).cost(f32::INFINITY);
/// let scene = Scene::default().nav_area(mud).nav_area(lava);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NavArea {
    /// The area's type, by which a request can price or forbid it. Several areas may share one.
    pub name: String,
    /// The shape of the volume.
    pub shape: Shape,
    /// The volume's pose and motion.
    pub placement: Placement,
    /// The factor on the time to cross the area, which is at least 1. An infinite cost keeps everyone out.
    pub cost: f32,
}

impl NavArea {
    /// Creates an area at the origin, which costs as much as the ground around it.
    pub fn new(name: impl Into<String>, shape: impl Into<Shape>) -> Self {
        Self {
            name: name.into(),
            shape: shape.into(),
            placement: Placement::default(),
            cost: 1.0,
        }
    }

    /// Sets the pose or the placement.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Sets the factor on the time to cross the area.
    #[must_use]
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// Validates the area.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        not_blank("name", &self.name)?;
        self.shape.check_has_surface().within("shape")?;
        if !(1.0..=LARGEST).contains(&self.cost) && self.cost != f32::INFINITY {
            let cause = format!("`cost` is {}", self.cost);
            let fix =
                "give a factor from 1 to 1e9; to favour an area, raise the cost of the others";
            return Err(Invalid::new("cost", cause, fix));
        }
        self.placement.check()
    }
}

/// The way in which a character crosses a [`NavLink`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NavLinkKind {
    /// The character walks straight to the other end.
    #[default]
    Walk,
    /// The character jumps to the other end.
    Jump,
    /// The character walks off an edge, and falls to the other end.
    Drop,
    /// The character climbs to the other end.
    Climb,
    /// The game moves the character itself, as for a teleporter.
    Custom,
}

/// A connection between two places that a designer adds to those that the planner finds.
///
/// ```
/// use anydown::Scene;
/// use anydown::scene::{NavLink, NavLinkKind};
///
/// let teleporter = NavLink::new([0.0, 0.0, 0.0], [40.0, 6.0, 0.0]).kind(NavLinkKind::Custom).cost(0.5);
/// let scene = Scene::default().nav_link(teleporter.named("teleporter").both_ways(true));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NavLink {
    /// The link's type, by which a request can price or forbid it. It may be empty.
    pub name: String,
    /// The position of the feet at the start, in the frame of `placement`.
    pub from: Vec3,
    /// The position of the feet at the end, in the frame of `placement`.
    pub to: Vec3,
    /// The pose and motion of the frame that holds both ends.
    pub placement: Placement,
    /// The way in which a character crosses the link.
    pub kind: NavLinkKind,
    /// Whether the link also leads from `to` to `from`.
    pub both_ways: bool,
    /// The time to cross the link, in seconds. With `None`, it follows from the length.
    pub cost: Option<f32>,
}

impl NavLink {
    /// Creates a link that is walked one way, between two points in the world.
    pub fn new(from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self {
            name: String::new(),
            from: vector(from),
            to: vector(to),
            placement: Placement::default(),
            kind: NavLinkKind::Walk,
            both_ways: false,
            cost: None,
        }
    }

    /// Sets the link's type, by which a request can price or forbid it.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    /// Sets the pose or the placement of the frame that holds both ends.
    #[must_use]
    pub fn placed(self, placement: impl Into<Placement>) -> Self {
        Self {
            placement: placement.into(),
            ..self
        }
    }

    /// Sets the way in which a character crosses the link.
    #[must_use]
    pub fn kind(self, kind: NavLinkKind) -> Self {
        Self { kind, ..self }
    }

    /// Sets whether the link also leads from `to` to `from`.
    #[must_use]
    pub fn both_ways(self, both_ways: bool) -> Self {
        Self { both_ways, ..self }
    }

    /// Sets the time to cross the link, in seconds.
    #[must_use]
    pub fn cost(self, seconds: f32) -> Self {
        Self {
            cost: Some(seconds),
            ..self
        }
    }

    /// Returns `from` and `to` in the world at `time`.
    pub fn ends(&self, time: f64) -> [Vec3; 2] {
        let pose = self.placement.at_time(time).pose;
        [pose.to_world(self.from), pose.to_world(self.to)]
    }

    /// Validates the link.
    ///
    /// # Errors
    /// Returns an error that names the first invalid value.
    pub fn check(&self) -> Result<(), Invalid> {
        finite_vector("from", self.from)?;
        finite_vector("to", self.to)?;
        if self.from == self.to {
            let cause = "`from` and `to` are the same point";
            return Err(Invalid::new("to", cause, "move one end of the link"));
        }
        if let Some(seconds) = self.cost {
            not_negative("cost", seconds)?;
        }
        self.placement.check()?;
        let [from, to] = self.ends(0.0);
        check_end("from", from)?;
        check_end("to", to)
    }
}

/// Requires the world position of the end that `key` holds to be in range.
fn check_end(key: &'static str, position: Vec3) -> Result<(), Invalid> {
    check_range(position).map_err(|invalid| {
        let cause = invalid.cause.replace("position", key);
        Invalid::new(key, cause, invalid.fix)
    })
}

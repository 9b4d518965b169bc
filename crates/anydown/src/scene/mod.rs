//! A level as plain data, and the meshes that draw it.
//!
//! ```
//! use anydown::scene::{Color, Marker};
//! use anydown::{Pose, Scene, Shape, Solid, Source};
//!
//! let scene = Scene::default()
//!     .planet(Source::new("home", Shape::sphere(10.0)))
//!     .solid(Solid::new(Shape::cuboid([2.0; 3])).placed(Pose::at([0.0, 0.0, 10.5])).color(Color([1.0, 0.5, 0.2])))
//!     .marker(Marker::new("pickup", Pose::at([0.0, 11.0, 0.0])));
//! assert_eq!(scene.field()?.gravity([0.0, 12.0, 0.0], 0.0).y, -9.81);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod allowance;
mod color;
mod extent;
mod marker;
pub(crate) mod piece;
mod solid;

use glam::Vec3;

pub use allowance::{Allowance, Fault};
pub use color::Color;
pub use marker::{Marker, Spawn, Trigger};
pub use solid::{Body, Look, Pattern, Solid};

pub(crate) use crate::surface;
pub use crate::surface::{SurfaceMesh, Texture};

use crate::field::{Area, Field, Source, Tier};
use crate::invalid::{Checked, Invalid, Within};
use crate::shape::Shape;
use crate::space::vector;

/// Everything in a level. Build one with the methods here, or load one from a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The gravity where no source takes part.
    pub ambient: Vec3,
    /// What pulls.
    pub sources: Vec<Source>,
    /// The tiers that differ from the default.
    pub tiers: Vec<Tier>,
    /// Regions in which only some sources count.
    pub areas: Vec<Area>,
    /// What is drawn and stood on, the ground of sources included.
    pub solids: Vec<Solid>,
    /// Loose rigid bodies.
    pub bodies: Vec<Body>,
    /// Where characters begin.
    pub spawns: Vec<Spawn>,
    /// Tagged points for a game to read.
    pub markers: Vec<Marker>,
    /// Tagged volumes for a game to read.
    pub triggers: Vec<Trigger>,
    /// Faults that are meant, which a check does not report.
    pub allowances: Vec<Allowance>,
}

macro_rules! adders {
    ($($(#[$doc:meta])* $name:ident($kind:ty) to $list:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: $kind) -> Self {
            self.$list.push($name);
            self
        }
    )*};
}

impl Scene {
    adders! {
        /// With a source that has no ground to stand on.
        source(Source) to sources;
        /// With these settings for a tier.
        tier(Tier) to tiers;
        /// With an area.
        area(Area) to areas;
        /// With ground that has no gravity of its own.
        solid(Solid) to solids;
        /// With a loose body.
        body(Body) to bodies;
        /// With a place to begin.
        spawn(Spawn) to spawns;
        /// With a marker.
        marker(Marker) to markers;
        /// With a trigger.
        trigger(Trigger) to triggers;
    }

    /// With a source and its ground.
    #[must_use]
    pub fn planet(mut self, source: Source) -> Self {
        if !matches!(source.shape, Shape::Grid(_)) {
            self.solids.push(Solid::ground_of(&source));
        }
        self.source(source)
    }

    /// With this gravity where no source takes part.
    #[must_use]
    pub fn ambient(self, ambient: impl Into<[f32; 3]>) -> Self {
        Self {
            ambient: vector(ambient),
            ..self
        }
    }

    /// The scene's gravity.
    ///
    /// # Errors
    /// If anything in the scene has no meaning.
    pub fn field(&self) -> Result<Field, Invalid> {
        let mut field = Field::new(self.sources.clone(), self.tiers.clone(), self.areas.clone())?;
        field.set_ambient(self.ambient)?;
        check_all("solid", &self.solids, Solid::check)?;
        check_all("body", &self.bodies, Body::check)?;
        check_all("spawn", &self.spawns, Spawn::check)?;
        check_all("marker", &self.markers, |marker| marker.placement.check())?;
        check_all("trigger", &self.triggers, Trigger::check)?;
        check_all("allow", &self.allowances, Allowance::check)?;
        Ok(field)
    }
}

pub(crate) fn check_all<T>(
    key: &'static str,
    items: &[T],
    check: impl Fn(&T) -> Checked,
) -> Checked {
    items
        .iter()
        .enumerate()
        .try_for_each(|(i, item)| check(item).within_item(key, i))
}

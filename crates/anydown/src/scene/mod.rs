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

mod allowed_fault;
mod body;
mod camera_zone;
mod color;
mod extent;
mod frame;
mod groups;
mod look;
mod marker;
mod nav;
mod pad;
pub(crate) mod piece;
mod rail;
mod solid;
mod water;

use glam::Vec3;

pub use allowed_fault::{AllowedFault, Fault};
pub use body::Body;
pub use camera_zone::CameraZone;
pub use color::Color;
pub use frame::Frame;
pub use look::{Look, Pattern};
pub use marker::{Marker, Spawn, Trigger};
pub use nav::{NavArea, NavLink, NavLinkKind};
pub use pad::Pad;
pub use rail::Rail;
pub use solid::Solid;
pub use water::Water;

pub use crate::surface::{SurfaceMesh, Texture};

use crate::field::{Area, Field, Source, Tier};
use crate::invalid::{Checked, Invalid, Within, not_zero};
use crate::shape::Shape;
use crate::space::vector;
use crate::vehicle::Vehicle;

/// Everything in a level. Build one with the methods here, or load one from a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The gravity where no source takes part.
    pub ambient: Vec3,
    /// The normal of the planes that hold characters, bodies and their gravity, for a side-on game.
    pub plane_lock: Option<Vec3>,
    /// Named parents for other things, which a game can move.
    pub frames: Vec<Frame>,
    /// The sources of gravity.
    pub sources: Vec<Source>,
    /// The tiers that differ from the default.
    pub tiers: Vec<Tier>,
    /// Regions in which only some sources count.
    pub areas: Vec<Area>,
    /// The geometry that is drawn and collided with, including the ground of sources.
    pub solids: Vec<Solid>,
    /// Dynamic rigid bodies.
    pub bodies: Vec<Body>,
    /// Hover cars and ships. Each has a frame in `frames`.
    pub vehicles: Vec<Vehicle>,
    /// The places where characters start.
    pub spawns: Vec<Spawn>,
    /// Tagged points for a game to read.
    pub markers: Vec<Marker>,
    /// Tagged volumes for a game to read.
    pub triggers: Vec<Trigger>,
    /// Volumes of water.
    pub waters: Vec<Water>,
    /// Rails to ride or to grind on.
    pub rails: Vec<Rail>,
    /// Launch pads.
    pub pads: Vec<Pad>,
    /// Volumes in which the camera has other settings.
    pub camera_zones: Vec<CameraZone>,
    /// Volumes that routes avoid.
    pub nav_areas: Vec<NavArea>,
    /// Connections that routes may take, besides those that the planner finds.
    pub nav_links: Vec<NavLink>,
    /// The name of each collision group, in the order of the bits of [`Groups`](crate::Groups).
    pub group_names: Vec<String>,
    /// Intended faults, which a level check does not report.
    pub allowed_faults: Vec<AllowedFault>,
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
        /// Adds a frame.
        frame(Frame) to frames;
        /// Adds a source that has no ground to stand on.
        source(Source) to sources;
        /// Adds the settings of a tier.
        tier(Tier) to tiers;
        /// Adds an area.
        area(Area) to areas;
        /// Adds geometry that has no gravity of its own.
        solid(Solid) to solids;
        /// Adds a dynamic body.
        body(Body) to bodies;
        /// Adds a spawn point.
        spawn(Spawn) to spawns;
        /// Adds a marker.
        marker(Marker) to markers;
        /// Adds a trigger.
        trigger(Trigger) to triggers;
        /// Adds a volume of water.
        water(Water) to waters;
        /// Adds a rail.
        rail(Rail) to rails;
        /// Adds a launch pad.
        pad(Pad) to pads;
        /// Adds a camera zone.
        camera_zone(CameraZone) to camera_zones;
        /// Adds a volume that routes avoid.
        nav_area(NavArea) to nav_areas;
        /// Adds a connection that routes may take.
        nav_link(NavLink) to nav_links;
    }

    /// Adds a vehicle and its frame. What rides on it has [`Vehicle::placement`] as its parent.
    #[must_use]
    pub fn vehicle(mut self, vehicle: Vehicle) -> Self {
        self.frames
            .push(Frame::new(vehicle.name(), vehicle.placement()));
        self.vehicles.push(vehicle);
        self
    }

    /// Adds a source and its ground.
    #[must_use]
    pub fn planet(mut self, source: Source) -> Self {
        if !matches!(source.shape, Shape::Grid(_)) {
            self.solids.push(Solid::ground_of(&source));
        }
        self.source(source)
    }

    /// Sets the gravity where no source takes part.
    #[must_use]
    pub fn ambient(self, ambient: impl Into<[f32; 3]>) -> Self {
        Self {
            ambient: vector(ambient),
            ..self
        }
    }

    /// Builds the scene's gravity field.
    ///
    /// # Errors
    /// If anything in the scene is invalid.
    pub fn field(&self) -> Result<Field, Invalid> {
        let mut field = Field::new(self.sources.clone(), self.tiers.clone(), self.areas.clone())?;
        field.set_ambient(self.ambient)?;
        if let Some(normal) = self.plane_lock {
            not_zero("plane_lock", normal)?;
        }
        check_all("frame", &self.frames, |frame| self.check_frame(frame))?;
        check_all("solid", &self.solids, Solid::check)?;
        check_all("body", &self.bodies, Body::check)?;
        check_all("spawn", &self.spawns, Spawn::check)?;
        check_all("marker", &self.markers, |marker| marker.placement.check())?;
        check_all("trigger", &self.triggers, Trigger::check)?;
        check_all("water", &self.waters, Water::check)?;
        check_all("rail", &self.rails, Rail::check)?;
        check_all("pad", &self.pads, Pad::check)?;
        check_all("camera_zone", &self.camera_zones, CameraZone::check)?;
        check_all("nav_area", &self.nav_areas, NavArea::check)?;
        check_all("nav_link", &self.nav_links, NavLink::check)?;
        self.check_group_names()?;
        check_all("allow", &self.allowed_faults, AllowedFault::check)?;
        Ok(field)
    }
}

/// Checks each of `items`, and names the first invalid one as an entry of the list `key`.
pub(crate) fn check_all<T>(
    key: &'static str,
    items: &[T],
    check: impl Fn(&T) -> Checked,
) -> Checked {
    for (index, item) in items.iter().enumerate() {
        check(item).within_item(key, index)?;
    }
    Ok(())
}

//! Pathfinding over floors, walls and ceilings and through the air, and path following.
//!
//! A route may include the moves by which an agent changes its own gravity. Each stage of the
//! pipeline has a folder:
//!
//! 1. `survey`: a [`Navigation`] turns a level's solids into convex faces, in tiles. This depends on
//!    no agent and on no gravity.
//! 2. `mesh`: for each kind of [`Agent`], the faces that it can be on are cut back from walls and
//!    ledges, into convex polygons that are joined by portals.
//! 3. `links` adds jumps, drops, climbs, falls and lifts. `air` adds a sparse voxel octree.
//! 4. `search`: a [`Search`] runs A* over all of those.
//! 5. `path`: the funnel algorithm and string pulling make a [`Route`] of typed [`Move`]s.
//! 6. `follow`: a [`Follower`] turns the route into the inputs that a player would give.
//! 7. `crowd`: a [`Traffic`] steers many followers round one another.
//!
//! [`VoxelMap`] is separate from all this: it runs A* on a uniform grid of blocked cells.
//!
//! ```
//! use anydown::motion::Character;
//! use anydown::nav::{Agent, Follower, Move, Navigation, Request};
//! use anydown::{Level, Pose, Scene, Shape, Solid};
//!
//! let wall = Solid::new(Shape::cuboid([1.0, 4.0, 80.0])).placed(Pose::at([0.0, 2.0, 0.0]));
//! let level = Level::new(Scene::default().ambient([0.0, -10.0, 0.0]).solid(Solid::new(Shape::Plane)).solid(wall))?;
//! let mut navigation = Navigation::new(&level, 0.0)?;
//! let shifter = navigation.add_agent(&level, Agent::shifter(), 0.0)?;
//!
//! let route = navigation.route(&level, &Request::new(shifter, [-4.0, 0.0, 0.0], [4.0, 0.0, 0.0])).unwrap();
//! assert!(route.steps.iter().any(|step| step.kind == Move::DirectionalShift), "it goes over the wall");
//!
//! let mut character = Character::new([-4.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
//! let journey = Follower::new(shifter, [4.0, 0.0, 0.0]).travel(&navigation, &level, &mut character, 0.0..30.0);
//! assert!(journey.arrived);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod agent;
mod air;
mod changes;
mod crowd;
mod fingerprint;
mod follow;
mod geometry;
mod links;
mod mesh;
mod navigation;
mod path;
mod probe;
mod queries;
mod route;
mod search;
mod store;
mod survey;
mod toll;
mod voxel_map;
mod zones;

pub use agent::{Agent, Move};
pub use crowd::Traffic;
pub use follow::{Follower, Journey, Status, Traveller};
#[cfg(feature = "check")]
pub(crate) use links::PLACED_LINK_REACH_RADII;
pub use navigation::{AgentId, Navigation};
pub use queries::{Break, BreakKind, MeshLink, MeshPolygon, NoRoute, SurfaceHit, landing_spot};
pub use route::{Route, Step};
pub use search::{BadEnd, Progress, Request, Search};
pub use survey::ObstacleId;
pub use toll::Toll;
pub use voxel_map::{GridPath, GridSearch, VoxelMap};

//! The rapier world of a level: its loose bodies, and a copy of its ground.

mod ground;
mod layer;
mod level_collision;
mod loads;
mod loose_bodies;
mod shapes;
mod tiled_ground;

use anydown::collision::Capsule;
use anydown::glam::Vec3;
use anydown::motion::Volumes;
use anydown::{Groups, Level};
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

pub(crate) use self::layer::CollisionLayer;
use self::loads::Loads;

use self::ground::Ground;
use self::level_collision::LevelCollision;
use self::loose_bodies::LooseBodySet;
use self::shapes::RecentShapes;
use crate::gravity::BodyGravity;
use crate::surfaces::Surfaces;

/// The penetration that the solver leaves uncorrected, in metres.
const ALLOWED_PENETRATION: f32 = 0.0005;
/// The speed limit of a body, beyond the speed of the fastest frame, in metres per second.
const MAX_BODY_SPEED: f32 = 2000.0;

#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Engine {
    pub(crate) world: PhysicsWorld,
    pub(crate) gravity: BodyGravity,
    pub(crate) surfaces: Surfaces,
    /// The scene time that the bodies have reached, in seconds.
    pub(crate) time: f64,
    pub(crate) loose_bodies: LooseBodySet,
    #[cfg_attr(feature = "snapshot", serde(skip))]
    pub(crate) recent_shapes: RecentShapes,
    #[cfg_attr(feature = "snapshot", serde(skip))]
    loads: Loads,
    /// Rapier's copy of the ground. It can be slow to build, and walkers and skaters do not need
    /// it, so it is built for the first dynamic body.
    ground: Option<Ground>,
    /// Whether a body has been teleported since rapier's scene queries were last updated.
    are_queries_stale: bool,
    /// Whether a loose body has been added or removed since the last step.
    has_body_set_changed: bool,
    /// The normal of the scene's plane lock in this tick.
    pub(crate) plane_normal: Option<Vec3>,
    /// The highest speed of any point of a loose body, in m/s.
    max_speed: f32,
}

impl Clone for Engine {
    fn clone(&self) -> Self {
        // Rapier's pipelines are only scratch space, so the clone gets new ones.
        let world = PhysicsWorld {
            integration_parameters: self.world.integration_parameters,
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            impulse_joints: self.world.impulse_joints.clone(),
            ccd_solver: self.world.ccd_solver.clone(),
            ..PhysicsWorld::new()
        };
        Self {
            world,
            gravity: self.gravity.clone(),
            surfaces: self.surfaces.clone(),
            time: self.time,
            loose_bodies: self.loose_bodies.clone(),
            recent_shapes: self.recent_shapes.clone(),
            loads: Loads::default(),
            ground: self.ground.clone(),
            are_queries_stale: self.are_queries_stale,
            has_body_set_changed: self.has_body_set_changed,
            plane_normal: self.plane_normal,
            max_speed: self.max_speed,
        }
    }
}

impl Engine {
    pub(crate) fn new(level: &Level) -> Self {
        let mut world = PhysicsWorld::new();
        let parameters = &mut world.integration_parameters;
        parameters.normalized_allowed_linear_error = ALLOWED_PENETRATION;
        parameters.normalized_max_linear_velocity = MAX_BODY_SPEED;
        // Recycled contacts make a step depend on history, which two machines do not share.
        parameters.contact_recycling = false;
        let mut engine = Self {
            world,
            gravity: BodyGravity::default(),
            surfaces: Surfaces::default(),
            time: 0.0,
            loose_bodies: LooseBodySet::default(),
            recent_shapes: RecentShapes::default(),
            loads: Loads::default(),
            ground: None,
            are_queries_stale: false,
            has_body_set_changed: false,
            plane_normal: None,
            max_speed: 0.0,
        };
        if !level.scene.bodies.is_empty() {
            engine.ensure_ground(level);
        }
        engine.add_scene_bodies(level);
        engine.update_max_speed();
        engine.update_queries();
        engine
    }

    pub(crate) fn has_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// Builds rapier's copy of the ground, unless it already exists.
    pub(crate) fn ensure_ground(&mut self, level: &Level) {
        if self.ground.is_none() {
            self.ground = Some(Ground::default());
            self.follow_level(level);
        }
    }

    /// Makes rapier's copy of the ground match the level at the engine's time.
    fn follow_level(&mut self, level: &Level) {
        if let Some(ground) = &mut self.ground {
            ground.follow(&mut self.world, &mut self.surfaces, level, self.time);
        }
    }

    /// Makes the next tick compare every solid with rapier's copy, even if the level does not seem
    /// to have been edited.
    pub(crate) fn invalidate_ground(&mut self) {
        if let Some(ground) = &mut self.ground {
            ground.invalidate();
        }
    }

    /// Inserts a dynamic body with one collider. Its mass is valid at once, not only after a step.
    pub(crate) fn insert_dynamic_body(
        &mut self,
        body: RigidBodyBuilder,
        collider: ColliderBuilder,
    ) -> RigidBodyHandle {
        let (handle, _) = self.world.insert(body, collider);
        self.world.bodies[handle].recompute_mass_properties_from_colliders(&self.world.colliders);
        handle
    }

    /// Marks a body as a part of an actor that passes through these groups.
    pub(crate) fn set_actor(&mut self, body: RigidBodyHandle, actor: u64, ignores: Groups) {
        let mut has_changed = false;
        for &collider in self.world.bodies[body].colliders() {
            has_changed |=
                self.surfaces
                    .set_actor(&mut self.world.colliders, collider, actor, ignores);
        }
        if has_changed {
            self.world.bodies[body].wake_up(true);
        }
    }

    /// Changes the capsule that is a body's collider, unless it already has these ends.
    pub(crate) fn resize_capsule(&mut self, body: RigidBodyHandle, capsule: &Capsule) {
        for &collider in self.world.bodies[body].colliders() {
            let old = self.world.colliders[collider].shape().as_capsule();
            if old.is_some_and(|old| old.segment.a != capsule.a || old.segment.b != capsule.b) {
                let shape = SharedShape::capsule(capsule.a, capsule.b, capsule.radius);
                self.world.colliders[collider].set_shape(shape);
            }
        }
    }

    /// Removes a body with its colliders.
    pub(crate) fn remove_body(&mut self, body: RigidBodyHandle) {
        remove_body(&mut self.world, &mut self.surfaces, body);
    }

    /// Makes scene queries see the colliders that have been added or teleported.
    pub(crate) fn update_queries(&mut self) {
        self.world.detect_collisions(&self.surfaces, &());
    }

    /// Returns the collision queries that characters use.
    pub(crate) fn collision<'a>(&'a self, level: &'a Level) -> LevelCollision<'a> {
        LevelCollision {
            ground: &level.world,
            loose_bodies: self.loose_body_collision(),
        }
    }

    /// Sets the time at the start of a tick, and follows any edits to the level.
    pub(crate) fn begin_tick(&mut self, level: &Level, time: f64) {
        self.time = time;
        self.plane_normal = level.scene.plane_lock;
        self.start_parented_bodies(level);
        if std::mem::take(&mut self.has_body_set_changed) {
            self.update_islands();
        }
        if self.are_queries_stale {
            self.are_queries_stale = false;
            self.update_queries();
        }
        self.follow_level(level);
        self.update_max_speed();
    }

    /// Moves the ground after a frame that has been teleported, and finds the new contacts.
    pub(crate) fn follow_warp(&mut self, level: &Level) {
        self.invalidate_ground();
        self.follow_level(level);
        self.update_islands();
        self.update_max_speed();
    }

    /// Takes a step of no length, which moves nothing. Only a step keeps rapier's islands in order.
    fn update_islands(&mut self) {
        self.world.integration_parameters.dt = 0.0;
        self.world.step_with_events(&self.surfaces, &());
    }

    /// Advances the bodies by `dt` seconds. With no ground there is no dynamic body to advance.
    pub(crate) fn step(&mut self, level: &Level, dt: f64) {
        self.world.integration_parameters.dt = dt as f32;
        if let Some(ground) = &mut self.ground {
            ground.before_step(&mut self.world, &mut self.surfaces, level, self.time + dt);
            let has_water = !level.scene.waters.is_empty();
            let volumes = has_water.then_some(level as &dyn Volumes);
            self.loads.before_step(&mut self.world.bodies, dt as f32);
            self.gravity.step_among(
                &mut self.world,
                &level.field,
                volumes,
                &self.surfaces,
                self.time,
            );
            self.loads.after_step(&mut self.world.bodies);
            self.update_max_speed();
        }
        self.time += dt;
    }
}

fn remove_body(world: &mut PhysicsWorld, surfaces: &mut Surfaces, body: RigidBodyHandle) {
    for &collider in world.bodies[body].colliders() {
        surfaces.remove(collider);
    }
    world.remove_body(body);
}

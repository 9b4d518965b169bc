//! The rapier world of a level: its loose bodies, and a copy of its ground.

mod ground;
mod layer;
mod level_collision;
mod shapes;
mod tiled_ground;

use anydown::collision::SurfaceId;
use anydown::scene::Body;
use anydown::space::Moving;
use anydown::{Level, Placement};
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle,
};

pub(crate) use self::layer::CollisionLayer;

use self::ground::Ground;
use self::level_collision::LevelCollision;
use self::shapes::{BodyShape, ShapeCache};
use crate::collision::RapierCollision;
use crate::convert::to_rapier;
use crate::gravity::BodyGravity;

/// The penetration that the solver leaves uncorrected, in metres.
const ALLOWED_PENETRATION: f32 = 0.0005;
/// The speed limit of a body, in metres per second.
const MAX_BODY_SPEED: f32 = 2000.0;
/// The friction coefficient of a loose body.
const LOOSE_BODY_FRICTION: f32 = 0.6;
/// The angular damping of a loose body, per second. It stands in for rolling resistance, without
/// which a ball on a planet would never come to rest.
const LOOSE_BODY_ANGULAR_DAMPING: f32 = 0.3;
/// A tick that starts more than this many seconds from the end of the last one is a jump in time.
const TIME_JUMP_THRESHOLD: f64 = 1e-6;

pub(crate) struct Engine {
    pub(crate) world: PhysicsWorld,
    pub(crate) gravity: BodyGravity,
    /// The scene time that the bodies have reached, in seconds.
    pub(crate) time: f64,
    /// The loose bodies, in the scene's order.
    pub(crate) loose_bodies: Vec<RigidBodyHandle>,
    /// Rapier's copy of the ground. It can be slow to build, and walkers and skaters do not need
    /// it, so it is built for the first dynamic body.
    ground: Option<Ground>,
    /// Whether a body has been teleported since rapier's scene queries were last updated.
    are_queries_stale: bool,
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
            time: self.time,
            loose_bodies: self.loose_bodies.clone(),
            ground: self.ground.clone(),
            are_queries_stale: self.are_queries_stale,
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
            time: 0.0,
            loose_bodies: Vec::new(),
            ground: None,
            are_queries_stale: false,
        };
        if !level.scene.bodies.is_empty() {
            engine.ensure_ground(level);
        }
        let mut shapes = ShapeCache::default();
        for body in &level.scene.bodies {
            engine.add_loose_body(body, shapes.body_shape(&body.shape));
        }
        engine.update_queries();
        engine
    }

    pub(crate) fn has_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// Builds rapier's copy of the ground, unless it already exists.
    pub(crate) fn ensure_ground(&mut self, level: &Level) {
        if self.ground.is_none() {
            self.ground = Some(Ground::new(&mut self.world, level, self.time));
        }
    }

    /// Gives a new placement to the solid with this index in the scene.
    pub(crate) fn place_solid(&mut self, index: usize, placement: &Placement) {
        if let Some(ground) = &mut self.ground {
            ground.place_solid(&mut self.world, index, placement, self.time);
        }
    }

    fn add_loose_body(&mut self, body: &Body, shape: Option<BodyShape>) {
        let rigid_body = RigidBodyBuilder::dynamic()
            .pose(to_rapier(&body.pose))
            .linvel(body.velocity)
            .angvel(body.spin)
            .angular_damping(LOOSE_BODY_ANGULAR_DAMPING)
            .gravity_scale(body.gravity_scale)
            .ccd_enabled(true);
        let handle = self.world.insert_body(rigid_body);
        if let Some(mut shape) = shape {
            shape.mass_properties.set_mass(body.mass, true);
            let collider = ColliderBuilder::new(shape.shape)
                .mass_properties(shape.mass_properties)
                .friction(LOOSE_BODY_FRICTION)
                .collision_groups(CollisionLayer::LooseBody.groups());
            self.world.insert_collider(collider, Some(handle));
        }
        self.gravity.set_channel(handle, body.channel.as_deref());
        self.loose_bodies.push(handle);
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

    /// Teleports a body, and sets its velocity and whether it is asleep.
    pub(crate) fn set_body_state(
        &mut self,
        handle: RigidBodyHandle,
        state: &Moving,
        is_asleep: bool,
    ) {
        let body = &mut self.world.bodies[handle];
        body.set_position(to_rapier(&state.pose), true);
        let center_of_mass = state.pose.to_world(body.local_center_of_mass());
        body.set_linvel(state.velocity_at(center_of_mass), true);
        body.set_angvel(state.spin, true);
        if is_asleep {
            body.sleep();
        }
        self.are_queries_stale = true;
    }

    /// Makes scene queries see the colliders that have been added or teleported.
    pub(crate) fn update_queries(&mut self) {
        self.world.detect_collisions(&(), &());
    }

    /// Returns the collision queries that characters use.
    pub(crate) fn collision<'a>(&'a self, level: &'a Level) -> LevelCollision<'a> {
        LevelCollision {
            ground: &level.world,
            loose_bodies: self.loose_body_collision(),
        }
    }

    /// Returns collision queries against only the loose bodies, or `None` if there are none.
    pub(crate) fn loose_body_collision(&self) -> Option<RapierCollision<'_>> {
        if self.loose_bodies.is_empty() {
            return None;
        }
        let filter = QueryFilter::new().groups(CollisionLayer::KinematicCapsule.groups());
        let queries = self.world.query_pipeline_with_filter(filter);
        Some(RapierCollision::new(queries, self.time))
    }

    /// Returns the loose body that `surface` belongs to, if any.
    pub(crate) fn loose_body_of(&self, surface: SurfaceId) -> Option<RigidBodyHandle> {
        self.loose_body_collision()?.body_of(surface)
    }

    /// Sets the time at the start of a tick. If time has jumped, moving solids are teleported.
    pub(crate) fn begin_tick(&mut self, time: f64) {
        let has_jumped = (time - self.time).abs() > TIME_JUMP_THRESHOLD;
        if has_jumped && let Some(ground) = &self.ground {
            ground.teleport_moving_solids(&mut self.world, time);
        }
        if self.are_queries_stale {
            self.are_queries_stale = false;
            self.update_queries();
        }
        self.time = time;
    }

    /// Advances the bodies by `dt` seconds. With no ground there is no dynamic body to advance.
    pub(crate) fn step(&mut self, level: &Level, dt: f64) {
        self.world.integration_parameters.dt = dt as f32;
        if let Some(ground) = &mut self.ground {
            ground.before_step(&mut self.world, self.time + dt);
            self.gravity.step(&mut self.world, &level.field, self.time);
        }
        self.time += dt;
    }
}

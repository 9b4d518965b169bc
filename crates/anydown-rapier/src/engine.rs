//! The rapier world of a level.

use std::collections::BTreeMap;

use anydown::scene::Body;
use anydown::{Level, Placement, Pose};
use rapier3d::prelude::*;

use crate::collision::{Furnished, RapierCollision};
use crate::convert::to_rapier;
use crate::endless::TiledGround;
use crate::gravity::BodyGravity;
use crate::shapes::{BodyShape, GroundShape, ShapeCache};

/// What a collider belongs to, which settles what it touches.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Ground,
    Loose,
    /// The stand-in for a walker or a skater, which loose bodies bounce off.
    Shield,
    Hull,
    Limb,
}

impl Role {
    fn group(self) -> Group {
        Group::from_bits_truncate(1 << self as u32)
    }

    pub(crate) fn groups(self) -> InteractionGroups {
        let touches = match self {
            Self::Ground | Self::Loose => Group::ALL,
            Self::Shield => Self::Loose.group(),
            Self::Hull | Self::Limb => Self::Ground.group() | Self::Loose.group(),
        };
        InteractionGroups::new(self.group(), touches, InteractionTestMode::And)
    }
}

/// A collider of the level's ground, at `pose` in its solid's frame.
pub(crate) fn ground_collider(shape: SharedShape, pose: &Pose) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .position(to_rapier(pose))
        .friction(0.8)
        .collision_groups(Role::Ground.groups())
}

pub(crate) struct Engine {
    pub(crate) world: PhysicsWorld,
    pub(crate) gravity: BodyGravity,
    /// Seconds of scene time that the bodies have reached.
    pub(crate) now: f64,
    /// In the scene's order.
    pub(crate) loose: Vec<RigidBodyHandle>,
    movers: Vec<(RigidBodyHandle, Placement)>,
    /// For each of the scene's solids that collides, by its index, once the ground is laid.
    solids: BTreeMap<usize, RigidBodyHandle>,
    tiled: Vec<TiledGround>,
    /// Walkers and skaters do not need rapier's copy of the ground, which can be slow to make.
    pub(crate) has_ground: bool,
    /// A body has been put somewhere that queries do not know of yet.
    pub(crate) is_stale: bool,
}

impl Clone for Engine {
    /// Rapier's pipelines are only scratch space.
    fn clone(&self) -> Self {
        let old = &self.world;
        let world = PhysicsWorld {
            integration_parameters: old.integration_parameters,
            islands: old.islands.clone(),
            broad_phase: old.broad_phase.clone(),
            narrow_phase: old.narrow_phase.clone(),
            bodies: old.bodies.clone(),
            colliders: old.colliders.clone(),
            impulse_joints: old.impulse_joints.clone(),
            ccd_solver: old.ccd_solver.clone(),
            ..PhysicsWorld::new()
        };
        Self {
            world,
            gravity: self.gravity.clone(),
            now: self.now,
            loose: self.loose.clone(),
            movers: self.movers.clone(),
            solids: self.solids.clone(),
            tiled: self.tiled.clone(),
            has_ground: self.has_ground,
            is_stale: self.is_stale,
        }
    }
}

impl Engine {
    pub(crate) fn new(level: &Level) -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.normalized_allowed_linear_error = 0.0005;
        // Reused contacts make a step depend on the past, which two machines do not share.
        world.integration_parameters.contact_recycling = false;
        world.integration_parameters.normalized_max_linear_velocity = 2000.0;
        let mut engine = Self {
            world,
            gravity: BodyGravity::default(),
            now: 0.0,
            loose: Vec::new(),
            movers: Vec::new(),
            solids: BTreeMap::new(),
            tiled: Vec::new(),
            has_ground: false,
            is_stale: false,
        };
        let mut shapes = ShapeCache::default();
        for body in &level.scene.bodies {
            engine.lay_ground(level);
            engine.add_body(body, shapes.of_body(&body.shape));
        }
        // Until this, no query would find the bodies.
        engine.world.detect_collisions(&(), &());
        engine
    }

    pub(crate) fn lay_ground(&mut self, level: &Level) {
        if std::mem::replace(&mut self.has_ground, true) {
            return;
        }
        let mut shapes = ShapeCache::default();
        for (index, solid) in level
            .scene
            .solids
            .iter()
            .enumerate()
            .filter(|(_, solid)| solid.collides)
        {
            let body = self.world.insert_body(RigidBodyBuilder::fixed());
            self.solids.insert(index, body);
            self.place_solid(index, &solid.placement);
            for (pose, shape) in shapes.of_solid(solid) {
                match shape {
                    GroundShape::Whole(shape) => {
                        self.world
                            .insert_collider(ground_collider(shape, &pose), Some(body));
                    }
                    GroundShape::Endless(ground) => {
                        self.tiled.push(TiledGround::new(body, pose, ground))
                    }
                }
            }
        }
    }

    pub(crate) fn place_solid(&mut self, index: usize, placement: &Placement) {
        let Some(&handle) = self.solids.get(&index) else {
            return;
        };
        let (body, is_still) = (&mut self.world.bodies[handle], placement.is_still());
        body.set_body_type(
            if is_still {
                RigidBodyType::Fixed
            } else {
                RigidBodyType::KinematicPositionBased
            },
            true,
        );
        body.set_position(to_rapier(&placement.at_time(self.now).pose), true);
        self.movers.retain(|&(mover, _)| mover != handle);
        self.movers
            .extend((!is_still).then(|| (handle, placement.clone())));
    }

    fn add_body(&mut self, body: &Body, shape: Option<BodyShape>) {
        // With no rolling resistance, a ball on a planet would never come to rest.
        let builder = RigidBodyBuilder::dynamic()
            .angular_damping(0.3)
            .linvel(body.velocity)
            .angvel(body.spin)
            .gravity_scale(body.gravity_scale)
            .ccd_enabled(true);
        let handle = self.world.insert_body(builder.pose(to_rapier(&body.pose)));
        if let Some(BodyShape {
            shape,
            mut mass_properties,
        }) = shape
        {
            mass_properties.set_mass(body.mass, true);
            let collider = ColliderBuilder::new(shape)
                .mass_properties(mass_properties)
                .friction(0.6);
            self.world.insert_collider(
                collider.collision_groups(Role::Loose.groups()),
                Some(handle),
            );
        }
        self.gravity.set_channel(handle, body.channel.as_deref());
        self.loose.push(handle);
    }

    /// The level as characters see it.
    pub(crate) fn collision<'a>(&'a self, level: &'a Level) -> Furnished<'a> {
        Furnished {
            ground: &level.world,
            loose: self.loose_collision(),
        }
    }

    pub(crate) fn loose_collision(&self) -> Option<RapierCollision<'_>> {
        let filter = QueryFilter::new().groups(Role::Shield.groups());
        (!self.loose.is_empty())
            .then(|| RapierCollision::new(self.world.query_pipeline_with_filter(filter), self.now))
    }

    /// Puts the movers where they are at `time`, without sweeping them there.
    pub(crate) fn skip_to(&mut self, time: f64) {
        if (time - self.now).abs() > 1e-6 {
            for (body, placement) in &self.movers {
                self.world.bodies[*body]
                    .set_position(to_rapier(&placement.at_time(time).pose), false);
            }
        }
        if std::mem::take(&mut self.is_stale) {
            self.world.detect_collisions(&(), &());
        }
        self.now = time;
    }

    pub(crate) fn step(&mut self, level: &Level, dt: f64) {
        for (body, placement) in &self.movers {
            self.world.bodies[*body]
                .set_next_kinematic_position(to_rapier(&placement.at_time(self.now + dt).pose));
        }
        self.world.integration_parameters.dt = dt as f32;
        for ground in &mut self.tiled {
            ground.follow_bodies(&mut self.world);
        }
        if self.has_ground {
            self.gravity.step(&mut self.world, &level.field, self.now);
        }
        self.now += dt;
    }
}

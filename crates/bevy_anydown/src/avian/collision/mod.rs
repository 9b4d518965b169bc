//! Implements anydown's [`Collision`] trait for a game that uses avian.
//!
//! [`Ground`](crate::Ground) is answered by the built-in world, which knows where it is at any time.
//! Every other collider is answered by [`colliders`], from avian's present state.

mod colliders;

use anydown::collision::{Capsule, Collision, Groups, Hit, Material, Ray, SurfaceId, Sweep};
use anydown::glam;
use anydown::space::Moving;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use self::colliders::{ColliderQueries, OtherColliders};
use crate::surroundings::is_within;
use crate::{GravityWorld, Union};

/// Marks a collider as a vert ramp: a skater who flies off its lip stays in line with it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Vert;

/// The friction, belt, bounce and other behaviour of one of avian's colliders, for actors and for
/// bodies. Its directions are in the collider's frame.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct SurfaceMaterial(pub Material);

/// The collision groups of one of avian's colliders, which a character or a ray may ignore.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, DerefMut)]
pub struct SurfaceGroups(pub Groups);

type IsEnabled = (Without<ColliderDisabled>, Without<RigidBodyDisabled>);

/// A system parameter that reads avian's colliders. [`Self::at`] turns it into a [`Collision`].
#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    world: Res<'w, GravityWorld>,
    enabled_ground: Query<'w, 's, Option<&'static CollisionLayers>, IsEnabled>,
    parents: Query<'w, 's, &'static ChildOf>,
    others: ColliderQueries<'w, 's>,
}

/// Ground and avian's colliders as a [`Collision`], without sensors, actors, disabled colliders or
/// those of disabled bodies.
///
/// Avian holds the state of one moment. Its colliders' poses at other times are extrapolated from
/// their velocities, which is accurate for about a tick.
#[derive(Clone, Copy)]
pub struct AvianCollision<'a> {
    colliders: &'a Colliders<'a, 'a>,
    now: f64,
    /// An upper bound on the speed of every point of every collider but ground, in m/s.
    max_speed: f32,
    layers: CollisionLayers,
    excluded: Option<Entity>,
}

impl Colliders<'_, '_> {
    /// Returns the collision, given that avian's current state is that of `now`, in seconds of
    /// scene time.
    ///
    /// This looks at every moving body, so call it once for all the queries of a system.
    pub fn at(&self, now: f64) -> AvianCollision<'_> {
        AvianCollision {
            colliders: self,
            now,
            max_speed: self.others.max_speed(),
            layers: CollisionLayers::ALL,
            excluded: None,
        }
    }
}

impl AvianCollision<'_> {
    /// Keeps only the colliders that interact with `layers`.
    #[must_use]
    pub fn layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// Leaves out the colliders of `entity` and of its descendants, such as a character's own.
    #[must_use]
    pub fn excluding(self, entity: Entity) -> Self {
        Self {
            excluded: Some(entity),
            ..self
        }
    }

    /// Keeps only the colliders that the actor on `entity`, which has `layers`, collides with.
    pub(crate) fn for_actor(self, entity: Entity, layers: Option<&CollisionLayers>) -> Self {
        self.layers(layers.copied().unwrap_or_default())
            .excluding(entity)
    }

    /// Returns whether the ground or the collider on `entity`, which has `layers`, counts.
    fn includes(&self, entity: Entity, layers: CollisionLayers) -> bool {
        let is_excluded = |owner| is_within(entity, owner, &self.colliders.parents);
        layers.interacts_with(self.layers) && !self.excluded.is_some_and(is_excluded)
    }

    fn includes_ground(&self, surface: SurfaceId) -> bool {
        let Some(entity) = self.colliders.world.surface_entity(surface) else {
            return false;
        };
        let layers = self.colliders.enabled_ground.get(entity);
        layers.is_ok_and(|layers| self.includes(entity, layers.copied().unwrap_or_default()))
    }

    /// Runs a query on the union of the ground and the other colliders.
    fn query<R>(&self, query: impl FnOnce(Union<'_>) -> R) -> R {
        let world = &self.colliders.world.level().world;
        let ground = world.filtered(|surface| self.includes_ground(surface));
        query(Union(&ground, &OtherColliders(self)))
    }
}

impl Collision for AvianCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.query(|all| all.contacts(capsule, reach, time, report));
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.query(|all| all.cast(ray, time))
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.query(|all| all.frame(surface, time))
    }

    fn depenetration(&self, point: glam::Vec3, time: f64) -> Option<glam::Vec3> {
        self.query(|all| all.depenetration(point, time))
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.query(|all| all.mover_speed(sweep))
    }
}

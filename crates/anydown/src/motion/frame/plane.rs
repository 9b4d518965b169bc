//! Holding motion to a plane, for side-on games.
//!
//! The solids' cross-section with the plane is a 2D level. Seen from within the plane, a surface's
//! normal is its projection, and its gap is longer by the same factor.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::collision::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep};
use crate::field::{Gravity, Query, Sample};
use crate::motion::{Character, Settings, Surroundings};
use crate::space::{Moving, vector};

/// A surface or a pull within this sine of the plane's normal (6°) has no direction in the plane.
const MIN_IN_PLANE_SINE: f32 = 0.1;
/// A rotation that moves the unit normal by less than this is a turn within the plane, but for rounding.
const MIN_TURN: f32 = 2e-5;

/// Holds motion to planes with one normal. Each thing stays in the plane in which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaneLock {
    normal: Vec3,
}

/// The plane that one character is held to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PlaneAnchor {
    pub(super) lock: PlaneLock,
    /// The plane's distance from the origin along its normal, in metres.
    pub(super) offset: f32,
}

impl PlaneLock {
    /// Creates a lock from a normal of any length. Returns `None` if that is zero or not finite.
    pub fn new(normal: impl Into<[f32; 3]>) -> Option<Self> {
        let normal = vector(normal).try_normalize()?;
        Some(Self { normal })
    }

    /// Returns the unit normal.
    pub fn normal(self) -> Vec3 {
        self.normal
    }

    /// Returns the lock as it holds at the query. In an area that has turned, it has turned as far.
    #[must_use]
    pub fn at(self, gravity: &(impl Gravity + ?Sized), query: Query<'_>) -> Self {
        self.turned(gravity.carry(query, 0.0).turn)
    }

    /// Returns the lock after `rotation`. A rotation about the normal leaves it exactly as it is.
    #[must_use]
    pub fn turned(self, rotation: Quat) -> Self {
        let normal = rotation * self.normal;
        if normal.distance(self.normal) > MIN_TURN {
            Self::new(normal).unwrap_or(self)
        } else {
            self
        }
    }

    /// Returns the part of `vector` that lies in the plane.
    pub fn project(self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.normal)
    }

    /// Turns a pull into the plane at its full strength, so that a jump is as high everywhere. One
    /// that is nearly along the normal fades to nothing.
    pub fn gravity(self, pull: Vec3) -> Vec3 {
        let sine = self.project(pull.normalize_or_zero()).length();
        self.project(pull) / sine.max(MIN_IN_PLANE_SINE)
    }

    /// Calls `run` with `surroundings` as they are seen from within the plane.
    pub(crate) fn with_view<R>(
        self,
        surroundings: &Surroundings<'_>,
        run: impl FnOnce(&Surroundings<'_>) -> R,
    ) -> R {
        run(&Surroundings {
            gravity: &PlaneView {
                lock: self,
                inner: surroundings.gravity,
            },
            collision: &PlaneView {
                lock: self,
                inner: surroundings.collision,
            },
            plane_lock: Some(self),
            ..*surroundings
        })
    }
}

impl Surroundings<'_> {
    /// Returns the lock of these surroundings, as it holds at `point` when their step begins.
    pub(crate) fn plane_at(&self, point: Vec3) -> Option<PlaneLock> {
        let query = Query::new(point, self.time).channel(self.channel);
        Some(self.plane_lock?.at(self.gravity, query))
    }

    /// Returns these surroundings with the lock that a character's `settings` give, if they give one.
    pub(crate) fn locked_for(&self, settings: &Settings) -> Self {
        let own_lock = settings.plane_lock.and_then(PlaneLock::new);
        self.plane_lock(own_lock.or(self.plane_lock))
    }
}

impl Character {
    /// Returns the lock that held the character in its last step.
    pub(crate) fn plane_lock(&self) -> Option<PlaneLock> {
        Some(self.frame_memory.plane?.lock)
    }
}

struct PlaneView<'a, T: ?Sized> {
    lock: PlaneLock,
    inner: &'a T,
}

impl<T: ?Sized> PlaneView<'_, T> {
    /// Returns `hit` with its directions in the plane, unless its surface lies along the plane.
    fn flattened(&self, mut hit: Hit) -> Option<Hit> {
        let (normal, sine) = self.lock.project(hit.normal).normalize_and_length();
        hit.normal = normal;
        hit.velocity = self.lock.project(hit.velocity);
        hit.material.belt = self.lock.project(hit.material.belt);
        (sine >= MIN_IN_PLANE_SINE).then_some(hit)
    }
}

impl<G: Gravity + ?Sized> Gravity for PlaneView<'_, G> {
    fn sample(&self, query: Query<'_>) -> Sample {
        let sample = self.inner.sample(query);
        Sample {
            gravity: self.lock.gravity(sample.gravity),
            drag_velocity: self.lock.project(sample.drag_velocity),
            spin: sample.spin.project_onto_normalized(self.lock.normal),
            ..sample
        }
    }

    fn refuses_powers(&self, query: Query<'_>) -> bool {
        self.inner.refuses_powers(query)
    }
}

impl<C: Collision + ?Sized> Collision for PlaneView<'_, C> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.inner.contacts(capsule, reach, time, &mut |hit| {
            let Some(mut flat) = self.flattened(hit) else {
                return;
            };
            let on_axis = hit.point + hit.normal * (capsule.radius + hit.distance);
            flat.distance = hit.distance / hit.normal.dot(flat.normal);
            flat.point = on_axis - flat.normal * (capsule.radius + flat.distance);
            if flat.distance <= reach {
                report(flat);
            }
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let hit = self.inner.cast(ray, time)?;
        Some(self.flattened(hit).unwrap_or(hit))
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.inner.frame(surface, time)
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        let offset = self.inner.depenetration(point, time)?;
        let (direction, length) = self.lock.project(offset).normalize_and_length();
        let is_usable = length > offset.length() * MIN_IN_PLANE_SINE;
        is_usable.then(|| direction * (offset.length_squared() / length))
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.inner.mover_speed(sweep)
    }

    fn can_lift_characters(&self, sweep: &Sweep) -> bool {
        self.inner.can_lift_characters(sweep)
    }
}

//! A projectile's step among surfaces: sticking, bouncing, and sliding with Coulomb friction.
//!
//! 1. Integrate the rest of the step, and trace its chord to the first hit.
//! 2. Stick there, or bounce and return to step 1.
//! 3. If the rebound would be only a brief hop, slide instead. The surface takes all of the rest of
//!    the step's velocity into it, and gives friction in proportion, so that a projectile at rest
//!    on a slope does not creep. The slide is traced too, and may end in another hit.

use glam::Vec3;

use super::flight::Stride;
use super::projectile::Anchor;
use super::{Bounce, Impact, Projectile, trace};
use crate::collision::{Capsule, Filter, Hit, ROUNDING_PER_METRE, Sweep};
use crate::motion::Surroundings;

/// The maximum number of hits in one step. After them, a projectile stays with the last surface.
const MAX_HITS: u32 = 8;
/// A projectile slides if it would rise from a surface for less than this many seconds.
const MIN_RISE_TIME: f32 = 0.05;
/// A slide is traced this many radii away from its surface, so that it does not hit that again.
const SLIDE_LIFT_RADII: f32 = 0.01;
/// A smaller projectile collides as if it had this radius, in metres.
const MIN_RADIUS: f32 = 1e-3;

/// A projectile's straight move to the end of the step, if nothing is in the way.
struct Chord {
    displacement: Vec3,
    /// What is added to the displacement for tracing only.
    lift: Vec3,
    end_velocity: Vec3,
    gravity: Vec3,
}

impl Chord {
    fn in_flight(projectile: &Projectile, remainder: &Surroundings<'_>) -> Self {
        let stride = Stride::of(projectile, remainder);
        Self {
            displacement: stride.mean_velocity * remainder.dt as f32,
            lift: Vec3::ZERO,
            end_velocity: stride.end_velocity,
            gravity: stride.gravity,
        }
    }

    /// Returns the move of a point that rests on the surface of `hit`.
    fn riding(hit: &Hit, center: Vec3, gravity: Vec3, remainder: &Surroundings<'_>) -> Self {
        let dt = remainder.dt as f32;
        let belt = hit.carry_velocity() - hit.velocity;
        let mut displacement = hit.velocity * dt;
        let mut end_velocity = hit.velocity;
        let frame_at = |time| remainder.collision.frame(hit.surface, time);
        if let Some((from, to)) =
            frame_at(remainder.time).zip(frame_at(remainder.time + remainder.dt))
            && from != to
        {
            let end = to.pose.to_world(from.pose.to_local(center));
            displacement = end - center;
            end_velocity = to.velocity_at(end);
        }
        // A surface that accelerates strays from the chord by less than this.
        let bulge = (end_velocity - hit.velocity).dot(hit.normal).abs() * dt;
        Self {
            displacement: displacement + belt * dt,
            lift: hit.normal * (bulge + center.length() * ROUNDING_PER_METRE),
            end_velocity: end_velocity + belt,
            gravity,
        }
    }
}

impl Bounce {
    /// Returns the coefficients of a contact with `hit`.
    fn against(self, hit: &Hit) -> Self {
        let friction = self.friction.max(0.0);
        Self {
            restitution: self.restitution.max(hit.material.bounce).min(1.0),
            friction: friction.min(hit.material.friction.unwrap_or(friction)),
        }
    }

    /// Returns a velocity relative to a surface after it has met that surface.
    fn reflect(self, velocity: Vec3, normal: Vec3) -> Vec3 {
        let impulse = (-velocity.dot(normal)).max(0.0) * (1.0 + self.restitution);
        let slip = velocity.reject_from_normalized(normal);
        velocity + normal * impulse - slip.clamp_length_max(self.friction * impulse)
    }
}

impl Projectile {
    /// Moves through one step in which nothing carries the projectile, and returns its first impact.
    pub(super) fn fly_and_collide(&mut self, step: &Surroundings<'_>) -> Option<Impact> {
        let end_time = step.time + step.dt;
        let mut remainder = *step;
        let mut chord = Chord::in_flight(self, &remainder);
        let mut first = None;
        for hits_left in (0..MAX_HITS).rev() {
            let sweep = self.sweep(chord.displacement + chord.lift, &remainder);
            let Some(found) = trace::first_hit(step.collision, &sweep) else {
                break;
            };
            let hit = found.hit;
            let time = sweep.time_at(found.fraction);
            remainder = step.during(time, end_time - time);
            self.position += chord.displacement * found.fraction;
            self.position -= hit.normal * hit.distance.min(0.0);
            self.velocity = self.velocity.lerp(chord.end_velocity, found.fraction);
            let impact = Impact {
                hit,
                position: self.position,
                time,
                speed: (hit.velocity - self.velocity).dot(hit.normal).max(0.0),
            };
            let Some(bounce) = self.bounce.map(|bounce| bounce.against(&hit)) else {
                self.stick(&hit, &remainder);
                return Some(impact);
            };

            let min_hop_speed = (-chord.gravity.dot(hit.normal)).max(0.0) * MIN_RISE_TIME;
            if impact.speed > min_hop_speed {
                first = first.or(Some(impact));
            }
            if hits_left == 0 {
                chord = Chord::riding(&hit, self.position, chord.gravity, &remainder);
            } else if impact.speed * bounce.restitution > min_hop_speed {
                let relative = self.velocity - hit.carry_velocity();
                self.velocity = hit.carry_velocity() + bounce.reflect(relative, hit.normal);
                chord = Chord::in_flight(self, &remainder);
            } else {
                chord = self.slide(&chord, &hit, bounce.friction, &remainder);
            }
        }
        self.position += chord.displacement;
        self.velocity = chord.end_velocity;
        first
    }

    /// Returns a radius that is large enough to stay on one side of a sheet, despite rounding.
    pub(super) fn collision_radius(&self) -> f32 {
        let rounding = self.position.length() * ROUNDING_PER_METRE;
        self.radius.max(MIN_RADIUS + rounding)
    }

    pub(super) fn filter(&self) -> Filter {
        Filter {
            ignores: self.ignores,
            skips: self.skips,
        }
    }

    fn sweep(&self, displacement: Vec3, remainder: &Surroundings<'_>) -> Sweep {
        let sphere = Capsule {
            a: self.position,
            b: self.position,
            radius: self.collision_radius(),
        };
        Sweep::new(
            sphere,
            displacement,
            remainder.time..remainder.time + remainder.dt,
        )
        .filter(self.filter())
    }

    /// Fixes the projectile to the surface of `hit`, and rides on that for the rest of the step.
    fn stick(&mut self, hit: &Hit, remainder: &Surroundings<'_>) {
        let frame = remainder.collision.frame(hit.surface, remainder.time);
        self.anchor = frame.map(|frame| Anchor {
            surface: hit.surface,
            center: frame.pose.to_local(self.position),
        });
        self.velocity = hit.velocity;
        self.follow_anchor(remainder.collision, remainder.time + remainder.dt);
    }

    /// Returns the rest of `blocked` as a slide along the surface of `hit`.
    fn slide(
        &mut self,
        blocked: &Chord,
        hit: &Hit,
        friction: f32,
        remainder: &Surroundings<'_>,
    ) -> Chord {
        let mut chord = Chord::riding(hit, self.position, blocked.gravity, remainder);
        let inelastic = Bounce {
            restitution: 0.0,
            friction,
        };
        let slip = inelastic.reflect(blocked.end_velocity - chord.end_velocity, hit.normal);
        self.velocity = hit.carry_velocity() + slip;
        chord.displacement += slip * remainder.dt as f32;
        chord.end_velocity += slip;
        chord.lift += hit.normal * (self.collision_radius() * SLIDE_LIFT_RADII);
        chord
    }
}

//! The spring that a hull floats on. Its foot is a ball that finds ground as a walker's does.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ride_height;
use crate::collision::SurfaceId;
use crate::motion::body::{Body, NEAR};
use crate::motion::footing::{Footing, OTHER_GROUND};
use crate::motion::tick::Tick;
use crate::space::quat;
use crate::space::turn::Turn;

/// How fast a body returns to where it was left standing, per second.
const RETURN_RATE: f32 = 15.0;
/// Metres a second at which a foot backs out of what it is in.
const BACK_OUT_SPEED: f32 = 1.0;
/// Shoved this many metres from where it stood, a body stands where it is.
const SHOVE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Leg {
    /// Metres by which the leg was too long at the last step on the ground, and the speed that the spring then added.
    last: Option<(f32, f32)>,
    /// Where an idle body stands, in its ground's frame. Forces alone would let it drift.
    stand: Option<(SurfaceId, Vec3)>,
}

/// What the foot found.
pub(super) struct Foot {
    /// From the ball at rest to the body's centre.
    offset: Vec3,
    /// Relative to the ground, and carried round with the turn of gravity.
    travel: Vec3,
}

impl Foot {
    /// Takes away at once whatever speed would bring the hull down on the ground within the step.
    /// Left to the spring, the force would go on after the hull had stopped, and bounce it.
    pub(super) fn bottom_out(&mut self, tick: &mut Tick<'_>) {
        let Some(normal) = tick.character.ground.map(|ground| ground.normal) else {
            return;
        };
        let room = (ride_height(tick.settings) + self.offset.dot(tick.slopes.up)).max(0.0);
        let excess = normal * (-self.travel.dot(normal) - room * 0.5 / tick.dt).max(0.0);
        self.travel += excess;
        tick.character.velocity += excess;
    }
}

/// Puts the foot down under `center`, from the hull; or if that finds only a step too high, from where it is.
fn reach_down<'a>(tick: &Tick<'a>, center: Vec3, reach: f32) -> (Body<'a>, Option<Footing>) {
    let (slopes, old, most) = (
        tick.slopes,
        tick.character.ground,
        tick.settings.step_height,
    );
    let lower = |mut foot: Body<'a>| {
        let fits = slopes.make_room(&mut foot, Some(slopes.up));
        let most = (foot.center - center).dot(slopes.up) + reach;
        let footing = fits.then(|| slopes.settle(&mut foot, most)).flatten();
        (foot, footing)
    };
    let ball_at = |point: Vec3| {
        Body {
            center: point,
            ..tick.body.clone()
        }
        .foot_probe(NEAR)
    };
    let ride = ride_height(tick.settings);
    let mut foot = ball_at(tick.body.center + tick.body.up * ride);
    // The way there is from the hull, which is known to be on the right side of every surface.
    let lift = if old.is_some() {
        ride + tick.body.radius
    } else {
        ride
    };
    for target in [
        tick.body.center + slopes.up * lift,
        center + slopes.up * lift,
    ] {
        let way = target - foot.center;
        foot.advance(way.normalize_or_zero(), way.length());
    }
    foot.center += (center - foot.center)
        .reject_from_normalized(slopes.up)
        .clamp_length_max(foot.radius * 0.9);
    foot.look();
    let (foot, footing) = lower(foot);
    let is_too_high = footing.zip(old).is_some_and(|(footing, old)| {
        let rise = footing.ground.point - old.point - footing.velocity * tick.dt;
        rise.dot(slopes.up).min(rise.dot(old.normal)) > most + 0.01
    });
    if is_too_high {
        lower(ball_at(center))
    } else {
        (foot, footing)
    }
}

/// `velocity`, less whatever would take the foot into something fixed that it cannot climb.
pub(super) fn fend_off(tick: &Tick<'_>, velocity: Vec3) -> Vec3 {
    let Some(ground) = tick.character.ground else {
        return velocity;
    };
    let own = (velocity - tick.character.ground_velocity).reject_from_normalized(ground.normal);
    let step = (own * tick.dt).clamp_length_max(tick.body.radius * 0.9);
    let (foot, _) = reach_down(tick, tick.body.center + step, tick.settings.step_height);
    let aside = (foot.center - tick.body.center - step).reject_from_normalized(tick.slopes.up);
    let Some(out) = aside
        .try_normalize()
        .filter(|_| aside.length() > foot.slop() * 2.0)
    else {
        return velocity;
    };
    let blocker = foot
        .contacts
        .iter()
        .max_by(|a, b| a.normal.dot(out).total_cmp(&b.normal.dot(out)));
    let Some(blocker) = blocker.filter(|hit| !hit.loose) else {
        return velocity;
    };
    let least = blocker.velocity.dot(out) + ((step + aside).dot(out) / tick.dt).min(BACK_OUT_SPEED);
    velocity + out * (least - velocity.dot(out)).max(0.0)
}

impl Leg {
    /// Finds the ground, and lands on it or leaves it.
    pub(super) fn feel(&mut self, tick: &mut Tick<'_>) -> Foot {
        let (old, up) = (tick.character.ground, tick.slopes.up);
        let turn = Turn::between(tick.character.gravity_up, up, tick.character.facing);
        let stays = old.is_some() && turn.angle < OTHER_GROUND;
        let slope = tick.own_velocity().length() * tick.dt * tick.slopes.steepest_tangent.min(1.0);
        let reach = if stays {
            tick.settings.step_height + slope + 0.1
        } else {
            0.002
        };
        let (ball, footing) = reach_down(tick, tick.body.center, reach);
        let offset = tick.body.center - ball.center;
        let velocity = tick.character.velocity;
        let footing = footing.filter(|footing| {
            old.is_some() || (velocity - footing.velocity).dot(footing.ground.normal) <= 0.0
        });
        let mut travel = Vec3::ZERO;
        if let Some(mut footing) = footing {
            let frame = tick
                .body
                .world
                .frame(footing.ground.surface, tick.body.time);
            footing.velocity = frame.map_or(footing.velocity, |frame| {
                frame.velocity_at(tick.body.center)
            });
            travel = velocity - footing.velocity;
            match old {
                Some(old) => {
                    travel = Turn::between(old.normal, footing.ground.normal, tick.character.facing)
                        .whole()
                        * travel
                }
                None => tick.announce_landing(-travel.dot(up)),
            }
            tick.stand(footing);
        } else {
            tick.leave_ground();
        }
        let has_turned_a_corner = old
            .zip(footing)
            .is_some_and(|(old, new)| old.normal.dot(new.ground.normal) < 0.7);
        if !stays || has_turned_a_corner {
            *self = Self::default();
        }
        Foot { offset, travel }
    }

    /// The velocity that the body should have at the end of a step on the ground.
    pub(super) fn drive(&mut self, tick: &mut Tick<'_>, foot: &Foot) -> Vec3 {
        let Some(ground) = tick.character.ground else {
            return tick.character.velocity;
        };
        let (normal, up, dt, wish) = (ground.normal, tick.slopes.up, tick.dt, tick.wish());
        let run = foot.travel.reject_from_normalized(normal);
        let rate = if wish == Vec3::ZERO {
            tick.settings.braking
        } else {
            tick.settings.acceleration
        };
        let level = (run.reject_from_normalized(up).normalize_or_zero() * run.length())
            .move_towards(wish, rate * dt);
        let mut travel =
            tick.slopes.along(level, normal) + normal * self.spring(tick, foot, normal);

        let frame_at = |time: f64| tick.body.world.frame(ground.surface, time);
        let Some((now, next)) =
            frame_at(tick.body.time).zip(frame_at(tick.body.time + tick.around.dt))
        else {
            return tick.character.ground_velocity + travel;
        };
        let here = now.pose.to_local(tick.body.center);
        let is_here = |&(surface, point): &(SurfaceId, Vec3)| {
            surface == ground.surface && point.distance(here) < SHOVE
        };
        self.stand = (level == Vec3::ZERO)
            .then(|| self.stand.filter(is_here).unwrap_or((ground.surface, here)));
        if let Some((_, point)) = self.stand {
            travel += (now.pose.rotation * (point - here)).reject_from_normalized(normal)
                * RETURN_RATE.min(0.25 / dt);
        }
        let turn = quat::from_axis_angle(tick.body.up, now.spin.dot(tick.body.up) * dt);
        tick.character.facing = turn * tick.character.facing;
        next.velocity_at(next.pose.to_world(here)) + travel
    }

    /// The speed along `normal` after a step of a critically damped spring. It is solved for the
    /// end of the step, so it is stable however stiff.
    fn spring(&mut self, tick: &Tick<'_>, foot: &Foot, normal: Vec3) -> f32 {
        let (stiffness, dt, rising) = (tick.settings.ride_spring, tick.dt, foot.travel.dot(normal));
        let stretch = foot.offset.dot(tick.slopes.up) * normal.dot(tick.slopes.up);
        // Damping the leg, and not the body, lets the body climb stairs without lagging behind them.
        let rate = self
            .last
            .map_or(rising, |(last, added)| (stretch - last) / dt + added * 0.5);
        let damping = stiffness * (2.0 + stiffness * dt);
        let added = -(stiffness * stiffness * stretch + damping * rate) * dt / (1.0 + damping * dt);
        self.last = Some((stretch, added));
        rising + added
    }
}

//! The spring that a hull floats on. Its foot is a ball that finds ground as a walker's does.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::collision::SurfaceId;
use crate::motion::body::{Body, NEAR};
use crate::motion::footing::Footing;
use crate::motion::tick::Tick;
use crate::space::turn::Turn;

/// How fast a body returns to where it was left standing, and backs out of what blocks its foot, per second.
const RETURN_RATE: f32 = 15.0;
/// Metres that the foot may be pressed into something before it pushes back.
const GIVE: f32 = 0.03;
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
    /// The way out of something that the foot cannot climb, and the least speed to go that way.
    barrier: Option<(Vec3, f32)>,
}

impl Foot {
    pub(super) fn fend_off(&self, velocity: Vec3) -> Vec3 {
        self.barrier.map_or(velocity, |(out, least)| velocity + out * (least - velocity.dot(out)).max(0.0))
    }
}

/// Puts the foot down from a step above, or if that finds only a step too high, from where it is.
fn reach_down<'a>(tick: &Tick<'a>, reach: f32) -> (Body<'a>, Option<Footing>) {
    let (slopes, old, most) = (tick.slopes, tick.character.ground, tick.settings.step_height);
    let attempt = |lift: f32| {
        let mut foot = tick.body.foot_probe(NEAR);
        let lifted = foot.advance(slopes.up, lift);
        let fits = slopes.make_room(&mut foot, Some(slopes.up));
        let footing = fits.then(|| slopes.settle(&mut foot, lifted + reach)).flatten();
        (foot, footing)
    };
    let is_a_step = |footing: &Footing| {
        old.is_some_and(|old| {
            let rise = footing.ground.point - old.point - footing.velocity * tick.dt;
            rise.dot(slopes.up) <= most + 0.01 || rise.dot(old.normal) <= most + 0.01
        })
    };
    let from_above = old.map(|_| attempt(most + tick.body.radius * 0.5));
    from_above.filter(|(_, footing)| footing.as_ref().is_some_and(is_a_step)).unwrap_or_else(|| attempt(0.0))
}

impl Leg {
    /// Finds the ground, and lands on it or leaves it.
    pub(super) fn feel(&mut self, tick: &mut Tick<'_>) -> Foot {
        let (old, up) = (tick.character.ground, tick.slopes.up);
        let turn = Turn::between(tick.character.gravity_up, up, tick.character.facing);
        let stays = old.is_some() && turn.angle < crate::motion::footing::OTHER_GROUND;
        let slope = tick.own_velocity().length() * tick.dt * tick.slopes.steepest_tangent.min(1.0);
        let (ball, footing) =
            reach_down(tick, if stays { tick.settings.step_height + slope + 0.1 } else { 0.002 });
        let offset = tick.body.center - ball.center;
        let aside = -offset.reject_from_normalized(up);
        let barrier = (aside.length() > GIVE * 0.4).then(|| {
            let out = aside.normalize();
            let blocker = ball.contacts.iter().max_by(|a, b| a.normal.dot(out).total_cmp(&b.normal.dot(out)));
            (out, blocker.map_or(0.0, |hit| hit.velocity.dot(out)) + (aside.length() - GIVE) * RETURN_RATE)
        });
        let velocity = tick.character.velocity;
        let footing = footing.filter(|footing| {
            old.is_some() || (velocity - footing.velocity).dot(footing.ground.normal) <= 0.0
        });
        let mut travel = Vec3::ZERO;
        if let Some(mut footing) = footing {
            let frame = tick.body.world.frame(footing.ground.surface, tick.body.time);
            footing.velocity = frame.map_or(footing.velocity, |frame| frame.velocity_at(tick.body.center));
            travel = velocity - footing.velocity;
            match old {
                Some(old) => {
                    travel = Turn::between(old.normal, footing.ground.normal, tick.character.facing).whole()
                        * travel
                }
                None => tick.announce_landing(-travel.dot(up)),
            }
            tick.stand(footing);
        } else {
            tick.leave_ground();
        }
        if !stays {
            *self = Self::default();
        }
        Foot { offset, travel, barrier }
    }

    /// The velocity that the body should have at the end of a step on the ground.
    pub(super) fn drive(&mut self, tick: &mut Tick<'_>, foot: &Foot) -> Vec3 {
        let Some(ground) = tick.character.ground else { return tick.character.velocity };
        let (normal, up, dt, wish) = (ground.normal, tick.slopes.up, tick.dt, tick.wish());
        let run = foot.travel.reject_from_normalized(normal);
        let rate = if wish == Vec3::ZERO { tick.settings.braking } else { tick.settings.acceleration };
        let level =
            (run.reject_from_normalized(up).normalize_or_zero() * run.length()).move_towards(wish, rate * dt);
        let mut travel = tick.slopes.along(level, normal) + normal * self.spring(tick, foot, normal);

        let frame_at = |time: f64| tick.body.world.frame(ground.surface, time);
        let Some((now, next)) = frame_at(tick.body.time).zip(frame_at(tick.body.time + tick.around.dt))
        else {
            return tick.character.ground_velocity + travel;
        };
        let here = now.pose.to_local(tick.body.center);
        let is_here =
            |&(surface, point): &(SurfaceId, Vec3)| surface == ground.surface && point.distance(here) < SHOVE;
        self.stand =
            (level == Vec3::ZERO).then(|| self.stand.filter(is_here).unwrap_or((ground.surface, here)));
        if let Some((_, point)) = self.stand {
            travel += (now.pose.rotation * (point - here)).reject_from_normalized(normal)
                * RETURN_RATE.min(0.25 / dt);
        }
        let turn = Quat::from_axis_angle(tick.body.up, now.spin.dot(tick.body.up) * dt);
        tick.character.facing = turn * tick.character.facing;
        next.velocity_at(next.pose.to_world(here)) + travel
    }

    /// The speed along `normal` after a step of a critically damped spring. It is solved for the
    /// end of the step, so it is stable however stiff.
    fn spring(&mut self, tick: &Tick<'_>, foot: &Foot, normal: Vec3) -> f32 {
        let (stiffness, dt, rising) = (tick.settings.ride_spring, tick.dt, foot.travel.dot(normal));
        let stretch = foot.offset.dot(tick.slopes.up) * normal.dot(tick.slopes.up);
        // Damping the leg, and not the body, lets the body climb stairs without lagging behind them.
        let rate = self.last.map_or(rising, |(last, added)| (stretch - last) / dt + added * 0.5);
        let damping = stiffness * (2.0 + stiffness * dt);
        let added = -(stiffness * stiffness * stretch + damping * rate) * dt / (1.0 + damping * dt);
        self.last = Some((stretch, added));
        rising + added
    }
}

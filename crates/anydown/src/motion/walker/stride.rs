//! Walking. Each stride moves along the ground, backs out of walls or steps up them, and settles.

use glam::Vec3;

use crate::motion::Ground;
use crate::motion::body::{Body, NEAR};
use crate::motion::footing::{Footing, OTHER_GROUND};
use crate::motion::tick::Tick;
use crate::space::planes::HalfSpaces;
use crate::space::turn::Turn;

/// Gravity that turns this many radians in a stride has crossed a crease, as in a room's corner.
const CREASE: f32 = 0.35;

/// Stands on `footing`, running in the direction of `level` at its speed.
pub(super) fn run_on(tick: &mut Tick<'_>, footing: Footing, level: Vec3) {
    tick.character.velocity = footing.velocity + tick.slopes.along(level, footing.ground.normal);
    tick.stand(footing);
}

/// The run at its full speed, but level.
fn level_run(tick: &Tick<'_>) -> Vec3 {
    let run = tick.own_velocity();
    run.reject_from_normalized(tick.slopes.up)
        .normalize_or_zero()
        * run.length()
}

pub(super) fn accelerate(tick: &mut Tick<'_>) {
    let (Some(ground), wish) = (tick.character.ground, tick.wish()) else {
        return;
    };
    let rate = if wish == Vec3::ZERO {
        tick.settings.braking
    } else {
        tick.settings.acceleration
    };
    let level = level_run(tick).move_towards(wish, rate * tick.dt);
    tick.character.velocity =
        tick.character.ground_velocity + tick.slopes.along(level, ground.normal);
}

/// Walks until the tick ends or the ground does.
pub(super) fn walk(tick: &mut Tick<'_>) {
    let (start, end) = (tick.body.time, tick.around.time + tick.around.dt);
    let seconds = (end - start) as f32;
    let fastest = tick
        .character
        .velocity
        .length()
        .max(tick.own_velocity().length());
    let strides = tick.body.strides(fastest * seconds);
    for number in 1..=strides {
        let turn = tick.ride(start + (end - start) * f64::from(number) / f64::from(strides));
        let character = &mut *tick.character;
        character.velocity =
            turn * (character.velocity - character.ground_velocity) + character.ground_velocity;
        if stride(tick, seconds / strides as f32) == Crossed::Crease {
            // In the very corner both walls are as near, and gravity could go back to the first.
            stride(tick, NEAR / tick.own_velocity().length().max(0.1));
        }
        if tick.character.ground.is_none() {
            return;
        }
    }
    tick.feel();
}

#[derive(PartialEq)]
enum Crossed {
    Crease,
    Nothing,
}

fn stride(tick: &mut Tick<'_>, seconds: f32) -> Crossed {
    let Some(ground) = tick.character.ground else {
        return Crossed::Nothing;
    };
    let (run, level, old_up) = (tick.own_velocity(), level_run(tick), tick.slopes.up);
    let (from, step) = (tick.body.center, run * seconds);
    tick.body.shift(step);
    tick.feel();
    let turn = Turn::between(old_up, tick.slopes.up, tick.character.facing);
    let floor = if tick.slopes.holds(ground.normal) {
        ground.normal
    } else {
        tick.slopes.up
    };
    let drop = match turn.angle < OTHER_GROUND {
        true => {
            tick.settings
                .step_height
                .max(step.length() * tick.slopes.steepest_tangent)
                + NEAR
        }
        false => NEAR,
    };

    let obstacle = tick.body.contacts.iter().any(|hit| {
        hit.distance < -tick.body.slop()
            && !tick.slopes.holds(hit.normal)
            && hit.normal.dot(step) < 0.0
    });
    let wedged = !tick.slopes.make_room(&mut tick.body, Some(floor));
    if wedged {
        tick.body.center = from;
        tick.body.look();
        tick.make_room();
    }
    let stepped = obstacle
        .then(|| step_up(tick, from, step, &ground))
        .flatten();
    let Some(footing) = stepped.or_else(|| tick.slopes.settle(&mut tick.body, drop)) else {
        // Rounding the edge has tipped the run downward, which would make a dive of every drop.
        if run.dot(old_up) < 0.0 {
            tick.character.velocity = tick.character.ground_velocity + level;
        }
        tick.leave_ground();
        return Crossed::Nothing;
    };
    let level = if wedged && stepped.is_none() {
        Vec3::ZERO
    } else {
        turn.whole() * level
    };
    run_on(tick, footing, level.reject_from_normalized(tick.slopes.up));
    if obstacle {
        slide_along_walls(tick, &footing);
    }
    if turn.angle > CREASE && tick.slopes.up.dot(run) < 0.0 {
        Crossed::Crease
    } else {
        Crossed::Nothing
    }
}

/// Tries the stride again from a step higher, and keeps it if that gets farther and finds ground.
fn step_up(tick: &mut Tick<'_>, from: Vec3, step: Vec3, old: &Ground) -> Option<Footing> {
    let (slopes, most) = (tick.slopes, tick.settings.step_height);
    let ahead = step.reject_from_normalized(slopes.up);
    let progress = |body: &Body<'_>| (body.center - from).dot(ahead.normalize_or_zero());
    let mut body = tick.body.clone();
    body.center = from;
    body.look();
    let lift = body.advance(slopes.up, most + body.slop() * 4.0);
    body.shift(ahead);
    let gain = |body: &Body<'_>| progress(body) > progress(&tick.body) + body.slop();
    (slopes.make_room(&mut body, Some(slopes.up)) && gain(&body)).then_some(())?;
    let footing = slopes.settle(&mut body, lift + NEAR)?;
    ((footing.ground.point - old.point).dot(slopes.up) <= most + body.slop() * 10.0 && gain(&body))
        .then(|| {
            tick.body = body;
            footing
        })
}

fn slide_along_walls(tick: &mut Tick<'_>, footing: &Footing) {
    let (mut walls, velocity) = (HalfSpaces::default(), tick.character.velocity);
    for hit in tick.body.touching().rev() {
        let stood_on = hit.normal.dot(tick.slopes.up) > 0.0
            && (footing.ground.point - hit.point)
                .reject_from_normalized(tick.slopes.up)
                .length()
                < 1e-3 + tick.body.slop();
        let outward = hit
            .normal
            .reject_from_normalized(footing.ground.normal)
            .try_normalize();
        if let Some(outward) = outward.filter(|_| !stood_on && !tick.slopes.holds(hit.normal)) {
            walls.add(outward, outward.dot(hit.velocity - velocity));
        }
    }
    tick.character.velocity = walls
        .least_move()
        .map_or(footing.velocity, |change| velocity + change);
}

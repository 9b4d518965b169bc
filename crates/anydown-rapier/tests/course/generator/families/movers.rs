//! Solids that carry, push and squeeze the character.

use std::f32::consts::{PI, SQRT_2};

use anydown::glam::{Quat, Vec3};
use anydown::motion::{ControllerKind, Event, Input};
use anydown::space::Motion;

use crate::generator::case::Case;
use crate::generator::layout::{Block, GRAVITY, Layout, WIDE, block, floor};
use crate::generator::run::{Run, top_speed};
use crate::generator::{Verdict, require};

/// The gap under a mover that sweeps the floor, in metres.
const FLOOR_GAP: f32 = 0.02;
/// The distance that a rider may drift on its platform, in metres.
const MAX_DRIFT: f32 = 0.05;

/// Returns the top speed of a shuttle, in m/s.
fn shuttle_speed(stroke: f32, period: f32) -> f32 {
    PI * stroke / period
}

/// Stands on `platform` for `seconds`, and requires that the character keeps its place on it.
fn ride(case: &Case, platform: &Block, feet: Vec3, seconds: f32) -> Result<Run, String> {
    let mut run = Run::new(case, &Layout::of_blocks([platform.clone()]), feet, Vec3::X);
    let start = run.settle()?;
    run.hold(seconds, Input::default())?;
    let place = platform.placement.pose.to_local(feet);
    run.require_since(start, "drifts", |state, time| {
        let expected = platform.placement.at_time(time).pose.to_world(place);
        state.position.distance(expected) <= MAX_DRIFT
    })?;
    run.require_grounded_since(start)?;
    Ok(run)
}

/// Keeps its place and its facing on a turning platform, and then walks to the middle.
pub(super) fn turntable(case: &mut Case) -> Verdict {
    let spin = case.draw("spin", -100.0..100.0);
    let distance = case.draw("distance", 0.8..3.0);
    let feet = case.draw_heading(180.0) * distance;
    let table =
        block(-5.0..5.0, -0.3..0.0, -5.0..5.0).moving(Motion::default().spin(Vec3::Y * spin));
    let mut run = ride(case, &table, feet, 3.0)?;
    let facing = Quat::from_rotation_y(spin.to_radians() * run.time() as f32) * Vec3::X;
    let error = run.state().facing.angle_between(facing).to_degrees();
    require!(
        error < 2.0,
        "faces {error:.1}° away from its direction on the platform"
    );
    if case.controller == ControllerKind::Skater {
        return Ok(());
    }
    let inward = |feet: Vec3| -feet.with_y(0.0).normalize();
    run.steer(inward, distance, |feet| feet.length() < 0.4)
}

/// Keeps its place on a platform that goes to and fro, with less acceleration than gravity's.
pub(super) fn lift(case: &mut Case) -> Verdict {
    let period = case.draw("period", 1.0..4.0);
    let acceleration = case.draw("acceleration", 1.0..0.8 * GRAVITY);
    let stroke = acceleration * (period / PI).powi(2) / 2.0;
    let elevation = case.choose("elevation", &[90.0_f32, -90.0, 45.0, 0.0]);
    let offset = Quat::from_rotation_z(elevation.to_radians()) * Vec3::X * stroke;
    let thickness = case.draw("thickness", 0.03..0.5);
    let platform = block(-1.0..1.0, -thickness..0.0, -1.0..1.0)
        .moving(Motion::default().shuttle(offset, period, 0.0));
    ride(case, &platform, Vec3::ZERO, period).map(drop)
}

/// Stays in front of a thin wall that sweeps the floor at any speed, on its feet or as a ragdoll.
pub(super) fn fast_wall(case: &mut Case) -> Verdict {
    const START: f32 = -2.0;
    let thickness = case.choose("thickness", &[0.01, 0.05, 0.2, 1.0]);
    let speed = case.draw("wall_speed", 2.0..100.0);
    case.settings.ragdoll_time = case.choose("ragdoll_time", &[0.0, 0.0, 2.0]);
    let heading = -case.draw_heading(60.0);
    let wall = block(START - thickness..START, FLOOR_GAP..20.0, WIDE)
        .moving(Motion::default().velocity(Vec3::X * speed));
    let layout = Layout::of_blocks([block(-10.0..200.0, -1.0..0.0, WIDE), wall]);
    let mut run = Run::new(case, &layout, Vec3::ZERO, heading);
    let input = if case.toss("runs_at_it") {
        run.toward(heading)
    } else {
        Input::default()
    };
    run.hold(-START / speed + 0.7, input)?;
    // A ragdoll's feet are reckoned from its pelvis, and may be behind the wall while it is not.
    let margin = if case.settings.ragdoll_time > 0.0 {
        case.settings.height / 2.0
    } else {
        0.0
    };
    run.require_since(0, "is behind the wall", |state, time| {
        state.position.x + margin > START + speed * time as f32
    })?;
    require_not_thrown(&run, speed + case.speed)
}

/// Is swept along by a thin paddle that turns about the origin, until it slides off the end.
pub(super) fn paddle(case: &mut Case) -> Verdict {
    const REACH: f32 = 4.0;
    case.settings.ragdoll_time = 0.0;
    let half = case.choose("thickness", &[0.02, 0.1, 0.4]) / 2.0;
    let spin = case.draw("spin", 30.0..400.0);
    let feet = Vec3::NEG_Z * case.draw("distance", 1.0..3.0);
    let paddle = block(-REACH..REACH, FLOOR_GAP..3.0, -half..half)
        .moving(Motion::default().spin(Vec3::Y * spin));
    let layout = Layout::of_blocks([block(-100.0..100.0, -1.0..0.0, -100.0..100.0), paddle]);
    let mut run = Run::new(case, &layout, feet, Vec3::X);
    run.hold(200.0 / spin, Input::default())?;
    let has_moved = run.feet().distance(feet) > 0.5;
    require!(has_moved, "is not pushed: is {}", run.place());
    // A body that slides freely along the paddle gains as much speed outward as it has forward.
    require_not_thrown(
        &run,
        spin.to_radians() * (REACH + case.settings.radius) * SQRT_2,
    )
}

/// Is pushed to the end of a piston's stroke.
pub(super) fn piston(case: &mut Case) -> Verdict {
    const START: f32 = -0.8;
    case.settings.ragdoll_time = 0.0;
    let thickness = case.choose("thickness", &[0.02, 0.2, 2.0]);
    let stroke = case.draw("stroke", 1.5..5.0);
    let period = case.draw("period", 0.4..3.0);
    let head = block(START - thickness..START, FLOOR_GAP..3.0, -3.0..3.0)
        .moving(Motion::default().shuttle(Vec3::X * stroke, period, 0.0));
    let layout = Layout::of_blocks([floor(), head]);
    let mut run = Run::new(case, &layout, Vec3::ZERO, Vec3::X);
    run.hold(period * 0.75, Input::default())?;
    require!(
        run.feet().x > START + stroke,
        "is left behind {}",
        run.place()
    );
    require_not_thrown(&run, shuttle_speed(stroke, period))
}

#[derive(Clone, Copy, Debug)]
enum Crusher {
    /// A platform that rises to the ceiling.
    Lift,
    /// A block that comes down to the floor.
    Press,
    /// A block that closes on a wall.
    Ram,
}

/// Is caught by a mover in a sealed room with thin walls. Gets an event, stays in the room, is not
/// thrown, and stands free when the mover has gone back.
pub(super) fn crusher(case: &mut Case) -> Verdict {
    const HALF_ROOM: f32 = 4.0;
    const CEILING: f32 = 3.0;
    case.settings.ragdoll_time = 0.0;
    let kind = case.choose("kind", &[Crusher::Lift, Crusher::Press, Crusher::Ram]);
    let wall = case.choose("wall", &[0.02, 0.2, 1.0]);
    let half = case.draw("half_width", 1.0..3.0);
    let period = case.draw("period", 2.6..5.0);
    // This is the fraction of the body's size that is left between the mover and the room.
    let room_left = case.draw("room_left", 0.1..0.7);
    let headroom = case.settings.height * room_left;
    let (mover, feet, offset) = match kind {
        Crusher::Lift => (
            block(-half..half, -3.0..0.2, -half..half),
            Vec3::Y * 0.2,
            Vec3::Y * (CEILING - 0.2 - headroom),
        ),
        Crusher::Press => (
            block(-half..half, 2.5..5.5, -half..half),
            Vec3::ZERO,
            Vec3::NEG_Y * (2.5 - headroom),
        ),
        Crusher::Ram => (
            block(-1.0..HALF_ROOM - 2.0, -0.5..CEILING + 0.5, -half..half),
            Vec3::X * (HALF_ROOM - 1.0),
            Vec3::X * (2.0 - case.settings.radius * 2.0 * room_left),
        ),
    };
    let outer = || -HALF_ROOM - wall..HALF_ROOM + wall;
    let mut blocks = vec![
        mover.moving(Motion::default().shuttle(offset, period, 0.0)),
        block(outer(), -wall..0.0, outer()),
        block(outer(), CEILING..CEILING + wall, outer()),
    ];
    for quarter in 0..4 {
        let side = block(HALF_ROOM..HALF_ROOM + wall, 0.0..CEILING, outer());
        blocks.push(side.turned(Quat::from_rotation_y(quarter as f32 * PI / 2.0)));
    }

    let mut run = Run::new(case, &Layout::of_blocks(blocks), feet, Vec3::Z);
    run.invariants.allows_squeeze = true;
    run.hold(period, Input::default())?;
    run.invariants.allows_squeeze = false;
    run.hold(0.1, Input::default())?;
    require!(
        run.events.contains(&Event::Squeezed),
        "gets no squeezed event"
    );
    run.require_since(0, "is out of the room", |state, _| {
        let middle = state.position + state.up * case.settings.height / 2.0;
        middle.with_y(0.0).abs().max_element() < HALF_ROOM && (0.0..CEILING).contains(&middle.y)
    })?;

    // A character that slips off the lift falls from it.
    let fall_speed = (2.0 * GRAVITY * offset.y.max(0.0)).sqrt();
    let speed = shuttle_speed(offset.length(), period).max(fall_speed);
    let max_move = speed / case.rate as f32 + case.settings.radius;
    for pair in run.states.windows(2) {
        let [from, to] = [pair[0].position, pair[1].position];
        require!(
            from.distance(to) <= max_move,
            "is moved from {from:.2} to {to:.2} in a tick"
        );
    }
    require_not_thrown(&run, speed)
}

/// Requires that the character has never gone much faster than the `speed` that it was given.
fn require_not_thrown(run: &Run, speed: f32) -> Verdict {
    let found = top_speed(&run.states);
    require!(
        found <= speed * 1.2 + 1.0,
        "is thrown at {found:.1} m/s by {speed:.1} m/s"
    );
    Ok(())
}

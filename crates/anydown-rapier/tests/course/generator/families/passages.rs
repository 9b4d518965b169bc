//! Walls, doors and dead ends.

use anydown::glam::{Quat, Vec3};
use anydown::motion::ControllerKind;
use rand::RngExt;

use crate::generator::case::Case;
use crate::generator::layout::{FAR, Layout, WIDE, block, floor};
use crate::generator::run::Run;
use crate::generator::{Verdict, require};

/// The height of a wall, in metres.
const WALL_HEIGHT: f32 = 4.0;

/// Slides along a wall of panels that are flush or almost flush, and does not catch on them.
pub(super) fn wall_seams(case: &mut Case) -> Verdict {
    const TIMED_SECONDS: f32 = 2.0;
    let panel = case.draw("panel", 0.1..0.3) * case.speed.max(3.0);
    let unevenness = if case.toss("flush") {
        0.0
    } else {
        case.draw("unevenness", 0.0002..0.003)
    };
    let heading = Quat::from_rotation_y(case.draw("angle", 3.0..50.0).to_radians()) * Vec3::X;
    let seam_height = case.draw("seam_height", 0.2..1.7);

    let mut blocks = vec![floor()];
    let columns = ((case.speed * (TIMED_SECONDS + 0.6) + 1.0) / panel).ceil() as i32;
    for column in -2..columns {
        let near = column as f32 * panel;
        for heights in [0.0..seam_height, seam_height..WALL_HEIGHT] {
            let face = -case.settings.radius - unevenness * case.rng.random::<f32>();
            blocks.push(block(near..near + panel, heights, face - 0.2..face));
        }
    }
    let mut run = Run::new(case, &Layout::of_blocks(blocks), Vec3::ZERO, heading);
    run.hold(0.5, run.toward(heading))?;
    let from = run.feet();
    run.hold(TIMED_SECONDS, run.toward(heading))?;
    let speed = (run.feet().x - from.x) / TIMED_SECONDS;
    let expected = case.speed * heading.x;
    require!(
        speed >= expected * 0.9,
        "slides at {speed:.2} m/s, not {expected:.2}"
    );
    run.require_since(0, "leaves the wall or the floor", |state, _| {
        state.position.y.abs() < 0.03 && state.position.z < 0.06
    })
}

/// Returns a floor, and a wall with one opening round z = 0.
fn doorway(width: f32, height: f32, thickness: f32) -> Layout {
    let half = width / 2.0;
    Layout::of_blocks([
        floor(),
        block(0.0..thickness, 0.0..WALL_HEIGHT, -FAR..-half),
        block(0.0..thickness, 0.0..WALL_HEIGHT, half..FAR),
        block(0.0..thickness, height..WALL_HEIGHT, -half..half),
    ])
}

/// Passes a door that is a little larger than the body, even if it brushes a post.
pub(super) fn door(case: &mut Case) -> Verdict {
    let spare_width = case.draw("spare_width", 0.02..0.3);
    let spare_height = case.draw("spare_height", 0.02..0.2);
    let thickness = case.draw("thickness", 0.05..1.0);
    // A post would turn a skater, and so it has to be on a clear line.
    let brush = if case.controller == ControllerKind::Skater {
        0.0
    } else {
        0.08
    };
    let max_offset = spare_width * 0.45 + brush;
    let offset = case.draw("offset", -max_offset..max_offset);
    let width = case.settings.radius * 2.0 + spare_width;
    let layout = doorway(width, case.settings.height + spare_height, thickness);
    let mut run = Run::new(case, &layout, [-1.0, 0.0, offset], Vec3::X);
    run.settle()?;
    run.travel(Vec3::X, thickness + 1.5, |feet| feet.x > thickness + 0.5)
}

/// Is stopped by a door that is too low or too narrow, and can back away from it.
pub(super) fn small_door(case: &mut Case) -> Verdict {
    let mut width = case.settings.radius * 2.0;
    let mut height = case.settings.height;
    if case.toss("low") {
        width += 0.5;
        height *= case.draw("height_fraction", 0.6..0.95);
    } else {
        width *= case.draw("width_fraction", 0.5..0.95);
        height += 0.5;
    }
    let layout = doorway(width, height, case.draw("thickness", 0.05..1.0));
    let mut run = Run::new(case, &layout, [-1.0, 0.0, 0.0], Vec3::X);
    run.hold(run.time_for(1.2), run.toward(Vec3::X))?;
    run.require_since(0, "gets into the door", |state, _| state.position.x < 0.0)?;
    if case.controller == ControllerKind::Skater {
        return Ok(());
    }
    run.require_still(run.toward(Vec3::X))?;
    run.travel(Vec3::NEG_X, 1.0, |feet| feet.x < -1.0)
}

/// Runs into two walls that meet, or under a roof that meets the floor. Stops there, and gets out.
pub(super) fn wedge(case: &mut Case) -> Verdict {
    let radius = case.settings.radius;
    let mut blocks = vec![floor()];
    let mut heading = Vec3::X;
    // The tip is at the origin, and the body touches both sides this far before it.
    let stop_distance = if case.toss("roof") {
        let angle = case.draw("angle", 8.0..60.0).to_radians();
        blocks.push(block(-FAR..0.0, 0.0..0.3, WIDE).turned(Quat::from_rotation_z(-angle)));
        (case.settings.eye_height() + radius / angle.cos()) / angle.tan()
    } else {
        let half_angle = case.draw("angle", 10.0..120.0).to_radians() / 2.0;
        for side in [-1.0, 1.0] {
            let wall = block(-FAR..0.0, 0.0..WALL_HEIGHT, 0.0..0.3 * side);
            blocks.push(wall.turned(Quat::from_rotation_y(half_angle * side)));
        }
        // The heading leads toward the tip along either wall.
        heading = case.draw_heading((80.0 - half_angle.to_degrees()).min(30.0) / 2.0);
        radius / half_angle.sin()
    };
    let start = -stop_distance - 0.8;
    let mut run = Run::new(case, &Layout::of_blocks(blocks), [start, 0.0, 0.0], heading);
    run.hold(run.time_for(1.6), run.toward(heading))?;
    run.require_still(run.toward(heading))?;
    run.require_since(0, "is lifted", |state, _| state.position.y < 0.03)?;
    run.travel(Vec3::NEG_X, run.feet().x - start, |feet| feet.x < start)
}

//! Single steps and slopes, which are climbed or not by their height and angle.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{ControllerKind, Input};

use crate::generator::case::Case;
use crate::generator::layout::{Block, FAR, Layout, WIDE, block, floor};
use crate::generator::run::{HEIGHT_TOLERANCE, Run};
use crate::generator::{Verdict, require};

fn step(height: f32) -> Block {
    block(0.0..FAR, 0.0..height, WIDE)
}

/// Returns a slab whose top climbs along +X from the origin.
fn slope(degrees: f32, length: f32) -> Block {
    block(0.0..length, -0.5..0.0, WIDE).turned(Quat::from_rotation_z(degrees.to_radians()))
}

/// Gives half of the cases another radius, and half another step height.
fn draw_body(case: &mut Case) {
    if case.toss("other_radius") {
        case.settings.radius = case.draw("radius", 0.2..0.9);
    }
    if case.toss("other_step_height") {
        case.settings.step_height = case.choose("step_height", &[0.05, 0.1, 0.2, 0.45, 0.6]);
    }
}

/// Crosses a kerb on ground that slopes up, down or sideways.
pub(super) fn kerb_on_slope(case: &mut Case) -> Verdict {
    let kerb = case.draw("kerb", 0.05..0.26);
    let angle = case.draw("slope", 0.0..25.0).to_radians();
    let uphill = case.choose("uphill", &[0.0_f32, 0.0, 45.0, 90.0, 135.0, 180.0, 270.0]);
    let tilt = Quat::from_axis_angle(Quat::from_rotation_y(uphill.to_radians()) * Vec3::Z, angle);
    let along_slope = case.draw_heading(45.0);
    let heading = (tilt * along_slope).with_y(0.0).normalize();

    let layout = Layout::of_blocks([floor(), step(kerb)].map(|block| block.turned(tilt)));
    let to_center = Vec3::Y * case.settings.radius;
    // This gives the point under the lower sphere, in the slope's frame.
    let on_slope = |feet: Vec3| tilt.conjugate() * (feet + to_center) - to_center;
    let feet = tilt * (Vec3::NEG_X + to_center) - to_center;
    let mut run = Run::new(case, &layout, feet, heading);
    let start = run.settle()?;
    run.travel(heading, 2.2 / along_slope.x, |feet| on_slope(feet).x > 1.0)?;
    run.require_still(Input::default())?;
    let error = on_slope(run.feet()).y - kerb;
    // A hover character may measure its height along gravity from its feet, not from its sphere.
    let tolerance = HEIGHT_TOLERANCE + case.settings.radius * (1.0 - angle.cos());
    require!(
        error.abs() <= tolerance,
        "rests {error:.3} m off the kerb {}",
        run.place()
    );
    run.require_grounded_since(start)
}

/// Mounts a kerb that it meets at a small angle, and does not slide along it.
pub(super) fn glancing_kerb(case: &mut Case) -> Verdict {
    case.draw_speed(0.6..10.0);
    let kerb = case.draw("kerb", 0.05..0.28);
    let angle = case.draw("angle", 3.0..30.0).to_radians();
    let heading = Vec3::new(angle.sin(), 0.0, angle.cos());
    let layout = Layout::of_blocks([floor(), step(kerb)]);
    let mut run = Run::new(case, &layout, [-0.35, 0.0, -10.0], heading);
    let start = run.settle()?;
    run.travel(heading, 0.7 / heading.x, |feet| feet.x > 0.35)?;
    run.require_rest_at(kerb)?;
    run.require_grounded_since(start)
}

/// Goes up and down a step that is just under `step_height`.
pub(super) fn low_step(case: &mut Case) -> Verdict {
    draw_body(case);
    let radius = case.settings.radius;
    let step_height = case.settings.step_height;
    // A hover character needs room for its hull above the step.
    case.settings.height = case.settings.height.max(2.0 * radius + step_height + 0.1);
    let height = step_height * case.draw("fraction", 0.85..0.98);
    let heading = case.draw_heading(60.0);
    let margin = radius + 0.3;
    let layout = Layout::of_blocks([floor(), step(height)]);
    let mut run = Run::new(case, &layout, [-margin, 0.0, 0.0], heading);
    let start = run.settle()?;
    run.travel(heading, 2.0 * margin / heading.x + height, |feet| {
        feet.x > margin
    })?;
    run.require_rest_at(height)?;
    let way_back = (run.feet().x + margin) / heading.x + height;
    run.travel(-heading, way_back, |feet| feet.x < -margin)?;
    run.require_rest_at(0.0)?;
    run.require_grounded_since(start)
}

/// Is stopped by a step that is over `step_height`, even by a little.
pub(super) fn high_step(case: &mut Case) -> Verdict {
    draw_body(case);
    let excess = if case.toss("barely") {
        0.01..0.05
    } else {
        0.05..0.4
    };
    let height = case.settings.step_height + case.draw("excess", excess);
    let heading = case.draw_heading(60.0);
    let margin = case.settings.radius + case.draw("run_up", 0.05..1.2);
    let layout = Layout::of_blocks([floor(), step(height)]);
    let mut run = Run::new(case, &layout, [-margin, 0.0, -heading.z * 10.0], heading);
    run.hold(run.time_for(margin / heading.x), run.toward(heading))?;
    let limit = case.settings.step_height;
    run.require_since(0, "climbs the step", |state, _| {
        state.position.x < 0.0 && state.position.y <= limit
    })?;
    if case.controller == ControllerKind::Skater {
        return Ok(());
    }
    run.require_still(run.toward(Vec3::X))?;
    require!(run.feet().x < 0.0, "climbs the step {}", run.place());
    Ok(())
}

/// Is stopped by a wall whose courses are low, and recede by too little to stand on.
pub(super) fn receding_wall(case: &mut Case) -> Verdict {
    let course = case.draw("course", 0.15..0.28);
    let setback = case.draw("setback", 0.005..0.04);
    let heading = case.draw_heading(45.0);
    let wall =
        (0..16).map(|index| step(course).shifted(Vec3::new(setback, course, 0.0) * index as f32));
    let layout = Layout::of_blocks(wall.chain([floor()]));
    let mut run = Run::new(case, &layout, [-0.8, 0.0, 0.0], heading);
    require_stopped_at_the_foot(case, &mut run, heading)
}

/// Walks up a slope that is under `max_slope`, stands on it, and walks down again.
pub(super) fn ramp(case: &mut Case) -> Verdict {
    let degrees = case.draw("slope", 5.0..43.0);
    let heading = case.draw_heading(60.0);
    let layout = Layout::of_blocks([floor(), slope(degrees, 10.0)]);
    let stretch = 1.0 / (heading.x * degrees.to_radians().cos());
    let mut run = Run::new(case, &layout, [-0.6, 0.0, 0.0], heading);
    let start = run.settle()?;
    run.travel(heading, 1.6 * stretch, |feet| feet.x > 1.0)?;
    run.require_still(Input::default())?;
    run.travel(-heading, (run.feet().x + 0.6) * stretch, |feet| {
        feet.x < -0.6
    })?;
    run.require_rest_at(0.0)?;
    run.require_grounded_since(start)
}

/// Is stopped by a slope that is over `max_slope`.
pub(super) fn steep_slope(case: &mut Case) -> Verdict {
    let degrees = case.draw("slope", 48.0..88.0);
    let heading = case.draw_heading(60.0);
    let layout = Layout::of_blocks([floor(), slope(degrees, 10.0)]);
    let mut run = Run::new(case, &layout, [-0.8, 0.0, 0.0], heading);
    require_stopped_at_the_foot(case, &mut run, heading)
}

/// Pushes along `heading` and then head on, and requires that the character rises by no more than
/// a step and comes to rest.
fn require_stopped_at_the_foot(case: &Case, run: &mut Run, heading: Vec3) -> Verdict {
    run.hold(run.time_for(1.2 / heading.x), run.toward(heading))?;
    // Most of the acceleration now goes into the wall, so the speed along it fades slowly.
    run.hold(0.5, run.toward(Vec3::X))?;
    let stillness = run.require_still(run.toward(Vec3::X));
    let limit = case.settings.step_height + HEIGHT_TOLERANCE;
    run.require_since(0, "climbs", |state, _| state.position.y <= limit)?;
    stillness
}

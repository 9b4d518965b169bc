//! Floors with cracks, seams, gutters and edges.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{ControllerKind, Input};
use rand::RngExt;

use crate::generator::case::Case;
use crate::generator::layout::{FAR, GRAVITY, Layout, WIDE, block, floor};
use crate::generator::run::{Run, top_speed};
use crate::generator::{Verdict, require};

/// Crosses a crack that is narrower than the body, or walks out of it.
pub(super) fn crack(case: &mut Case) -> Verdict {
    let gap = case.draw("gap", 0.05..0.53);
    let far_height = case.choose("far_height", &[0.0, 0.0, -0.03, 0.03]);
    let heading = case.draw_heading(70.0);
    let layout = Layout::of_blocks([
        block(-FAR..0.0, -3.0..0.0, WIDE),
        block(gap..FAR, -3.0..far_height, WIDE),
    ]);
    let feet = if case.toss("starts_in_it") {
        Vec3::new(gap / 2.0, 0.03, 0.0)
    } else {
        Vec3::new(-0.5, 0.0, 0.0)
    };
    let mut run = Run::new(case, &layout, feet, heading);
    run.require_still(Input::default())?;
    let goal = gap + 0.5;
    run.travel(heading, (goal - feet.x) / heading.x, |feet| feet.x > goal)?;
    run.require_rest_at(far_height)
}

/// Keeps its speed, its line and the ground over tiles that are flush or almost flush.
pub(super) fn floor_seams(case: &mut Case) -> Verdict {
    const TIMED_SECONDS: f32 = 2.0;
    let tile = case.draw("tile", 0.03..0.15) * case.speed.max(3.0);
    // A skater takes no steps, however low.
    let is_flush = case.controller == ControllerKind::Skater || case.toss("flush");
    let unevenness = if is_flush {
        0.0
    } else {
        case.draw("unevenness", 0.0005..0.01)
    };
    let gap = if is_flush {
        0.0
    } else {
        case.draw("gap", 0.0..0.01)
    };
    let heading = if case.toss("along_a_seam") {
        Vec3::X
    } else {
        case.draw_heading(60.0)
    };

    let mut blocks = Vec::new();
    let rows = ((case.speed * (TIMED_SECONDS + 0.6) + 1.0) / tile).ceil() as i32;
    for row in -2..rows {
        let near = row as f32 * tile;
        for side in [-FAR..0.0, gap..FAR] {
            let top = -unevenness * case.rng.random::<f32>();
            blocks.push(block(near + gap..near + tile, -0.3..top, side));
        }
    }
    let mut run = Run::new(case, &Layout::of_blocks(blocks), Vec3::ZERO, heading);
    let start = run.settle()?;
    run.hold(0.5, run.toward(heading))?;
    let from = run.feet();
    let start_time = run.time();
    run.hold(TIMED_SECONDS, run.toward(heading))?;
    let velocity = (run.feet() - from).with_y(0.0) / (run.time() - start_time) as f32;
    let error = velocity.distance(heading * case.speed) / case.speed;
    require!(
        error <= 0.03,
        "goes at {velocity:.3}, not {:.3}",
        heading * case.speed
    );
    run.require_since(start, "is bumped up", |state, _| state.position.y < 0.02)?;
    run.require_grounded_since(start)
}

/// Stands in a V-shaped gutter and walks along it. Leaves over a side if that can be walked, and
/// otherwise onto a floor at the end.
pub(super) fn gutter(case: &mut Case) -> Verdict {
    const LENGTH: f32 = 3.0;
    let left = case.draw("left", 10.0..70.0).to_radians();
    let right = if case.toss("symmetric") {
        left
    } else {
        case.draw("right", 10.0..70.0).to_radians()
    };
    let mut blocks = vec![
        block(-2.0..FAR, -0.3..0.0, -6.0..0.0).turned(Quat::from_rotation_x(left)),
        block(-2.0..FAR, -0.3..0.0, 0.0..6.0).turned(Quat::from_rotation_x(-right)),
    ];
    // The lower sphere touches both sides, so its centre is on their bisector.
    let radius = case.settings.radius;
    let bisector = Quat::from_rotation_x((left - right) / 2.0) * Vec3::Y;
    let feet = bisector * radius / ((left + right) / 2.0).cos() - Vec3::Y * radius;
    let leaves_sideways = right < 42_f32.to_radians();
    let end_height = feet.y + 0.1;
    if !leaves_sideways {
        blocks.push(block(LENGTH..FAR, -1.0..end_height, WIDE));
    }

    let mut run = Run::new(case, &Layout::of_blocks(blocks), feet, Vec3::X);
    run.require_still(Input::default())?;
    run.travel(Vec3::X, LENGTH + 0.6, |feet| feet.x > LENGTH + 0.6)?;
    if leaves_sideways {
        run.travel(Vec3::Z, (1.0 - run.feet().z) / right.cos(), |feet| {
            feet.z > 1.0
        })?;
        return run.require_still(Input::default());
    }
    run.require_still(Input::default())?;
    let is_out = run.feet().y > end_height - 0.02;
    require!(is_out, "is below the floor {}", run.place());
    Ok(())
}

/// Stands at the edge of a drop, then walks off it and lands below.
pub(super) fn ledge(case: &mut Case) -> Verdict {
    let drop = case.draw("drop", 0.5..3.0);
    let thickness = case.choose("thickness", &[0.05, drop]);
    // The edge is under the body, and at most 20° from straight below its centre.
    let overhang = case.draw("overhang", -0.2..0.1);
    let heading = case.draw_heading(70.0);
    let layout = Layout::of_blocks([
        block(-FAR..0.0, -thickness..0.0, WIDE),
        floor().shifted([0.0, -drop, 0.0]),
    ]);
    let mut run = Run::new(case, &layout, [overhang, 0.0, 0.0], heading);
    run.require_still(Input::default())?;
    let feet = run.feet();
    let has_stayed = (feet.x - overhang).abs() < 0.02 && feet.y > -0.04;
    require!(has_stayed, "slips off the edge, and is {}", run.place());

    run.travel(heading, (0.5 - overhang) / heading.x, |feet| feet.x > 0.5)?;
    run.hold((2.0 * drop / GRAVITY).sqrt(), Input::default())?;
    run.require_rest_at(-drop)?;
    let speed = top_speed(&run.states);
    let limit = (case.speed.powi(2) + 2.0 * GRAVITY * drop).sqrt() * 1.1 + 0.5;
    require!(speed <= limit, "is thrown at {speed:.2} m/s");
    Ok(())
}

/// Walks along a beam, or along a shelf while it leans into the wall behind.
pub(super) fn narrow_ledge(case: &mut Case) -> Verdict {
    let radius = case.settings.radius;
    let mut heading = Vec3::X;
    let blocks = if case.toss("has_wall") {
        let width = case.draw("width", 0.24..0.5);
        heading = Quat::from_rotation_y(case.draw("lean", 0.0..30.0).to_radians()) * heading;
        vec![
            block(WIDE, -0.2..0.0, -radius..width - radius),
            block(WIDE, -3.0..3.0, -radius - 0.5..-radius),
        ]
    } else {
        let half_width = case.draw("width", 0.05..0.4) / 2.0;
        let middle = half_width * case.draw("off_center", -0.9..0.9);
        vec![block(
            WIDE,
            -0.2..0.0,
            middle - half_width..middle + half_width,
        )]
    };
    let mut run = Run::new(case, &Layout::of_blocks(blocks), Vec3::ZERO, heading);
    let start = run.settle()?;
    run.travel(heading, 3.0 / heading.x, |feet| feet.x > 3.0)?;
    run.require_rest_at(0.0)?;
    run.require_grounded_since(start)
}
